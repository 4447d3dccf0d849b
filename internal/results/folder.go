package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/argmine/argmine/argument"
)

func isInside(path string) bool { return fs.ValidPath(path) && filepath.IsLocal(path) }

// IsFolder reports whether dir holds a job, finished or not.
func IsFolder(dir string) bool {
	return isOurs(filepath.Join(dir, ManifestFile)) || isOurs(filepath.Join(dir, JobFile))
}

func isOurs(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 64)) // what cannot be read is not ours
	return bytes.Contains(head, []byte(`"argmine_results"`))
}

// Folder is a finished job on this machine.
type Folder struct {
	Manifest
	dir string
}

// Open reads the manifest in dir. Its errors are about that file.
func Open(dir string) (*Folder, error) {
	data, err := os.ReadFile(filepath.Join(dir, ManifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is missing, so the job has not finished or was copied in part: see argmine-cluster status")
	} else if err != nil {
		return nil, err
	}
	m, err := ParseManifest(data)
	if err != nil {
		return nil, err
	}
	return &Folder{Manifest: *m, dir: dir}, nil
}

// Read returns the records of a shard, or none if any check fails. An error
// starts with the path of the file.
func (f *Folder) Read(shard Shard) (docs []argument.Document, revisions Revisions, err error) {
	err = f.load(shard.File, func(data []byte) (err error) {
		if docs, err = f.Format.Decode(data); err != nil {
			return err
		}
		if len(docs) != shard.Records {
			return fmt.Errorf("it has %d records, and the manifest says %d", len(docs), shard.Records)
		}
		for i := range docs {
			if err := docs[i].Validate(); err != nil {
				return fmt.Errorf("record %d: %w", i+1, err)
			}
		}
		return nil
	})
	if err == nil && shard.Revisions != nil {
		err = f.load(*shard.Revisions, func(data []byte) error { return json.Unmarshal(data, &revisions) })
	}
	if err != nil {
		return nil, Revisions{}, err
	}
	return docs, revisions, nil
}

func (f *Folder) load(file File, decode func([]byte) error) error {
	path := filepath.Join(f.dir, filepath.FromSlash(file.Path))
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: the manifest lists it, but it is missing: copy it again", path)
	} else if err == nil && info.Size() != file.Bytes {
		return fmt.Errorf("%s: %w", path, errChanged)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err = file.Verify(data); err == nil {
		err = decode(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
