package reproduce

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// name gives a job its folder: one for all its settings, and within it one for
// the split. A file counts by its content, so it may move.
func (s *session) name(j *job, system string, all settings) (err error) {
	for key, value := range all {
		paths, _ := value.([]string)
		if path, ok := value.(string); ok && filepath.IsAbs(path) {
			paths = []string{path}
		}
		if paths != nil {
			if all[key], err = s.digestAll(paths); err != nil {
				return err
			}
		}
	}
	if j.needs != nil {
		all["needs"] = filepath.Base(filepath.Dir(j.needs.dir)) + filepath.Base(j.needs.dir)
	}
	data, err := s.digestAll(j.dataPaths())
	j.dir = filepath.Join(s.Output, system+"-"+shortHash(all), j.split.name+"-"+shortHash(data))
	return err
}

func shortHash(value any) string { return fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, value))) }

func (s *session) digestAll(paths []string) (digests []string, err error) {
	for _, path := range paths {
		digest, err := s.digest(path)
		if err != nil {
			return nil, err
		}
		digests = append(digests, digest)
	}
	return digests, nil
}

// digest hashes the content of a file, or of all in a folder.
func (s *session) digest(path string) (string, error) {
	if known := s.digests[path]; known != "" {
		return known, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	fsys, top := os.DirFS(path), "."
	if !info.IsDir() {
		fsys, top = os.DirFS(filepath.Dir(path)), filepath.Base(path)
	}
	if s.digests[path], err = digestFiles(fsys, top); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return s.digests[path], nil
}

func (s *session) bundledDigest() string {
	digest, _ := digestFiles(s.Bundled[bundled], ".") // it is in the binary
	return digest
}

func digestFiles(fsys fs.FS, top string) (string, error) {
	h := sha256.New()
	err := fs.WalkDir(fsys, top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := fsys.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.Copy(h, f)
		return err
	})
	return fmt.Sprintf("%x", h.Sum(nil)), err
}
