package nn

import "github.com/argmine/argmine/internal/kernel"

// lstmPass has its gates in the order input, forget, output, candidate.
type lstmPass struct {
	walk
	cells    *Tensor // (n,size): the cell that entered each step
	squashed *Tensor // (n,size): tanh of the cell that left it
	scratch  *Tensor // (2,size)
}

func newLSTMPass(t *Tape, w walk) *lstmPass {
	n, size := w.out.Rows, w.out.Cols
	return &lstmPass{w, t.tensor(n, size), t.tensor(n, size), t.tensor(2, size)}
}

func (p *lstmPass) forward() {
	n, cell := p.out.Cols, p.scratch.Row(0)
	for s, seq := range p.seqs {
		clear(cell)
		for step := range seq.Len() {
			r := p.row(seq, step)
			gates, squashed, out := p.gates.Row(r), p.squashed.Row(r), p.out.Row(r)
			copy(p.cells.Row(r), cell)
			p.recur(gates, s, step)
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

func (p *lstmPass) backward(dGates, dOut kernel.Matrix) {
	n, dState, dCell := p.out.Cols, p.scratch.Row(0), p.scratch.Row(1)
	for s, seq := range p.seqs {
		clear(p.scratch.Data)
		for step := seq.Len() - 1; step >= 0; step-- {
			r := p.row(seq, step)
			gates, d, cellBefore := p.gates.Row(r), dGates.Row(r), p.cells.Row(r)
			kernel.Axpy(dState, 1, dOut.Row(r))
			for j, squashed := range p.squashed.Row(r) {
				input, forget, output, candidate := gates[j], gates[n+j], gates[2*n+j], gates[3*n+j]
				dc := dCell[j] + dState[j]*output*(1-squashed*squashed)
				d[j] = dc * candidate * input * (1 - input)
				d[n+j] = dc * cellBefore[j] * forget * (1 - forget)
				d[2*n+j] = dState[j] * squashed * output * (1 - output)
				d[3*n+j] = dc * input * (1 - candidate*candidate)
				dCell[j] = dc * forget
			}
			p.recurBackward(dState, d, s)
		}
	}
	p.weightBackward(dGates)
}
