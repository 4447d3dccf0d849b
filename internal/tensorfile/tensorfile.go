// Package tensorfile reads and writes files of named tensors: safetensors, and
// (reading only) PyTorch checkpoints. A damaged file gives an error, and the
// memory used is bounded by a small multiple of the file's size.
package tensorfile

import (
	"errors"
	"fmt"
	"io/fs"
)

// Tensor is a row-major array. Exactly one of F32 and I8 is set.
type Tensor struct {
	Shape []int
	F32   []float32
	I8    []int8
}

// File is a set of named tensors, with free-form metadata.
type File struct {
	Tensors map[string]Tensor
	Meta    map[string]string
}

// ReadPretrained reads the weights in a Hugging Face model folder, under the
// names they are stored with. It prefers model.safetensors to pytorch_model.bin.
func ReadPretrained(fsys fs.FS) (File, error) {
	for _, format := range []struct {
		name   string
		decode func([]byte) (File, error)
	}{
		{"model.safetensors", Decode},
		{"pytorch_model.bin", decodeCheckpoint},
	} {
		data, err := fs.ReadFile(fsys, format.name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return File{}, err
		}
		f, err := format.decode(data)
		if err != nil {
			return File{}, fmt.Errorf("%s: %w", format.name, err)
		}
		return f, nil
	}
	return File{}, errors.New("no weights: the folder needs model.safetensors or pytorch_model.bin (weights split into shards are not supported)")
}

// elements returns how many elements a tensor of this shape has, or false if a
// dimension is negative or the count would exceed limit.
func elements(shape []int, limit int) (int, bool) {
	n := 1
	for _, d := range shape {
		if d < 0 || (d > 0 && n > limit/d) {
			return 0, false
		}
		n *= d
	}
	return n, n <= limit
}
