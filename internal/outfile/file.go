// Package outfile writes output under another name and moves it into place when
// it is whole, so that a failed or killed run never spoils a good file.
package outfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// File is output on its way to a path.
type File struct {
	file *os.File
	path string // with links resolved
	temp string // "" once committed, and for a device or pipe, which is written directly
}

// resolve follows a link, so that the link itself is not replaced.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// tempName is hidden, so that reading the folder skips it.
func tempName(path string) string {
	return filepath.Join(filepath.Dir(path), ".argmine-"+rand.Text()[:8]+".tmp")
}

// cannotWrite names the user's path in place of a temporary one.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: its folder does not exist", path)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// IsDevice reports whether path is there and is neither a file nor a folder.
func IsDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Create starts a file, which gets the permissions of the one that it replaces.
func Create(path string) (*File, error) { return create(path, tempName) }

func create(path string, tempName func(path string) string) (*File, error) {
	if IsDevice(path) {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return &File{file: file, path: path}, cannotWrite(path, err)
	}
	old, err := os.Stat(path)
	if err == nil && old.IsDir() {
		return nil, fmt.Errorf("cannot write %s: it is a folder", path)
	}
	f := &File{path: resolve(path)}
	f.temp = tempName(f.path)
	if f.file, err = os.OpenFile(f.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, cannotWrite(path, err)
	}
	if old != nil {
		_ = f.file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return f, nil
}

// Replace puts what write produces at path. It always uses the same temporary
// file for a path, so that what a kill left behind, which for a checkpoint is
// large, goes at the next try.
func Replace(path string, write func(io.Writer) error) error {
	f, err := create(path, func(path string) string {
		temp := filepath.Join(filepath.Dir(path), ".argmine-"+filepath.Base(path)+".tmp")
		_ = os.Remove(temp) // usually there is none
		return temp
	})
	if err != nil {
		return err
	}
	defer f.Close()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}

// Write implements [io.Writer].
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, cannotWrite(f.path, err)
}

// Commit puts the file in place.
func (f *File) Commit() error {
	if f.temp == "" {
		return cannotWrite(f.path, f.file.Close())
	}
	if err := cmp.Or(f.file.Sync(), f.file.Close()); err != nil {
		return cannotWrite(f.path, err)
	}
	temp := f.temp
	f.temp = ""
	if err := os.Rename(temp, f.path); err != nil {
		// On Windows, a workbook that is open cannot be replaced. Hours of work must survive that.
		return fmt.Errorf("%w; the results are in %s", cannotWrite(f.path, err), temp)
	}
	return nil
}

// Close discards the file unless it was committed.
func (f *File) Close() error {
	_ = f.file.Close() // already closed after Commit
	if f.temp == "" {
		return nil
	}
	return os.Remove(f.temp)
}

// Folder is a folder of files on their way to a path.
type Folder struct {
	// Temp is the empty folder to write them in.
	Temp string
	path string
}

// CreateFolder starts a folder. If it exists, its other files stay.
func CreateFolder(path string) (*Folder, error) {
	f := &Folder{path: filepath.Clean(resolve(path))}
	f.Temp = tempName(f.path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("cannot write %s: it is a file, and a folder is needed", path)
	} else if err == nil {
		f.Temp = filepath.Join(f.path, filepath.Base(f.Temp))
	}
	return f, cannotWrite(path, os.MkdirAll(f.Temp, 0o777))
}

// Commit puts the files in place. Of those named in keep, an existing one stays.
func (f *Folder) Commit(keep ...string) error {
	if filepath.Dir(f.Temp) != f.path {
		return cannotWrite(f.path, os.Rename(f.Temp, f.path))
	}
	entries, err := os.ReadDir(f.Temp)
	for _, entry := range entries {
		to := filepath.Join(f.path, entry.Name())
		if _, missing := os.Lstat(to); err == nil && (missing != nil || !slices.Contains(keep, entry.Name())) {
			err = os.Rename(filepath.Join(f.Temp, entry.Name()), to)
		}
	}
	return cannotWrite(f.path, err)
}

// Close discards what was not committed.
func (f *Folder) Close() error { return os.RemoveAll(f.Temp) }
