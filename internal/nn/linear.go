package nn

import (
	"math"
	"strings"
	"sync"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/parallel"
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
	if w.tracked {
		kernel.Affine(y.matrix(), x.matrix(), w.matrix().T(), l.bias.Data, t.threads())
	} else { // weights that no optimiser has never change, and are packed once
		kernel.AffinePacked(y.matrix(), x.matrix(), l.packed(), l.bias.Data, t.threads())
	}
	t.onBackward(y, func(grad []float32) {
		dy := y.shaped(grad)
		if x.tracked {
			dx, unset := t.rawGrad(x)
			kernel.Mul(x.shaped(dx), dy, w.matrix(), !unset, t.threads())
		}
		if w.tracked {
			kernel.Mul(w.shaped(w.Grad), dy.T(), x.matrix(), true, t.threads())
			parallel.Blocks(t.threads(), y.Cols, max(192, (1<<16)/max(y.Rows, 1)), func(from, to int) {
				for i := range y.Rows {
					kernel.Axpy(l.bias.Grad[from:to], 1, dy.Row(i)[from:])
				}
			})
		}
	}, x, w)
	return y
}
