package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// tolerance is the package's stated agreement, relative to values above one.
const tolerance = 1e-5

func normal(rng *rand.Rand, n int, spread float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64() * spread)
	}
	return x
}

func mustAgree(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		g, w := float64(got[i]), float64(want[i])
		if !(math.Abs(g-w) <= tolerance*max(1, math.Abs(w))) {
			t.Fatalf("%s: element %d of %d is %g, want %g", what, i, len(want), g, w)
		}
	}
}

// using runs f with b as the active backend.
func using(b backend, f func()) {
	defer func(saved backend) { active = saved }(active)
	active = b
	f()
}

func onEachBackend(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	for _, b := range []backend{portable, fastest()} {
		using(b, func() { t.Run(b.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) }) })
	}
}
