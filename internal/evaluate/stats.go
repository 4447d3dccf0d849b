package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/argmine/argmine/internal/parallel"
)

const confidence = 0.95

// place is one text of one set.
type place struct{ set, doc int }

// strata groups the distinct texts of some sets by which of the sets hold them.
// Drawing within each group keeps every set's size, and draws a text that sets
// share for all of them at once, so that their mean is not taken for surer than it is.
func strata(trials []*trial) [][][]place {
	var texts [][]place
	index := map[string]int{}
	for s, t := range trials {
		for d, doc := range t.set.docs {
			i, seen := index[doc.Text]
			if !seen || texts[i][len(texts[i])-1].set == s { // a repeat within a set is a text of its own
				i, texts = len(texts), append(texts, nil)
				index[doc.Text] = i
			}
			texts[i] = append(texts[i], place{s, d})
		}
	}
	var groups [][][]place
	clear(index)
	for _, places := range texts {
		key := ""
		for _, p := range places {
			key += fmt.Sprint(p.set, " ")
		}
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], places)
	}
	return groups
}

// bootstrap returns, for each figure, its mean over the trials in each resample
// of their texts. The draws depend only on the seed and the sets, so two systems
// get the same ones, whatever the number of threads.
func bootstrap(trials []*trial, opts Options) [][]float64 {
	groups := strata(trials)
	samples := make([][]float64, len(catalogue))
	for f := range samples {
		samples[f] = make([]float64, opts.Resamples)
	}
	parallel.For(opts.Threads, opts.Resamples, func(r int) {
		rng := rand.New(rand.NewPCG(opts.Seed, uint64(r)))
		sums := make([]tally, len(trials))
		for _, group := range groups {
			for range group {
				for _, p := range group[rng.IntN(len(group))] {
					sums[p.set].add(&trials[p.set].tallies[p.doc])
				}
			}
		}
		for f, value := range meanValues(sums) {
			samples[f][r] = value
		}
	})
	return samples
}

// defined returns the samples in which the figure was defined, sorted.
func defined(samples []float64) []float64 {
	samples = slices.DeleteFunc(slices.Clone(samples), math.IsNaN)
	slices.Sort(samples)
	return samples
}

// estimate gives a value the percentile interval of its samples.
func estimate(value float64, samples []float64) Estimate {
	e := Estimate{Value: value}
	if sorted := defined(samples); len(sorted) > 0 {
		tail := int(float64(len(sorted)) * (1 - confidence) / 2)
		e.Interval = &[2]float64{sorted[tail], sorted[len(sorted)-1-tail]}
	}
	return e
}

// tied is the greatest difference between two figures that is put down to rounding.
const tied = 1e-9

// bootstrapP is the two-sided p-value of resampled differences against none, or nil with no samples.
func bootstrapP(differences []float64) *float64 {
	differences = defined(differences)
	if len(differences) == 0 {
		return nil
	}
	notAbove, notBelow := 0, 0
	for _, d := range differences {
		if d <= tied {
			notAbove++
		}
		if d >= -tied {
			notBelow++
		}
	}
	return new(min(1, 2*float64(min(notAbove, notBelow)+1)/float64(len(differences)+1)))
}

// wilcoxon is the exact two-sided p-value of the signed-rank test. Zeros are
// dropped, and ties share their mean rank.
func wilcoxon(differences []float64) float64 {
	d := slices.DeleteFunc(slices.Clone(differences), func(x float64) bool { return math.Abs(x) <= tied })
	slices.SortFunc(d, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	// Ranks are doubled, to keep mean ranks whole. chance[w] is that of the positive ranks summing to w.
	total, positive := len(d)*(len(d)+1), 0
	chance := make([]float64, total+1)
	chance[0] = 1
	for first, end := 0, 0; first < len(d); first = end {
		for end < len(d) && math.Abs(d[end])-math.Abs(d[first]) <= tied {
			end++
		}
		rank := first + 1 + end
		for _, x := range d[first:end] {
			if x > 0 {
				positive += rank
			}
			for w := total; w >= 0; w-- {
				if chance[w] /= 2; w >= rank {
					chance[w] += chance[w-rank] / 2
				}
			}
		}
	}
	tail := 0.0
	for _, p := range chance[:min(positive, total-positive)+1] {
		tail += p
	}
	return min(1, 2*tail)
}
