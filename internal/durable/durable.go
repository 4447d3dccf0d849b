// Package durable writes a file so that a kill leaves the old content or the new.
package durable

import (
	"errors"
	"io"
	"os"
)

// Write replaces the file at path with what write produces.
func Write(path string, write func(io.Writer) error) error {
	f, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return os.Rename(f.Name(), path)
}
