package nn

import (
	"math"

	"github.com/argmine/argmine/internal/kernel"
)

// BatchNorm standardises each column (Ioffe and Szegedy, 2015): in training over
// the rows that it is given, and otherwise by moving averages of those.
type BatchNorm struct{ gain, bias, mean, variance *Param } // each (1,width)

// BatchNorm makes a batch norm.
func (b Builder) BatchNorm(width int) *BatchNorm {
	l := &BatchNorm{
		b.param("weight", 1, width, 1, 0), b.param("bias", 1, width, 0, 0),
		b.param("mean", 1, width, 0, 0), b.param("variance", 1, width, 1, 0),
	}
	l.mean.Statistic, l.variance.Statistic = true, true
	return l
}

// Apply normalises x (n,width). In training it also moves the averages.
func (l *BatchNorm) Apply(t *Tape, x *Tensor) *Tensor {
	const eps = 1e-3
	mean, variance := l.mean.Data, l.variance.Data
	if t.rng != nil && x.Rows > 0 {
		mean, variance = l.measure(t, x)
	}
	y, standard, scale := t.tensor(x.Rows, x.Cols), t.tensor(x.Rows, x.Cols), t.tensor(1, x.Cols).Data
	for j, v := range variance {
		scale[j] = float32(1 / math.Sqrt(math.Abs(float64(v))+eps))
	}
	gain, bias := l.gain.Data, l.bias.Data
	for i := range x.Rows {
		z, out := standard.Row(i), y.Row(i)
		for j, v := range x.Row(i) {
			z[j] = (v - mean[j]) * scale[j]
			out[j] = z[j]*gain[j] + bias[j]
		}
	}
	t.onBackward(y, func(grad []float32) {
		dy, dGain, dBias := y.shaped(grad), t.Zeros(1, x.Cols).Data, t.Zeros(1, x.Cols).Data
		for i := range x.Rows {
			z := standard.Row(i)
			for j, g := range dy.Row(i) {
				dGain[j], dBias[j] = dGain[j]+g*z[j], dBias[j]+g
			}
		}
		if l.gain.tracked {
			kernel.Axpy(l.gain.Grad, 1, dGain)
			kernel.Axpy(l.bias.Grad, 1, dBias)
		}
		for i, share := 0, 1/float32(x.Rows); i < x.Rows && x.tracked; i++ {
			z, dx := standard.Row(i), x.shaped(t.grad(x)).Row(i)
			for j, g := range dy.Row(i) {
				dx[j] += gain[j] * scale[j] * (g - share*(dBias[j]+z[j]*dGain[j]))
			}
		}
	}, x, &l.gain.Tensor)
	return y
}

func (l *BatchNorm) measure(t *Tape, x *Tensor) (mean, variance []float32) {
	const momentum = 0.1
	mean, variance = t.Zeros(1, x.Cols).Data, t.Zeros(1, x.Cols).Data
	share := 1 / float32(x.Rows)
	for i := range x.Rows {
		kernel.Axpy(mean, share, x.Row(i))
	}
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			variance[j] += share * (v - mean[j]) * (v - mean[j])
		}
	}
	for j := range mean {
		l.mean.Data[j] += momentum * (mean[j] - l.mean.Data[j])
		l.variance.Data[j] += momentum * (variance[j] - l.variance.Data[j])
	}
	return mean, variance
}
