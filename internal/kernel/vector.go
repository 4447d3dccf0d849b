package kernel

// In this file the first slice sets the length, and the others must be as long.
// A destination may be the same slice as its source.

// Axpy adds a*x to y.
func Axpy(y []float32, a float32, x []float32) { active.axpy(y, a, x[:len(y)]) }

// Dot returns the inner product of x and y.
func Dot(x, y []float32) float32 { return active.dot(x, y[:len(x)]) }

// VecMat adds to y the product of x and the row-major matrix w (len(x),len(y)).
func VecMat(y, x, w []float32) { active.vecMat(y, x, w[:len(x)*len(y)]) }

// GELU sets dst to the exact (erf) GELU of x.
func GELU(dst, x []float32) { active.gelu(dst, x[:len(dst)]) }

// GELUBackward adds to dx the product of dy and the slope of GELU at x.
func GELUBackward(dx, dy, x []float32) { active.geluBackward(dx, dy[:len(dx)], x[:len(dx)]) }

// Sigmoid applies the logistic function to x in place.
func Sigmoid(x []float32) { active.sigmoid(x, 1, 0) }

// Tanh applies the hyperbolic tangent to x in place.
func Tanh(x []float32) { active.sigmoid(x, 2, -1) }

// Softmax replaces x, which is not empty, with the softmax of scale*x, for scale > 0.
func Softmax(x []float32, scale float32) { active.softmax(x, scale) }

// LayerNorm sets dst to (x-mean)*scale*gain + bias, where scale is one over the
// square root of the variance of x plus eps.
func LayerNorm(dst, x, gain, bias []float32, eps float32) (mean, scale float32) {
	n := len(dst)
	return active.layerNorm(dst, x[:n], gain[:n], bias[:n], eps)
}

// LayerNormBackward adds to dx and dGain the gradients of a [LayerNorm] that returned mean and scale.
func LayerNormBackward(dx, dGain, dy, x, gain []float32, mean, scale float32) {
	n := len(dx)
	active.layerNormBackward(dx, dGain[:n], dy[:n], x[:n], gain[:n], mean, scale)
}

const splitMixGamma = 0x9e3779b97f4a7c15

// AddKept adds to dst the elements of src that dropout at a rate keeps, scaled to
// keep their expectation. seed names a pattern, and offset is the place of src[0] in it.
func AddKept(dst, src []float32, rate float32, seed uint64, offset int) {
	whole, threshold, scale := len(dst)&^15, uint32(rate*(1<<16)), 1/(1-rate)
	active.addKept(dst[:whole], src[:whole], seed+uint64(offset)*splitMixGamma, threshold, scale)
	addKeptGo(dst[whole:], src[whole:], seed+uint64(offset+whole)*splitMixGamma, threshold, scale)
}

// AdamStep holds the constants of one AdamW update.
type AdamStep struct {
	GradScale    float32 // multiplies the gradient first, for clipping
	Beta1, Beta2 float32
	Rate, Eps    float32 // with the bias corrections folded in
	Keep         float32 // one minus this step's weight decay
}

// Apply updates the weights w and the running mean and mean square of their
// gradient, and zeroes grad.
func (s AdamStep) Apply(w, grad, mean, square []float32) {
	n := len(w)
	active.adamW(w, grad[:n], mean[:n], square[:n], s.GradScale, s.Beta1, s.Beta2, s.Rate, s.Eps, s.Keep)
}
