package kernel

// backend is one processor's set of routines. They trust their arguments: the
// exported functions check lengths. Contracts stand on the twins in portable.go.
type backend struct {
	name string

	tile           func(rows, k int, a []float32, aRow, aCol int, b []float32, bRow int, c []float32, cRow int, add bool)
	transposeStrip func(dst, src []float32, srcRow, k int)
	packStrip      func(dst, src []float32, srcRow, k int)
	gatherTiles    func(dst, src []float32, srcRow, k int)
	vecMat         func(y, x, w []float32)

	tileInt8 func(rows, k int, a []uint8, ranges []float32, w []int8, terms, c []float32, cRow int)
	quantize func(dst []uint8, x []float32) (step, least float32)

	axpy              func(y []float32, a float32, x []float32)
	dot               func(x, y []float32) float32
	adamW             func(w, grad, mean, square []float32, gradScale, beta1, beta2, rate, eps, keep float32)
	layerNorm         func(dst, x, gain, bias []float32, eps float32) (mean, scale float32)
	layerNormBackward func(dx, dGain, dy, x, gain []float32, mean, scale float32)
	addKept           func(dst, src []float32, state uint64, threshold uint32, scale float32)
	gelu              func(dst, x []float32)
	geluBackward      func(dx, dy, x []float32)
	sigmoid           func(x []float32, stretch, shift float32)
	softmax           func(x []float32, scale float32)
}

var active = fastest()

// Path names the routines in use: "avx2", "neon+dotprod", "neon" or "portable".
func Path() string { return active.name }
