package nn

import (
	"math"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/parallel"
)

// Cell is a kind of recurrent unit. Its value is its number of gates.
type Cell int

// The kinds of recurrent unit, as PyTorch defines them.
const (
	GRU  Cell = 3
	LSTM Cell = 4
)

// RNN is a recurrent layer that reads forwards, or in both directions.
type RNN struct {
	cell      Cell
	size      int
	input     *Linear  // to the gates of all directions
	recurrent []*Param // (size,gates*size) for each direction
	stateBias *Param   // (directions,size): a GRU's bias inside its reset gate

	// StateDropout is the share of the state that training hides from the next
	// step: the same units throughout a sequence (Gal and Ghahramani, 2016).
	StateDropout float32
}

// BiLSTM makes an LSTM with size units each way.
func (b Builder) BiLSTM(in, size int) *RNN { return b.RNN(LSTM, in, size, true) }

// RNN makes a recurrent layer with size units in each direction.
func (b Builder) RNN(cell Cell, in, size int, bidirectional bool) *RNN {
	directions := []string{"forwards", "backwards"}
	if !bidirectional {
		directions = directions[:1]
	}
	l := &RNN{cell: cell, size: size, input: b.In("input").Linear(in, len(directions)*int(cell)*size)}
	for _, name := range directions {
		l.recurrent = append(l.recurrent, b.param(name, size, int(cell)*size, 0, float32(1/math.Sqrt(float64(size)))))
	}
	if cell == GRU {
		l.stateBias = b.param("state_bias", len(directions), size, 0, 0)
	}
	return l
}

// Width returns the number of columns that the layer gives.
func (l *RNN) Width() int { return len(l.recurrent) * l.size }

// Apply maps each sequence of x (n,in) to the states of all directions (n,width).
func (l *RNN) Apply(t *Tape, x *Tensor, lengths []int) *Tensor {
	inputs, y, seqs := l.input.Apply(t, x), t.tensor(x.Rows, l.Width()), ranges(lengths)
	part := func(m kernel.Matrix, d int) kernel.Matrix {
		m.Cols /= len(l.recurrent)
		m.Data = m.Data[d*m.Cols:]
		return m
	}
	if x.Rows == 0 {
		return y
	}
	passes := make([]direction, len(l.recurrent))
	for d := range passes {
		w := walk{
			weight: &l.recurrent[d].Tensor, reverse: d == 1, seqs: seqs,
			gates: part(inputs.matrix(), d), out: part(y.matrix(), d), seen: t.Zeros(x.Rows, l.size),
		}
		if t.rng != nil && l.StateDropout > 0 {
			w.kept = t.dropFactors(len(seqs), l.size, l.StateDropout)
		}
		if l.cell == GRU {
			passes[d] = newGRUPass(t, w, l.stateBias, d)
		} else {
			passes[d] = newLSTMPass(t, w)
		}
	}
	parallel.For(t.threads(), len(passes), func(d int) { passes[d].forward() })
	t.onBackward(y, func(dy []float32) {
		dInputs := inputs.shaped(t.grad(inputs))
		parallel.For(t.threads(), len(passes), func(d int) { passes[d].backward(part(dInputs, d), part(y.shaped(dy), d)) })
	}, inputs, &l.recurrent[0].Tensor)
	return y
}

// direction is one direction's run over all sequences. It takes no memory from
// the tape once made, so that directions can run at the same time.
type direction interface {
	forward()
	// backward sets dGates, which nothing else adds to.
	backward(dGates, dOut kernel.Matrix)
}

// walk is what the directions of every kind of cell share.
type walk struct {
	weight  *Tensor
	reverse bool
	seqs    []Range

	gates kernel.Matrix // (n,gates*size): the input's part, then overwritten with the activations
	out   kernel.Matrix // (n,size)
	seen  *Tensor       // (n,size): the state that each step multiplied by the weights
	kept  *Tensor       // (sequences,size): dropout's factors on that state, or nil
}

// row returns where a sequence's step lies.
func (w *walk) row(seq Range, step int) int {
	if w.reverse {
		return seq.To - 1 - step
	}
	return seq.From + step
}

func (w *walk) drop(state []float32, sequence int) {
	if w.kept != nil {
		for j, factor := range w.kept.Row(sequence) {
			state[j] *= factor
		}
	}
}

// recur adds to sums what the state before a step gives them.
func (w *walk) recur(sums []float32, sequence, step int) {
	if seq := w.seqs[sequence]; step > 0 {
		seen := w.seen.Row(w.row(seq, step))
		copy(seen, w.out.Row(w.row(seq, step-1)))
		w.drop(seen, sequence)
		kernel.VecMat(sums, seen, w.weight.Data)
	}
}

// recurBackward sets dState to the gradient that [walk.recur] passes back.
func (w *walk) recurBackward(dState, dSums []float32, sequence int) {
	for j := range dState {
		dState[j] = kernel.Dot(w.weight.Row(j), dSums)
	}
	w.drop(dState, sequence)
}

// weightBackward adds the weights' gradient, given that of every step's sums.
func (w *walk) weightBackward(dSums kernel.Matrix) {
	if w.weight.tracked {
		kernel.Mul(w.weight.shaped(w.weight.Grad), w.seen.matrix().T(), dSums, true, 1)
	}
}
