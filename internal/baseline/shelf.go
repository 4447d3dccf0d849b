package baseline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/vectors"
)

// Shelf lets runs and models share frozen inputs, and the features made with
// them. It is for one goroutine at a time, though its models are for many.
type Shelf struct {
	// Dir is where inputs and features are kept between processes. Training needs
	// one. Without it, no features are cached.
	Dir string
	// Fetch returns the folder of an encoder, as hub.Encoder does.
	Fetch func(ctx context.Context, name string, log io.Writer) (dir string, err error)

	prepared map[[3]string]input // by kind, source and precision
	readers  map[string]reader   // by input.key
	caches   []*cache
}

// input is how model.json names a frozen input, whose file lies beside it.
type input struct {
	Kind   string `json:"kind"`
	Source string `json:"source"`
	SHA256 string `json:"sha256"`
}

func (in input) key() string { return in.Kind + "-" + in.SHA256 }

func inputName(i int) string { return fmt.Sprintf("input-%d", i+1) }

const tensorExt = ".safetensors"

func (s *Shelf) path(in input) string { return filepath.Join(s.Dir, in.SHA256+tensorExt) }

// prepare converts an input to its stored form, and puts that on the shelf.
func (s *Shelf) prepare(ctx context.Context, kind, source, precision string, log io.Writer) (in input, err error) {
	in, ok := s.prepared[[3]string{kind, source, precision}]
	if ok {
		return in, nil
	}
	file, err := s.convert(ctx, kind, source, precision, log)
	if err != nil {
		return in, err
	}
	in = input{Kind: kind, Source: filepath.Base(source)}
	fresh := filepath.Join(s.Dir, fmt.Sprintf("new-%d", os.Getpid()))
	if in.SHA256, err = model.WriteTensors(fresh, file); err != nil {
		return in, err
	}
	defer os.Remove(fresh)
	if _, err := os.Stat(s.path(in)); err != nil { // else models may already share the one that is there
		if err := os.Rename(fresh, s.path(in)); err != nil {
			return in, err
		}
	}
	if _, err := s.reader(in, func() (tensorfile.File, error) { return file, nil }); err != nil {
		return in, fmt.Errorf("%s: %w", source, err)
	}
	if s.prepared == nil {
		s.prepared = map[[3]string]input{}
	}
	s.prepared[[3]string{kind, source, precision}] = in
	return in, nil
}

func (s *Shelf) convert(ctx context.Context, kind, source, precision string, log io.Writer) (file tensorfile.File, err error) {
	switch kind {
	case staticVectors:
		table, err := vectors.Read(source)
		if err != nil {
			return file, err
		}
		return table.File()
	case importedFeatures:
		return readTensors(os.DirFS(filepath.Dir(source)), filepath.Base(source), source)
	}
	dir, err := s.Fetch(ctx, source, log)
	if err != nil {
		return file, err
	}
	p, set, err := readPretrained(os.DirFS(dir), false)
	if err != nil {
		return file, fmt.Errorf("%s: %w", source, err)
	}
	return encoderFile(p, set, precision)
}

func readTensors(fsys fs.FS, name, shown string) (file tensorfile.File, err error) {
	data, err := fs.ReadFile(fsys, name)
	if err == nil {
		file, err = tensorfile.Decode(data)
	}
	if err != nil {
		return file, fmt.Errorf("%s: %w", shown, err)
	}
	return file, nil
}

// reader returns an input that is ready to use, and calls read only if the shelf lacks it.
func (s *Shelf) reader(in input, read func() (tensorfile.File, error)) (reader, error) {
	if r := s.readers[in.key()]; r != nil {
		return r, nil
	}
	file, err := read()
	if err != nil {
		return nil, err
	}
	r, err := newReader(in.Kind, file)
	if err != nil {
		return nil, err
	}
	if frozen, ok := r.(encoderReader); ok && s.Dir != "" {
		c := openCache(frozen, filepath.Join(s.Dir, in.key()))
		r, s.caches = c, append(s.caches, c)
	}
	if s.readers == nil {
		s.readers = map[string]reader{}
	}
	s.readers[in.key()] = r
	return r, nil
}

// open returns input i of a model folder. Imported features include any that were added in its folder there.
func (s *Shelf) open(fsys fs.FS, i int, in input) (reader, error) {
	return s.reader(in, func() (tensorfile.File, error) {
		file, err := model.ReadTensors(fsys, inputName(i)+tensorExt, in.SHA256)
		if err != nil || in.Kind != importedFeatures {
			return file, err
		}
		added, _ := fs.Glob(fsys, inputName(i)+"/*"+tensorExt) // fails only on a bad pattern
		for _, name := range added {
			more, err := readTensors(fsys, name, name)
			if err != nil {
				return file, err
			}
			maps.Copy(file.Tensors, more.Tensors)
		}
		return file, nil
	})
}

// place puts an input's file in a model folder: a hard link if it can, as ten folds may share one encoder.
func (s *Shelf) place(in input, path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if os.Link(s.path(in), path) == nil {
		return nil
	}
	return copyFile(path, os.DirFS(s.Dir), filepath.Base(s.path(in)))
}

// Flush saves the features that were made since it was last called.
func (s *Shelf) Flush() error {
	for _, c := range s.caches {
		if err := c.flush(); err != nil {
			return err
		}
	}
	return nil
}
