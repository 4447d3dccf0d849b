package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/argmine/argmine/internal/nn"
)

// bio allows the labels O (0), B (1) and I (2) in their valid orders.
func bio(from, to int) bool { return to != 2 || from > 0 }

// The reference enumerates every valid sequence of labels.
func TestCRFMatchesEnumeration(t *testing.T) {
	const n, labels = 5, 3
	for seed := range uint64(30) {
		random := nn.Random(seed)
		emissions, transitions := random.In("e").Table(n, labels), random.In("t").Table(1+labels, labels)
		emissions.Data[2] += 5 // tempts the decoder to start with I
		crf := nn.Load(func(string, int, int) ([]float32, error) { return transitions.Data, nil }).CRF(labels, bio)

		var best []int
		var total, most float64
		marginals := make([]float64, n*labels)
		for code := range 243 {
			path, weight, previous := make([]int, n), 1.0, nn.Start
			for i := range path {
				path[i], code = code%labels, code/labels
				weight *= math.Exp(float64(emissions.Row(i)[path[i]]) + float64(transitions.Row(previous + 1)[path[i]]))
				if !bio(previous, path[i]) {
					weight = 0
				}
				previous = path[i]
			}
			total += weight
			for i, label := range path {
				marginals[i*labels+label] += weight
			}
			if weight > most {
				best, most = path, weight
			}
		}

		chain := nn.MeanChain(crf)
		if got := chain.Decode(emissions.Data); !slices.Equal(got, best) {
			t.Errorf("seed %d: decoded %v, want %v", seed, got, best)
		}
		for i, got := range chain.Marginals(emissions.Data) {
			if want := marginals[i] / total; math.Abs(got-want) > 1e-9 {
				t.Errorf("seed %d: marginal %d is %g, want %g", seed, i, got, want)
			}
		}
		var tape nn.Tape
		if got, want := crf.Loss(&tape, emissions, best, []int{n}, 1), math.Log(total/most); math.Abs(got-want) > 1e-9 {
			t.Errorf("seed %d: loss %g, want %g", seed, got, want)
		}
	}
}
