package nn

import (
	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/parallel"
)

// LayerNorm standardises each row, then scales and shifts each column.
type LayerNorm struct {
	gain, bias *Param // (1,width)
	eps        float32
}

// LayerNorm makes a layer norm. eps is added to the variance.
func (b Builder) LayerNorm(width int, eps float32) *LayerNorm {
	return &LayerNorm{b.param("weight", 1, width, 1, 0), b.param("bias", 1, width, 0, 0), eps}
}

// Row normalises one row into dst, outside any tape.
func (l *LayerNorm) Row(dst, x []float32) (mean, scale float32) {
	return kernel.LayerNorm(dst, x, l.gain.Data, l.bias.Data, l.eps)
}

// Apply normalises x (n,width).
func (l *LayerNorm) Apply(t *Tape, x *Tensor) *Tensor {
	y, stats := t.tensor(x.Rows, x.Cols), t.tensor(x.Rows, 2)
	t.rows(x, func(from, to int) {
		for i := from; i < to; i++ {
			stats.Data[2*i], stats.Data[2*i+1] = l.Row(y.Row(i), x.Row(i))
		}
	})
	t.onBackward(y, func(grad []float32) {
		const block = 64
		raw, unset := t.rawGrad(x)
		dx, dy, blocks := x.shaped(raw), y.shaped(grad), (x.Rows+block-1)/block
		dGain, dBias := t.Zeros(blocks, x.Cols), t.Zeros(blocks, x.Cols)
		parallel.Blocks(t.threads(), x.Rows, block, func(from, to int) {
			for i := from; i < to; i++ {
				if unset {
					clear(dx.Row(i))
				}
				kernel.LayerNormBackward(dx.Row(i), dGain.Row(from/block), dy.Row(i), x.Row(i), l.gain.Data, stats.Data[2*i], stats.Data[2*i+1])
				kernel.Axpy(dBias.Row(from/block), 1, dy.Row(i))
			}
		})
		for i := 0; i < blocks && l.gain.tracked; i++ {
			kernel.Axpy(l.gain.Grad, 1, dGain.Row(i))
			kernel.Axpy(l.bias.Grad, 1, dBias.Row(i))
		}
	}, x, &l.gain.Tensor)
	return y
}
