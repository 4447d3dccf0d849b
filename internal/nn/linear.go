package nn

import (
	"math"
	"strings"
	"sync"

	"github.com/argmine/argmine/internal/kernel"
)

// Linear is an affine map.
type Linear struct {
	weight, bias *Param // (out,in), (1,out)
	packed       func() *kernel.Packed
	quantized    *kernel.Int8Weights // in place of the others
}

// Linear makes an affine map from in columns to out.
func (b Builder) Linear(in, out int) *Linear {
	if b.int8 != nil && b.err == nil {
		var quantized *kernel.Int8Weights
		if quantized, b.err = b.int8(strings.TrimSuffix(b.prefix, "."), in, out); quantized != nil {
			return &Linear{quantized: quantized}
		}
	}
	l := &Linear{weight: b.param("weight", out, in, 0, float32(1/math.Sqrt(float64(in)))), bias: b.param("bias", 1, out, 0, 0)}
	l.packed = sync.OnceValue(func() *kernel.Packed { return kernel.Pack(l.weight.matrix().T()) })
	return l
}

// Apply maps x (n,in) to (n,out).
func (l *Linear) Apply(t *Tape, x *Tensor) *Tensor {
	if l.quantized != nil {
		y := t.tensor(x.Rows, l.quantized.Outputs())
		t.inputs.Set(x.matrix())
		kernel.MulInt8(y.matrix(), &t.inputs, l.quantized)
		return y
	}
	w, y := &l.weight.Tensor, t.tensor(x.Rows, l.weight.Rows)
	t.rows(y, func(from, to int) {
		for i := from; i < to; i++ {
			copy(y.Row(i), l.bias.Data)
		}
	})
	if w.tracked {
		kernel.Mul(y.matrix(), x.matrix(), w.matrix().T(), true, t.threads())
	} else { // weights that no optimiser has never change, and are packed once
		kernel.MulPacked(y.matrix(), x.matrix(), l.packed(), true, t.threads())
	}
	t.onBackward(y, func(grad []float32) {
		dy := y.shaped(grad)
		if x.tracked {
			kernel.Mul(x.shaped(t.grad(x)), dy, w.matrix(), true, t.threads())
		}
		if w.tracked {
			kernel.Mul(w.shaped(w.Grad), dy.T(), x.matrix(), true, t.threads())
			for i := range y.Rows {
				kernel.Axpy(l.bias.Grad, 1, dy.Row(i))
			}
		}
	}, x, w)
	return y
}
