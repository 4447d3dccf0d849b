package nn

import "github.com/argmine/argmine/internal/kernel"

// mask is a dropout pattern. It is a function of its seed and of position, so it
// is never stored, and any part of it can be made on any thread.
type mask struct {
	seed uint64
	rate float32
}

// newMask returns a pattern that drops nothing unless the tape is training.
func (t *Tape) newMask(rate float32) mask {
	if t.rng == nil || rate == 0 {
		return mask{}
	}
	return mask{t.rng.Uint64(), rate}
}

// addKept adds to dst the kept elements of src, scaled to keep the expectation.
// offset is the position of src[0] in the pattern.
func (m mask) addKept(dst, src []float32, offset int) {
	if m.rate == 0 {
		kernel.Axpy(dst, 1, src)
		return
	}
	kernel.AddKept(dst, src, m.rate, m.seed, offset)
}

// LockedDropout is [Tape.Dropout] that zeroes the same columns throughout each sequence.
func (t *Tape) LockedDropout(x *Tensor, lengths []int, rate float32) *Tensor {
	if t.rng == nil || rate == 0 {
		return x
	}
	return t.Multiply(x, t.Gather(t.dropFactors(len(lengths), x.Cols, rate), sequenceOfRows(lengths)))
}

// dropFactors returns what dropout multiplies each element of a tensor by.
func (t *Tape) dropFactors(rows, cols int, rate float32) *Tensor {
	ones := t.tensor(rows, cols)
	for i := range ones.Data {
		ones.Data[i] = 1
	}
	return t.Dropout(ones, rate)
}

// Noise adds Gaussian noise to x in training, and returns x otherwise.
func (t *Tape) Noise(x *Tensor, deviation float32) *Tensor {
	if t.rng == nil || deviation == 0 {
		return x
	}
	noise := t.tensor(x.Rows, x.Cols)
	for i := range noise.Data {
		noise.Data[i] = deviation * float32(t.rng.NormFloat64())
	}
	return t.Add(x, noise)
}

// Dropout zeroes a share of the elements of x in training, and returns x otherwise.
func (t *Tape) Dropout(x *Tensor, rate float32) *Tensor {
	m := t.newMask(rate)
	if m.rate == 0 {
		return x
	}
	y := t.tensor(x.Rows, x.Cols)
	t.elements(y, func(from, to int) {
		clear(y.Data[from:to])
		m.addKept(y.Data[from:to], x.Data[from:], from)
	})
	t.onBackward(y, func(dy []float32) {
		t.addToGrad(x, func(dx []float32, from int) { m.addKept(dx, dy[from:], from) })
	}, x)
	return y
}
