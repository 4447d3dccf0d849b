package nn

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
	factors, threshold := [2]float32{1 / (1 - m.rate), 0}, uint64(m.rate*(1<<16))
	var bits uint64
	for i, v := range src[:len(dst)] {
		if i%4 == 0 { // SplitMix64 gives four draws of sixteen bits
			bits = m.seed + uint64(offset+i)*0x9e3779b97f4a7c15
			bits = (bits ^ bits>>30) * 0xbf58476d1ce4e5b9
			bits = (bits ^ bits>>27) * 0x94d049bb133111eb
			bits ^= bits >> 31
		}
		dst[i] += v * factors[(bits&0xffff-threshold)>>63]
		bits >>= 16
	}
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
		dx := t.grad(x)
		t.elements(y, func(from, to int) { m.addKept(dx[from:to], dy[from:], from) })
	}, x)
	return y
}
