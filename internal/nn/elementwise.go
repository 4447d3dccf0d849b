package nn

import (
	"math"

	"github.com/argmine/argmine/internal/kernel"
)

// elements spreads ranges of the elements of x over the threads.
func (t *Tape) elements(x *Tensor, work func(from, to int)) {
	t.rows(x, func(from, to int) { work(from*x.Cols, to*x.Cols) })
}

// Add returns a+b.
func (t *Tape) Add(a, b *Tensor) *Tensor { return t.AddDropped(a, b, 0) }

// AddDropped returns a plus the [Tape.Dropout] of b, as a residual connection does.
func (t *Tape) AddDropped(a, b *Tensor, rate float32) *Tensor {
	y, m := t.tensor(a.Rows, a.Cols), t.newMask(rate)
	t.elements(y, func(from, to int) {
		copy(y.Data[from:to], a.Data[from:])
		m.addKept(y.Data[from:to], b.Data[from:], from)
	})
	t.onBackward(y, func(dy []float32) {
		t.addToGrad(a, func(da []float32, from int) { kernel.Axpy(da, 1, dy[from:]) })
		t.addToGrad(b, func(db []float32, from int) { m.addKept(db, dy[from:], from) })
	}, a, b)
	return y
}

// Multiply returns the element-wise product of a and b.
func (t *Tape) Multiply(a, b *Tensor) *Tensor {
	y := t.tensor(a.Rows, a.Cols)
	for i := range y.Data {
		y.Data[i] = a.Data[i] * b.Data[i]
	}
	t.onBackward(y, func(dy []float32) {
		for _, pair := range [][2]*Tensor{{a, b}, {b, a}} {
			t.addToGrad(pair[0], func(dx []float32, from int) {
				for i, other := range pair[1].Data[from:][:len(dx)] {
					dx[i] += dy[from+i] * other
				}
			})
		}
	}, a, b)
	return y
}

// GELU applies the Gaussian error linear unit.
func (t *Tape) GELU(x *Tensor) *Tensor {
	y := t.tensor(x.Rows, x.Cols)
	t.elements(y, func(from, to int) { kernel.GELU(y.Data[from:to], x.Data[from:]) })
	t.onBackward(y, func(dy []float32) {
		t.addToGrad(x, func(dx []float32, from int) { kernel.GELUBackward(dx, dy[from:], x.Data[from:]) })
	}, x)
	return y
}

// Tanh applies the hyperbolic tangent.
func (t *Tape) Tanh(x *Tensor) *Tensor {
	y := t.tensor(x.Rows, x.Cols)
	copy(y.Data, x.Data)
	kernel.Tanh(y.Data)
	t.onBackward(y, func(dy []float32) {
		dx := t.grad(x)
		for i, v := range y.Data {
			dx[i] += dy[i] * (1 - v*v)
		}
	}, x)
	return y
}

// ReLU sets the negative elements to zero.
func (t *Tape) ReLU(x *Tensor) *Tensor {
	y := t.tensor(x.Rows, x.Cols)
	for i, v := range x.Data {
		y.Data[i] = math.Float32frombits(math.Float32bits(v) & positive(v))
	}
	t.onBackward(y, func(dy []float32) {
		dx := t.grad(x)
		for i, v := range x.Data {
			dx[i] += math.Float32frombits(math.Float32bits(dy[i]) & positive(v))
		}
	}, x)
	return y
}

// positive returns all ones unless v has its sign set. A branch on it would be mispredicted half the time.
func positive(v float32) uint32 { return math.Float32bits(v)>>31 - 1 }
