package nn

import "github.com/argmine/argmine/internal/kernel"

// Range is the rows [From, To) of a tensor.
type Range struct{ From, To int }

// Len returns the number of rows in r.
func (r Range) Len() int { return r.To - r.From }

// ranges returns where sequences of these lengths lie.
func ranges(lengths []int) []Range {
	all, from := make([]Range, len(lengths)), 0
	for i, n := range lengths {
		all[i] = Range{from, from + n}
		from += n
	}
	return all
}

// sequenceOfRows returns the sequence that each row belongs to.
func sequenceOfRows(lengths []int) (sequences []int) {
	for s, n := range lengths {
		for range n {
			sequences = append(sequences, s)
		}
	}
	return sequences
}

// Gather returns the given rows of x. A negative index gives a row of zeros.
func (t *Tape) Gather(x *Tensor, rows []int) *Tensor {
	y := t.tensor(len(rows), x.Cols)
	for i, row := range rows {
		if row < 0 {
			clear(y.Row(i))
		} else {
			copy(y.Row(i), x.Row(row))
		}
	}
	t.onBackward(y, func(dy []float32) {
		dx := x.shaped(t.grad(x))
		for i, row := range rows {
			if row >= 0 {
				kernel.Axpy(dx.Row(row), 1, dy[i*x.Cols:])
			}
		}
	}, x)
	return y
}

// Mean returns the mean row of each range of x, or zeros for an empty range.
func (t *Tape) Mean(x *Tensor, groups []Range) *Tensor {
	y := t.Zeros(len(groups), x.Cols)
	for i, g := range groups {
		for row := g.From; row < g.To; row++ {
			kernel.Axpy(y.Row(i), 1/float32(g.Len()), x.Row(row))
		}
	}
	t.onBackward(y, func(dy []float32) {
		dx := x.shaped(t.grad(x))
		for i, g := range groups {
			for row := g.From; row < g.To; row++ {
				kernel.Axpy(dx.Row(row), 1/float32(g.Len()), dy[i*x.Cols:])
			}
		}
	}, x)
	return y
}

// Pool returns for each sequence of x the mean of its rows, weighted by the
// softmax of their scores (rows,1). No sequence is empty.
func (t *Tape) Pool(x, scores *Tensor, lengths []int) *Tensor {
	y, weights, seqs := t.Zeros(len(lengths), x.Cols), t.tensor(x.Rows, 1).Data, ranges(lengths)
	copy(weights, scores.Data)
	for s, seq := range seqs {
		kernel.Softmax(weights[seq.From:seq.To], 1)
		kernel.VecMat(y.Row(s), weights[seq.From:seq.To], x.Data[seq.From*x.Cols:])
	}
	t.onBackward(y, func(grad []float32) {
		dx, dScores := x.shaped(t.grad(x)), t.grad(scores)
		for s, seq := range seqs {
			dy := y.shaped(grad).Row(s)
			mean := kernel.Dot(dy, y.Row(s))
			for i := seq.From; i < seq.To; i++ {
				kernel.Axpy(dx.Row(i), weights[i], dy)
				dScores[i] += weights[i] * (kernel.Dot(dy, x.Row(i)) - mean)
			}
		}
	}, x, scores)
	return y
}

// Concat puts tensors with the same number of rows side by side.
func (t *Tape) Concat(parts ...*Tensor) *Tensor {
	cols := 0
	for _, x := range parts {
		cols += x.Cols
	}
	y := t.tensor(parts[0].Rows, cols)
	for i := range y.Rows {
		row := y.Row(i)
		for _, x := range parts {
			row = row[copy(row, x.Row(i)):]
		}
	}
	t.onBackward(y, func(dy []float32) {
		col := 0
		for _, x := range parts {
			if x.tracked {
				dx := x.shaped(t.grad(x))
				for i := range x.Rows {
					kernel.Axpy(dx.Row(i), 1, dy[i*cols+col:])
				}
			}
			col += x.Cols
		}
	}, parts...)
	return y
}
