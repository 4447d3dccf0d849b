package nn

import (
	"math"

	"github.com/argmine/argmine/internal/kernel"
)

// BiLSTM is a long short-term memory that reads in both directions. The gates of
// a direction are in the order input, forget, output, candidate.
type BiLSTM struct {
	size      int
	input     *Linear   // to the gates of both directions
	recurrent [2]*Param // (size,4*size), forwards and backwards
}

// BiLSTM makes a BiLSTM with size units each way.
func (b Builder) BiLSTM(in, size int) *BiLSTM {
	spread := float32(1 / math.Sqrt(float64(size)))
	return &BiLSTM{size, b.In("input").Linear(in, 8*size), [2]*Param{
		b.param("forwards", size, 4*size, 0, spread),
		b.param("backwards", size, 4*size, 0, spread),
	}}
}

// Apply maps each sequence of x (n,in) to both directions' states (n,2*size).
func (l *BiLSTM) Apply(t *Tape, x *Tensor, lengths []int) *Tensor {
	inputs, y, seqs := l.input.Apply(t, x), t.tensor(x.Rows, 2*l.size), ranges(lengths)
	half := func(m kernel.Matrix, d int) kernel.Matrix {
		m.Cols /= 2
		m.Data = m.Data[d*m.Cols:]
		return m
	}
	if x.Rows == 0 {
		return y
	}
	var passes [2]lstmPass
	for d := range passes {
		passes[d] = lstmPass{
			weight: &l.recurrent[d].Tensor, reverse: d == 1, seqs: seqs,
			gates: half(inputs.matrix(), d), out: half(y.matrix(), d),
			before: t.Zeros(x.Rows, 2*l.size), squashed: t.tensor(x.Rows, l.size),
		}
		passes[d].forward(t.tensor(1, l.size).Data)
	}
	t.onBackward(y, func(dy []float32) {
		for d := range passes {
			passes[d].backward(t, half(inputs.shaped(t.grad(inputs)), d), half(y.shaped(dy), d))
		}
	}, inputs, &l.recurrent[0].Tensor)
	return y
}

// lstmPass is one direction's run over all sequences.
type lstmPass struct {
	weight  *Tensor
	reverse bool
	seqs    []Range

	gates    kernel.Matrix // (n,4*size): the input's part, then overwritten with the activations
	out      kernel.Matrix // (n,size)
	before   *Tensor       // (n,2*size): the state and the cell that entered each step
	squashed *Tensor       // (n,size): tanh of the cell
}

// row returns where a sequence's step lies.
func (p *lstmPass) row(seq Range, step int) int {
	if p.reverse {
		return seq.To - 1 - step
	}
	return seq.From + step
}

func (p *lstmPass) forward(cell []float32) {
	n := len(cell)
	for _, seq := range p.seqs {
		clear(cell)
		for step := range seq.Len() {
			r := p.row(seq, step)
			gates, before, squashed, out := p.gates.Row(r), p.before.Row(r), p.squashed.Row(r), p.out.Row(r)
			if step > 0 {
				copy(before, p.out.Row(p.row(seq, step-1)))
				copy(before[n:], cell)
				kernel.VecMat(gates, before[:n], p.weight.Data)
			}
			kernel.Sigmoid(gates[:3*n])
			kernel.Tanh(gates[3*n:])
			input, forget, output, candidate := gates[:n], gates[n:][:n], gates[2*n:][:n], gates[3*n:][:n]
			for j := range cell {
				cell[j] = forget[j]*cell[j] + input[j]*candidate[j]
			}
			copy(squashed, cell)
			kernel.Tanh(squashed)
			for j := range output {
				out[j] = output[j] * squashed[j]
			}
		}
	}
}

// backward sets dGates, which nothing else adds to.
func (p *lstmPass) backward(t *Tape, dGates, dOut kernel.Matrix) {
	n := p.out.Cols
	dState, dCell := t.tensor(1, n).Data, t.tensor(1, n).Data
	for _, seq := range p.seqs {
		clear(dState)
		clear(dCell)
		for step := seq.Len() - 1; step >= 0; step-- {
			r := p.row(seq, step)
			gates, d, cellBefore := p.gates.Row(r), dGates.Row(r), p.before.Row(r)[n:]
			kernel.Axpy(dState, 1, dOut.Row(r))
			for j, s := range p.squashed.Row(r) {
				input, forget, output, candidate := gates[j], gates[n+j], gates[2*n+j], gates[3*n+j]
				dc := dCell[j] + dState[j]*output*(1-s*s)
				d[j] = dc * candidate * input * (1 - input)
				d[n+j] = dc * cellBefore[j] * forget * (1 - forget)
				d[2*n+j] = dState[j] * s * output * (1 - output)
				d[3*n+j] = dc * input * (1 - candidate*candidate)
				dCell[j] = dc * forget
			}
			for j := range dState {
				dState[j] = kernel.Dot(p.weight.Row(j), d)
			}
		}
	}
	if p.weight.tracked {
		states := p.before.matrix().Block(0, 0, p.before.Rows, n)
		kernel.Mul(p.weight.shaped(p.weight.Grad), states.T(), dGates, true, t.threads())
	}
}
