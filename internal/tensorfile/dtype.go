package tensorfile

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/x448/float16"
)

// dtype is an element type, spelled as in safetensors.
type dtype string

const (
	f64  dtype = "F64"
	f32  dtype = "F32"
	f16  dtype = "F16"
	bf16 dtype = "BF16"
	i8   dtype = "I8"
)

// size returns the bytes in one element, or 0 for an unknown type.
func (d dtype) size() int {
	switch d {
	case f64, "I64", "U64":
		return 8
	case f32, "I32", "U32":
		return 4
	case f16, bf16, "I16", "U16":
		return 2
	case i8, "U8", "BOOL":
		return 1
	}
	return 0
}

// kept reports whether tensors of this type are weights, and not buffers such as position_ids.
func (d dtype) kept() bool { return d == f64 || d == f32 || d == f16 || d == bf16 || d == i8 }

// tensor converts little-endian elements of a kept type. An I8 tensor aliases raw.
func (d dtype) tensor(shape []int, raw []byte) Tensor {
	if d == i8 {
		return Tensor{Shape: shape, I8: unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(raw))), len(raw))}
	}
	return Tensor{Shape: shape, F32: d.floats(raw)}
}

func (d dtype) floats(raw []byte) []float32 {
	le := binary.LittleEndian
	out := make([]float32, len(raw)/d.size())
	switch d {
	case f64:
		for i := range out {
			out[i] = float32(math.Float64frombits(le.Uint64(raw[8*i:])))
		}
	case f32:
		for i := range out {
			out[i] = math.Float32frombits(le.Uint32(raw[4*i:]))
		}
	case f16:
		for i := range out {
			out[i] = float16.Frombits(le.Uint16(raw[2*i:])).Float32()
		}
	case bf16:
		for i := range out {
			out[i] = math.Float32frombits(uint32(le.Uint16(raw[2*i:])) << 16)
		}
	}
	return out
}
