package export

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"os"

	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/outfile"
)

// ErrEmpty is the error for a selection with no record, which must not replace a good file.
var ErrEmpty = errors.New("no record matches the selection, so nothing was written")

// Save writes a file or a folder, which appears only when it is whole.
func (j *Job) Save(ctx context.Context, path string, warn func(string)) (*outline.Summary, error) {
	target := format.Target{Warn: warn}
	var commit func() error
	if j.Output.Folder {
		folder, err := outfile.CreateFolder(path)
		if err != nil {
			return nil, err
		}
		defer folder.Close()
		target.Dir, commit = folder.Temp, func() error { return folder.Commit("annotation.conf") }
	} else {
		file, err := outfile.Create(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		target.W, commit = file, file.Commit
	}
	summary, err := j.writeSome(ctx, target)
	if err != nil {
		return nil, err
	}
	return summary, commit()
}

func (j *Job) writeSome(ctx context.Context, target format.Target) (*outline.Summary, error) {
	summary, err := j.Write(ctx, target)
	if err == nil && summary.Written == 0 {
		err = ErrEmpty
	}
	return summary, err
}

// Download writes one file to w. A format that needs a folder becomes a zip archive.
func (j *Job) Download(ctx context.Context, w io.Writer, warn func(string)) (err error) {
	target := format.Target{W: w, Warn: warn}
	if j.Output.Folder {
		if target.Dir, err = os.MkdirTemp("", "argmine-export-"); err != nil {
			return err
		}
		defer os.RemoveAll(target.Dir)
	}
	if _, err := j.writeSome(ctx, target); err != nil || !j.Output.Folder {
		return err
	}
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(os.DirFS(target.Dir)), archive.Close())
}
