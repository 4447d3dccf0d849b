// Package nntest checks gradients against finite differences.
package nntest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/argmine/argmine/internal/nn"
)

// Tolerance is the allowed error of a slope, as a share of the largest slope of
// the same parameter. Differences of float32 losses cannot resolve much less.
const Tolerance = 0.01

// Check compares the gradient of loss with central differences, at up to twenty
// elements of each parameter. It first adds noise to the parameters, so that
// none is zero or one.
func Check(t *testing.T, params []*nn.Param, loss func(*nn.Tape) float64) {
	t.Helper()
	rng := rand.New(rand.NewPCG(3, 4))
	params = slices.DeleteFunc(slices.Clone(params), func(p *nn.Param) bool { return p.Statistic })
	var optimiser nn.Optimiser
	for _, p := range params {
		optimiser.Add(p, 0)
		for i := range p.Data {
			p.Data[i] += float32(rng.NormFloat64() * 0.1)
		}
	}
	var tape nn.Tape
	run := func() float64 {
		tape.Train(1) // the same dropout every time
		return loss(&tape)
	}
	noise := 3e-5 * max(1, math.Abs(run()))
	tape.Backward()
	grads := make([][]float32, len(params))
	for i, p := range params {
		grads[i] = slices.Clone(p.Grad)
	}
	for i, p := range params {
		largest := float64(max(slices.Max(grads[i]), -slices.Min(grads[i])))
		if largest == 0 {
			t.Errorf("%s: no gradient reaches it", p.Name)
		}
		for _, j := range rng.Perm(len(p.Data))[:min(20, len(p.Data))] {
			const step = 5e-3
			saved := p.Data[j]
			p.Data[j] = saved + step
			above := run()
			p.Data[j] = saved - step
			want := (above - run()) / (2 * step)
			p.Data[j] = saved
			if got := float64(grads[i][j]); !(math.Abs(got-want) <= Tolerance*largest+noise) {
				t.Errorf("%s[%d]: gradient %g, finite difference %g", p.Name, j, got, want)
			}
		}
	}
}

// Loss turns any tensor into a loss that depends on all its elements.
func Loss(t *nn.Tape, y *nn.Tensor) float64 {
	weights := t.Zeros(y.Rows, y.Cols)
	for i := range weights.Data {
		weights.Data[i] = float32(i*7%5) / float32(len(weights.Data))
	}
	return t.CrossEntropy(y, weights)
}
