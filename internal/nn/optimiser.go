package nn

import (
	"math"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/parallel"
)

// Rule is how a gradient becomes an update.
type Rule int

// The rules, with the constants that PyTorch has for AdamW and Keras for RMSprop.
const (
	AdamW Rule = iota // Loshchilov and Hutter, 2019
	RMSprop
	SGD // with neither momentum nor decay
)

// Optimiser updates parameters, after clipping the gradient's global norm.
type Optimiser struct {
	Rule Rule
	// Decay is the weight decay of matrices. Biases and gains have none.
	Decay float64
	// Clip is the greatest norm of the gradient, or zero for no limit.
	Clip float64
	// Steps counts the updates made. With the slots' moments it is the whole state.
	Steps int
	Slots []Slot
	// Norm is that of the last step's gradient, before clipping.
	Norm float64

	chunks []chunk
}

// Slot is a parameter in training.
type Slot struct {
	*Param
	Rate         float64
	Mean, Square []float32 // running moments of the gradient
}

// chunk is the part of a slot that one task updates.
type chunk struct{ slot, from, to int }

// Add puts p into training, with a peak learning rate. All the parameters of a
// layer are added or none, and before the layer is first used.
func (o *Optimiser) Add(p *Param, rate float64) {
	const size = 1 << 16
	n := len(p.Data)
	p.Grad, p.tracked = make([]float32, n), true
	for from := 0; from < n; from += size {
		o.chunks = append(o.chunks, chunk{len(o.Slots), from, min(from+size, n)})
	}
	o.Slots = append(o.Slots, Slot{p, rate, make([]float32, n), make([]float32, n)})
}

// Step updates the parameters, at factor times their rates, and zeroes their
// gradients.
func (o *Optimiser) Step(factor float64, threads int) {
	o.Norm = o.gradientNorm(threads)
	scale := 1.0
	if o.Clip > 0 && o.Norm > o.Clip {
		scale = o.Clip / o.Norm
	}
	o.Steps++
	beta1, beta2, eps := 0.9, 0.999, 1e-8
	first, second := 1-math.Pow(beta1, float64(o.Steps)), math.Sqrt(1-math.Pow(beta2, float64(o.Steps)))
	if o.Rule == RMSprop { // which is Adam with no momentum and no bias correction
		beta1, beta2, eps, first, second = 0, 0.9, 1e-7, 1, 1
	}
	parallel.For(threads, len(o.chunks), func(i int) {
		c := o.chunks[i]
		s := o.Slots[c.slot]
		if o.Rule == SGD {
			kernel.Axpy(s.Data[c.from:c.to], float32(-factor*s.Rate*scale), s.Grad[c.from:])
			clear(s.Grad[c.from:c.to])
			return
		}
		step := kernel.AdamStep{
			GradScale: float32(scale), Beta1: float32(beta1), Beta2: float32(beta2),
			Rate: float32(factor * s.Rate * second / first), Eps: float32(eps * second), Keep: 1,
		}
		if s.Rows > 1 {
			step.Keep = float32(1 - factor*s.Rate*o.Decay)
		}
		step.Apply(s.Data[c.from:c.to], s.Grad[c.from:], s.Mean[c.from:], s.Square[c.from:])
	})
}

func (o *Optimiser) gradientNorm(threads int) float64 {
	squares := make([]float32, len(o.chunks))
	parallel.For(threads, len(o.chunks), func(i int) {
		c := o.chunks[i]
		grad := o.Slots[c.slot].Grad[c.from:c.to]
		squares[i] = kernel.Dot(grad, grad)
	})
	var total float64
	for _, s := range squares {
		total += float64(s)
	}
	return math.Sqrt(total)
}

// Schedule returns the factor on the learning rate for a zero-based step: it
// rises linearly over the first share of the steps, then falls linearly to zero.
func Schedule(step, steps int, warmup float64) float64 {
	rising := int(warmup * float64(steps))
	if step < rising {
		return float64(step+1) / float64(rising)
	}
	return float64(steps-step) / float64(steps-rising)
}
