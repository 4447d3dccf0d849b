package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// folder is a store on a file system that all machines mount at the same path.
// gocloud's fileblob would not do: it does not sync what it writes, and its
// "if not there" holds only within one process.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f folder) List(ctx context.Context, dir string) ([]Entry, error) {
	info, err := os.Stat(f.path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return f.list(ctx, nil, dir, []fs.FileInfo{info})
}

// list follows links, except back to one of the parents. A broken link is listed,
// so that it is reported when it is read.
func (f folder) list(ctx context.Context, entries []Entry, dir string, parents []fs.FileInfo) ([]Entry, error) {
	children, err := os.ReadDir(f.path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return entries, nil // it was removed meanwhile
	}
	for _, child := range children {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		name := path.Join(dir, child.Name())
		switch info, broken := os.Stat(f.path(name)); {
		case broken != nil || !info.IsDir() && !info.Mode().IsRegular():
			entries = append(entries, Entry{Name: name})
		case !info.IsDir():
			entries = append(entries, Entry{Name: name, Bytes: info.Size(), Modified: info.ModTime().UTC()})
		case !slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }):
			entries, err = f.list(ctx, entries, name, append(parents, info))
		}
	}
	return entries, err
}

func (f folder) Open(_ context.Context, name string) (io.ReadCloser, error) {
	if info, err := os.Stat(f.path(name)); err == nil && !info.Mode().IsRegular() { // opening a pipe would hang
		return nil, classified{errors.New(f.path(name) + " is not a regular file"), fs.ErrPermission}
	}
	return os.Open(f.path(name))
}

func (f folder) Create(ctx context.Context, name string, data []byte) error {
	final := f.path(name)
	if err := cmp.Or(ctx.Err(), os.MkdirAll(filepath.Dir(final), 0o777)); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(final), ".argmine-"+rand.Text()[:8]+".tmp")
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	// Unlike a rename, a link never replaces a file, but not every file system has links.
	if err = os.Link(temp, final); err != nil {
		if _, missing := os.Lstat(final); missing == nil {
			return &fs.PathError{Op: "create", Path: final, Err: fs.ErrExist}
		}
		err = os.Rename(temp, final)
	}
	if dir, failed := os.Open(filepath.Dir(final)); failed == nil {
		_ = dir.Sync() // Windows cannot
		dir.Close()
	}
	return err
}

func (f folder) Remove(_ context.Context, name string) error {
	if err := os.Remove(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f folder) RemoveAll(_ context.Context, dir string) error { return os.RemoveAll(f.path(dir)) }

func (folder) Close() error { return nil }

// classified is an error that is also one of fs's.
type classified struct {
	error
	class error
}

func (c classified) Unwrap() []error { return []error{c.error, c.class} }
