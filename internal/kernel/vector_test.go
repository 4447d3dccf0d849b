package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Each routine gets four slices of every length up to 70 and a long one. The
// slices lie in one buffer with gaps, so a write past an end shows as well.
func TestVectorRoutinesAgreeWithTheirTwins(t *testing.T) {
	if fastest().name == portable.name {
		t.Skip("this build or processor has only the twins")
	}
	routines := map[string]func(a, b, c, d []float32){
		"Axpy":              func(a, b, _, _ []float32) { Axpy(a, 0.3, b) },
		"Dot":               func(a, b, c, _ []float32) { c[0] = Dot(a, b) / float32(len(a)) },
		"GELU":              func(a, b, _, _ []float32) { GELU(a, b) },
		"GELUBackward":      func(a, b, c, _ []float32) { GELUBackward(a, b, c) },
		"Sigmoid":           func(a, _, _, _ []float32) { Sigmoid(a) },
		"Tanh":              func(a, _, _, _ []float32) { Tanh(a) },
		"Softmax":           func(a, _, _, _ []float32) { Softmax(a, 0.7) },
		"LayerNorm":         func(a, b, c, d []float32) { b[0], c[0] = LayerNorm(a, b, c, d, 1e-5) },
		"LayerNormBackward": func(a, b, c, d []float32) { LayerNormBackward(a, b, c, d, d, 0.2, 0.1) },
		"AddKept":           func(a, b, _, _ []float32) { AddKept(a, b, 0.3, 1<<63+12345, 7*len(a)) },
		"AdamW": func(a, b, c, d []float32) {
			for i := range d {
				d[i] *= d[i]
			}
			AdamStep{GradScale: 0.5, Beta1: 0.9, Beta2: 0.99, Rate: 0.1, Eps: 1e-6, Keep: 0.98}.Apply(a, b, c, d)
		},
	}
	for name, routine := range routines {
		rng := rand.New(rand.NewPCG(1, 2))
		for n := 1; n <= 71; n++ {
			if n == 71 {
				n = 1539
			}
			got := normal(rng, 4*(n+8), 3)
			want := slices.Clone(got)
			run := func(x []float32) { routine(x[:n], x[n+8:][:n], x[2*(n+8):][:n], x[3*(n+8):][:n]) }
			run(got)
			using(portable, func() { run(want) })
			mustAgree(t, fmt.Sprint(name, " of ", n), got, want, tolerance)
		}
	}
}

// Expected values are from the definitions, in float64.
func TestActivationsAtKnownAndExtremeValues(t *testing.T) {
	onEachBackend(t, func(t *testing.T, _ *rand.Rand) {
		apply := func(f func([]float32)) []float32 {
			x := []float32{-1e30, -200, -1, 0, 1, 200, 1e30}
			f(x)
			return x
		}
		mustAgree(t, "GELU", apply(func(x []float32) { GELU(x, x) }), []float32{0, 0, -0.1586553, 0, 0.8413447, 200, 1e30}, 1e-6)
		mustAgree(t, "Sigmoid", apply(Sigmoid), []float32{0, 0, 0.2689414, 0.5, 0.7310586, 1, 1}, 1e-6)
		mustAgree(t, "Tanh", apply(Tanh), []float32{-1, -1, -0.7615942, 0, 0.7615942, 1, 1}, 1e-6)
		x := []float32{1000, 1000 + 2*math.Ln2, -1e30}
		Softmax(x, 0.5)
		mustAgree(t, "Softmax", x, []float32{1.0 / 3, 2.0 / 3, 0}, 1e-5)
	})
}
