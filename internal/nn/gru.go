package nn

import "github.com/argmine/argmine/internal/kernel"

// gruPass has its gates in the order reset, update, candidate.
type gruPass struct {
	walk
	bias      *Param
	direction int
	sums      *Tensor // (n,3*size): the state's part of each gate, then overwritten with its gradient
	scratch   *Tensor // (3,size), of which the last row stays zero
}

func newGRUPass(t *Tape, w walk, bias *Param, direction int) *gruPass {
	return &gruPass{w, bias, direction, t.Zeros(w.out.Rows, w.gates.Cols), t.Zeros(3, w.out.Cols)}
}

// before returns the state that enters a step.
func (p *gruPass) before(seq Range, step int) []float32 {
	if step == 0 {
		return p.scratch.Row(2)
	}
	return p.out.Row(p.row(seq, step-1))
}

func (p *gruPass) forward() {
	n := p.out.Cols
	for s, seq := range p.seqs {
		for step := range seq.Len() {
			r := p.row(seq, step)
			gates, sums, out := p.gates.Row(r), p.sums.Row(r), p.out.Row(r)
			copy(sums[2*n:], p.bias.Row(p.direction))
			p.recur(sums, s, step)
			kernel.Axpy(gates[:2*n], 1, sums)
			kernel.Sigmoid(gates[:2*n])
			reset, update, candidate := gates[:n], gates[n:][:n], gates[2*n:][:n]
			for j, v := range sums[2*n:] {
				candidate[j] += reset[j] * v
			}
			kernel.Tanh(candidate)
			for j, before := range p.before(seq, step) {
				out[j] = candidate[j] + update[j]*(before-candidate[j])
			}
		}
	}
}

func (p *gruPass) backward(dGates, dOut kernel.Matrix) {
	n, dState, carried := p.out.Cols, p.scratch.Row(0), p.scratch.Row(1)
	for s, seq := range p.seqs {
		clear(dState)
		for step := seq.Len() - 1; step >= 0; step-- {
			r := p.row(seq, step)
			gates, d, sums := p.gates.Row(r), dGates.Row(r), p.sums.Row(r)
			kernel.Axpy(dState, 1, dOut.Row(r))
			for j, before := range p.before(seq, step) {
				reset, update, candidate := gates[j], gates[n+j], gates[2*n+j]
				dCandidate := dState[j] * (1 - update) * (1 - candidate*candidate)
				d[j] = dCandidate * sums[2*n+j] * reset * (1 - reset)
				d[n+j] = dState[j] * (before - candidate) * update * (1 - update)
				d[2*n+j] = dCandidate
				sums[j], sums[n+j], sums[2*n+j] = d[j], d[n+j], dCandidate*reset
				carried[j] = dState[j] * update
			}
			if p.bias.tracked {
				kernel.Axpy(p.bias.Grad[p.direction*n:][:n], 1, sums[2*n:])
			}
			p.recurBackward(dState, sums, s)
			kernel.Axpy(dState, 1, carried)
		}
	}
	p.weightBackward(p.sums.matrix())
}
