// Package weights reads and writes a network's matrices by name, each as float32
// or as int8 with one scale for each row.
package weights

import (
	"cmp"
	"fmt"
	"math"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/tensorfile"
)

// Set holds tensors by name. The scales of an int8 matrix are under its name
// followed by ".scale".
type Set map[string]tensorfile.Tensor

const scaleSuffix = ".scale"

// minQuantized is the size below which a matrix stays float32: it would save
// little, and small tables such as a CRF's transitions are sensitive.
const minQuantized = 1 << 12

// Put stores data (rows,cols) as float32, without copying it.
func (s Set) Put(name string, rows, cols int, data []float32) {
	s[name] = tensorfile.Tensor{Shape: []int{rows, cols}, F32: data}
}

// Quantized returns a copy of s whose large matrices are int8.
func (s Set) Quantized() Set {
	out := make(Set, len(s))
	for name, t := range s {
		out[name] = t
		if len(t.Shape) == 2 && t.Shape[0] > 1 && len(t.F32) >= minQuantized {
			values, scales := quantize(t.F32, t.Shape[0], t.Shape[1])
			out[name] = tensorfile.Tensor{Shape: t.Shape, I8: values}
			out[name+scaleSuffix] = tensorfile.Tensor{Shape: t.Shape[:1], F32: scales}
		}
	}
	return out
}

func quantize(data []float32, rows, cols int) (values []int8, scales []float32) {
	values, scales = make([]int8, len(data)), make([]float32, rows)
	for i := range scales {
		scales[i] = kernel.QuantizeWeights(values[i*cols:], data[i*cols:][:cols])
	}
	return values, scales
}

// Float returns a matrix as float32. It shares memory with s if stored that way.
func (s Set) Float(name string, rows, cols int) ([]float32, error) {
	t, err := s.find(name, rows, cols)
	if err != nil || t.I8 == nil {
		return t.F32, err
	}
	values, scales, err := s.Int8(name, rows, cols)
	if err != nil {
		return nil, err
	}
	data := make([]float32, len(values))
	for i, scale := range scales {
		Dequantize(data[i*cols:][:cols], values[i*cols:], scale)
	}
	return data, nil
}

// Dequantize sets dst to scale times values.
func Dequantize(dst []float32, values []int8, scale float32) {
	for i, v := range values[:len(dst)] {
		dst[i] = scale * float32(v)
	}
}

// Int8 returns a matrix as int8, with the scale of each row.
func (s Set) Int8(name string, rows, cols int) (values []int8, scales []float32, err error) {
	t, err := s.find(name, rows, cols)
	if err != nil {
		return nil, nil, err
	}
	if t.I8 == nil {
		values, scales = quantize(t.F32, rows, cols)
		return values, scales, nil
	}
	stored, err := s.find(name+scaleSuffix, 1, rows)
	if err == nil && stored.F32 == nil {
		err = fmt.Errorf("tensor %s%s is not float32", name, scaleSuffix)
	}
	return t.I8, stored.F32, err
}

// Linear packs a layer's ".weight" (out,in) and ".bias" for int8 products.
func (s Set) Linear(layer string, in, out int) (*kernel.Int8Weights, error) {
	values, scales, weightErr := s.Int8(layer+".weight", out, in)
	bias, biasErr := s.Float(layer+".bias", 1, out)
	if err := cmp.Or(weightErr, biasErr); err != nil {
		return nil, err
	}
	return kernel.PackInt8(values, scales, bias, in), nil
}

// StoredLinear is [Set.Linear] for a layer that is stored as int8, and nil for any other.
func (s Set) StoredLinear(layer string, in, out int) (*kernel.Int8Weights, error) {
	if s[layer+".weight"].I8 == nil {
		return nil, nil
	}
	return s.Linear(layer, in, out)
}

// find returns a tensor with a shape and only finite values. A vector counts as one row.
func (s Set) find(name string, rows, cols int) (tensorfile.Tensor, error) {
	t, ok := s[name]
	if !ok {
		return t, fmt.Errorf("tensor %s is missing", name)
	}
	isRow := len(t.Shape) == 1 && rows == 1 && t.Shape[0] == cols
	if !isRow && (len(t.Shape) != 2 || t.Shape[0] != rows || t.Shape[1] != cols) {
		return t, fmt.Errorf("tensor %s has shape %v, but the configuration needs [%d %d]", name, t.Shape, rows, cols)
	}
	for _, v := range t.F32 {
		if !(math.Abs(float64(v)) <= math.MaxFloat32) {
			return t, fmt.Errorf("tensor %s holds %v", name, v)
		}
	}
	return t, nil
}
