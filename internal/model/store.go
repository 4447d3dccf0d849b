package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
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

	digest [sha256.Size]byte // of model.json, which holds the digest of the weights
}

// Read reads a model folder and checks it for damage. Errors start with the file's name.
func Read(fsys fs.FS) (*Stored, error) {
	data, err := fs.ReadFile(fsys, ConfigFile)
	if err != nil {
		return nil, fmt.Errorf("not a model folder: %w", err)
	}
	s := &Stored{digest: sha256.Sum256(data)}
	if s.Config, err = decodeConfig(data); err != nil {
		return nil, fmt.Errorf("%s: %w", ConfigFile, err)
	}
	if data, err = fs.ReadFile(fsys, WeightsFile); err != nil {
		return nil, err
	}
	if fmt.Sprintf("%x", sha256.Sum256(data)) != s.Config.WeightsSHA256 {
		return nil, fmt.Errorf("%s is damaged or belongs to another model: its checksum is not the one in %s; copy the folder again", WeightsFile, ConfigFile)
	}
	file, err := tensorfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", WeightsFile, err)
	}
	s.Weights = file.Tensors
	return s, nil
}

func decodeConfig(data []byte) (Config, error) {
	var c Config
	err := json.Unmarshal(data, &c) // fills Format even if a later format changes other fields' types
	switch {
	case c.Format > Format:
		return c, fmt.Errorf("the model has format %d, and this version of argmine reads up to %d: upgrade argmine", c.Format, Format)
	case err != nil:
		return c, fmt.Errorf("the file is damaged: %w", err)
	case c.Format < 1:
		return c, fmt.Errorf("not an argmine model: %q is missing", "format")
	}
	return c, c.validate()
}

// Write stores the model in a folder, which it creates if need be.
func (s *Stored) Write(dir string) error {
	var tensors bytes.Buffer
	if err := tensorfile.Encode(&tensors, tensorfile.File{Tensors: s.Weights}); err != nil {
		return err
	}
	s.Config.Format, s.Config.WeightsSHA256 = Format, fmt.Sprintf("%x", sha256.Sum256(tensors.Bytes()))
	config, err := json.MarshalIndent(s.Config, "", " ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := writeFile(filepath.Join(dir, WeightsFile), tensors.Bytes()); err != nil {
		return err
	}
	return writeFile(filepath.Join(dir, ConfigFile), append(config, '\n'))
}

func writeFile(path string, data []byte) error {
	return outfile.Replace(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
