package model

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/argmine/argmine/internal/outfile"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/weights"
)

// The files of a model folder.
const (
	ConfigFile  = "model.json"
	WeightsFile = "weights.safetensors"
)

// Stored is the content of a model folder.
type Stored struct {
	Config  Config
	Weights weights.Set

	digest string // of model.json, which holds the digest of the weights
}

// Read reads a model folder and checks it for damage. Errors start with the file's name.
func Read(fsys fs.FS) (*Stored, error) {
	s := new(Stored)
	var err error
	if s.digest, err = ReadConfig(fsys, &s.Config, &s.Config.Format); err != nil {
		return nil, err
	}
	if s.Config.System != "" {
		return nil, ErrBaseline
	}
	if err := s.Config.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", ConfigFile, err)
	}
	file, err := ReadTensors(fsys, WeightsFile, s.Config.WeightsSHA256)
	s.Weights = file.Tensors
	return s, err
}

// ErrBaseline is what [Read] says of a folder that holds one of the papers' systems.
var ErrBaseline = errors.New("this is one of the papers' systems, which cannot be trained further")

// ReadConfig decodes model.json into config, of which format is a field, and returns the file's digest.
func ReadConfig(fsys fs.FS, config any, format *int) (digest string, err error) {
	data, err := fs.ReadFile(fsys, ConfigFile)
	if err != nil {
		return "", fmt.Errorf("not a model folder: %w", err)
	}
	err = json.Unmarshal(data, config) // fills the format even if a later one changes other fields' types
	switch {
	case *format > Format:
		return "", fmt.Errorf("%s: the model has format %d, and this version of argmine reads up to %d: upgrade argmine", ConfigFile, *format, Format)
	case err != nil:
		return "", fmt.Errorf("%s: the file is damaged: %w", ConfigFile, err)
	case *format < 1:
		return "", fmt.Errorf("%s: not an argmine model: %q is missing", ConfigFile, "format")
	}
	return fmt.Sprintf("%x", sha256.Sum256(data)), nil
}

// ReadTensors reads a file of a model folder that must have a digest.
func ReadTensors(fsys fs.FS, name, digest string) (file tensorfile.File, err error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return file, err
	}
	if fmt.Sprintf("%x", sha256.Sum256(data)) != digest {
		return file, fmt.Errorf("%s is damaged or belongs to another model: its checksum is not the one in %s; copy the folder again", name, ConfigFile)
	}
	if file, err = tensorfile.Decode(data); err != nil {
		return file, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

// Write stores the model in a folder, which it creates if need be.
func (s *Stored) Write(dir string) (err error) {
	s.Config.Format = Format
	if s.Config.WeightsSHA256, err = WriteTensors(filepath.Join(dir, WeightsFile), tensorfile.File{Tensors: s.Weights}); err != nil {
		return err
	}
	return WriteConfig(dir, s.Config)
}

// WriteTensors writes a file, and any folders on the way to it, and returns its digest.
func WriteTensors(path string, file tensorfile.File) (digest string, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	h := sha256.New()
	err = outfile.Replace(path, func(w io.Writer) error { return tensorfile.Encode(io.MultiWriter(w, h), file) })
	return fmt.Sprintf("%x", h.Sum(nil)), err
}

// WriteConfig writes model.json. It comes last, as it marks a folder as a model.
func WriteConfig(dir string, config any) error {
	return outfile.Replace(filepath.Join(dir, ConfigFile), func(w io.Writer) error {
		e := json.NewEncoder(w)
		e.SetIndent("", " ")
		return e.Encode(config)
	})
}
