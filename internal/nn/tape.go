package nn

import (
	"math/rand/v2"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/parallel"
)

// Tensor is a row-major matrix.
type Tensor struct {
	Rows, Cols int
	Data       []float32
	// Grad is nil until a gradient reaches the tensor.
	Grad []float32

	tracked bool // gradients must flow to it
}

// Row returns row i.
func (x *Tensor) Row(i int) []float32 { return x.Data[i*x.Cols:][:x.Cols] }

func (x *Tensor) matrix() kernel.Matrix { return x.shaped(x.Data) }

// shaped views data, such as a gradient, in the shape of x.
func (x *Tensor) shaped(data []float32) kernel.Matrix { return kernel.Dense(x.Rows, x.Cols, data) }

// Tape holds the tensors of one pass, and reuses their memory for the next. The
// zero value runs inference on one thread. It is for one goroutine at a time.
type Tape struct {
	// Threads is the number of cores that a layer may use. It changes no result.
	Threads int

	rng      *rand.Rand // nil for inference
	memory   arena
	inputs   kernel.Int8Inputs
	spare    map[int][][]float32 // gradients that are done with, by length
	backward []func()
}

// Reset starts an inference pass. Tensors of earlier passes become invalid.
func (t *Tape) Reset() {
	t.rng = nil
	t.memory.reset()
	clear(t.spare)
	clear(t.backward)
	t.backward = t.backward[:0]
}

// Train starts a training pass whose dropout is drawn from seed.
func (t *Tape) Train(seed uint64) {
	t.Reset()
	t.rng = rand.New(rand.NewPCG(seed, 0))
	if t.spare == nil {
		t.spare = map[int][][]float32{}
	}
}

// Backward passes the gradients of all losses on the tape back to the parameters.
func (t *Tape) Backward() {
	for i := len(t.backward) - 1; i >= 0; i-- {
		t.backward[i]()
	}
}

// Zeros returns a tensor of zeros for the caller to fill. No gradient flows to it.
func (t *Tape) Zeros(rows, cols int) *Tensor {
	x := t.tensor(rows, cols)
	clear(x.Data)
	return x
}

// Scratch runs work on an inference tape, then takes back the memory of the tensors that it made.
func (t *Tape) Scratch(work func()) {
	current, used := t.memory.current, t.memory.used
	work()
	t.memory.current, t.memory.used = current, used
}

// Borrow returns a tensor with the values of x, which belongs to another tape,
// and a gradient of its own. [Tape.Collect] hands that gradient back.
func (t *Tape) Borrow(x *Tensor) *Tensor {
	return &Tensor{Rows: x.Rows, Cols: x.Cols, Data: x.Data, tracked: x.tracked}
}

// Collect adds to the gradient of x that of a tensor which borrowed its values.
func (t *Tape) Collect(x, borrowed *Tensor) {
	if borrowed.Grad != nil {
		kernel.Axpy(t.grad(x), 1, borrowed.Grad)
	}
}

// tensor returns a tensor with any content.
func (t *Tape) tensor(rows, cols int) *Tensor {
	return &Tensor{Rows: rows, Cols: cols, Data: t.memory.take(rows * cols)}
}

func (t *Tape) threads() int { return max(t.Threads, 1) }

// rows spreads the rows of x over the threads, in blocks that are worth a task.
func (t *Tape) rows(x *Tensor, work func(from, to int)) {
	parallel.Blocks(t.threads(), x.Rows, 1+(1<<15)/max(x.Cols, 1), work)
}

// onBackward records how the gradient dy of y reaches the inputs that made it.
func (t *Tape) onBackward(y *Tensor, pass func(dy []float32), inputs ...*Tensor) {
	if t.rng == nil {
		return
	}
	for _, x := range inputs {
		y.tracked = y.tracked || x.tracked
	}
	t.backward = append(t.backward, func() {
		if y.Grad == nil {
			return
		}
		if y.tracked {
			pass(y.Grad)
		}
		t.spare[len(y.Grad)] = append(t.spare[len(y.Grad)], y.Grad)
		y.Grad = nil
	})
}

// grad returns the gradient of x, to be added to.
func (t *Tape) grad(x *Tensor) []float32 {
	grad, unset := t.rawGrad(x)
	if unset {
		t.elements(x, func(from, to int) { clear(grad[from:to]) })
	}
	return grad
}

// rawGrad is [Tape.grad] without a pass over memory to clear a new gradient. If
// that is unset, it has any content, and the caller must set all of it.
func (t *Tape) rawGrad(x *Tensor) (grad []float32, unset bool) {
	if x.Grad != nil {
		return x.Grad, false
	}
	n := len(x.Data)
	if spare := t.spare[n]; len(spare) > 0 {
		x.Grad, t.spare[n] = spare[len(spare)-1], spare[:len(spare)-1]
	} else {
		x.Grad = t.memory.take(n)
	}
	return x.Grad, true
}

// addToGrad spreads over the threads the additions to ranges of the gradient of x.
func (t *Tape) addToGrad(x *Tensor, add func(dx []float32, from int)) {
	if !x.tracked {
		return
	}
	grad, unset := t.rawGrad(x)
	t.elements(x, func(from, to int) {
		if unset {
			clear(grad[from:to])
		}
		add(grad[from:to], from)
	})
}

// arena hands out slices of a few large blocks, and takes them all back at once.
type arena struct {
	blocks        [][]float32
	current, used int
}

func (a *arena) reset() { a.current, a.used = 0, 0 }

func (a *arena) take(n int) []float32 {
	const line = 16 // floats in a cache line: aligned slices never share one
	for ; a.current < len(a.blocks); a.current, a.used = a.current+1, 0 {
		if block := a.blocks[a.current]; a.used+n <= len(block) {
			s := block[a.used : a.used+n : a.used+n]
			a.used += (n + line - 1) / line * line
			return s
		}
	}
	a.blocks = append(a.blocks, make([]float32, max(n, 1<<min(18+len(a.blocks)/2, 24))))
	return a.take(n)
}
