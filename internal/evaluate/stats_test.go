package evaluate

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWilcoxon(t *testing.T) {
	// Darwin's maize, as Fisher gives it: the negative ranks sum to 24, and 676 of
	// the 2^15 sign patterns have a sum as small.
	maize := []float64{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}
	if got := wilcoxon(maize); got != 2*676./32768 {
		t.Errorf("maize: p is %v", got)
	}
	if got := wilcoxon([]float64{0, 0}); got != 1 {
		t.Errorf("no differences: p is %v", got)
	}
}

func TestWilcoxonWithTiesEqualsEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		d := make([]float64, 1+rng.IntN(9))
		for i := range d {
			d[i] = float64(rng.IntN(8) - 3)
		}
		signed := make([]float64, len(d)) // zeros keep the rank 0, which changes no sum
		observed := 0.0
		for i, x := range d {
			rank := 0.5
			for _, y := range d {
				if y != 0 && math.Abs(y) < math.Abs(x) {
					rank++
				} else if math.Abs(y) == math.Abs(x) {
					rank += 0.5
				}
			}
			if x != 0 {
				signed[i] = math.Copysign(rank, x)
			}
			observed += signed[i]
		}
		extreme := 0
		for signs := range 1 << len(d) {
			sum := 0.0
			for i, rank := range signed {
				sum += rank * float64(signs>>i&1*2-1)
			}
			if math.Abs(sum) >= math.Abs(observed) {
				extreme++
			}
		}
		if got, want := wilcoxon(d), float64(extreme)/float64(int(1)<<len(d)); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: p is %v, want %v", d, got, want)
		}
	}
}

// For a share of independent texts the interval is known: 30% of 400 is 30 ± 4.5.
func TestBootstrapMatchesTheNormalInterval(t *testing.T) {
	tr := &trial{set: &Set{}, tallies: make([]tally, 400)}
	for i := range tr.tallies {
		tr.set.docs = append(tr.set.docs, easy)
		tr.tallies[i].openings.count(i < 120)
	}
	samples := bootstrap([]*trial{tr}, Options{Resamples: 2000, Seed: 1, Threads: 2})
	for f, figure := range catalogue {
		got := estimate(30, samples[f]).Interval
		if figure.key != "false_findings.openings" {
			if got != nil {
				t.Errorf("%s has an interval but no counts", figure.key)
			}
		} else if math.Abs(got[0]-25.5) > 0.5 || math.Abs(got[1]-34.5) > 0.5 {
			t.Errorf("got %v, want about 25.5 to 34.5", got)
		}
	}
}
