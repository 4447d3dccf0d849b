package nn

import "github.com/argmine/argmine/internal/kernel"

// elements spreads ranges of the elements of x over the threads.
func (t *Tape) elements(x *Tensor, work func(from, to int)) {
	t.rows(x, func(from, to int) { work(from*x.Cols, to*x.Cols) })
}

// Add returns a+b.
func (t *Tape) Add(a, b *Tensor) *Tensor {
	y := t.tensor(a.Rows, a.Cols)
	t.elements(y, func(from, to int) {
		copy(y.Data[from:to], a.Data[from:])
		kernel.Axpy(y.Data[from:to], 1, b.Data[from:])
	})
	t.onBackward(y, func(dy []float32) {
		da, db := t.grad(a), t.grad(b)
		t.elements(y, func(from, to int) {
			kernel.Axpy(da[from:to], 1, dy[from:])
			kernel.Axpy(db[from:to], 1, dy[from:])
		})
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
		da, db := t.grad(a), t.grad(b)
		for i, g := range dy {
			da[i] += g * b.Data[i]
			db[i] += g * a.Data[i]
		}
	}, a, b)
	return y
}

// GELU applies the Gaussian error linear unit.
func (t *Tape) GELU(x *Tensor) *Tensor {
	y := t.tensor(x.Rows, x.Cols)
	t.elements(y, func(from, to int) { kernel.GELU(y.Data[from:to], x.Data[from:]) })
	t.onBackward(y, func(dy []float32) {
		dx := t.grad(x)
		t.elements(y, func(from, to int) { kernel.GELUBackward(dx[from:to], dy[from:], x.Data[from:]) })
	}, x)
	return y
}
