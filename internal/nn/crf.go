package nn

import (
	"math"
	"slices"
)

// Start stands for the label before the first of a sequence.
const Start = -1

// CRF is a linear-chain conditional random field. A transition that is not
// allowed has probability zero, so it can be neither learned nor decoded.
type CRF struct {
	transitions *Param // (1+labels,labels); row 0 is from Start
	allowed     func(from, to int) bool
}

// CRF makes a CRF over a number of labels.
func (b Builder) CRF(labels int, allowed func(from, to int) bool) *CRF {
	return &CRF{b.param("transitions", 1+labels, labels, 0, 0), allowed}
}

// Chain is the transition scores of a CRF, laid out like them, with -Inf where banned.
type Chain struct {
	labels          int
	scores, factors []float64 // factors is exp(scores)
}

// MeanChain returns the mean transitions of CRFs over the same labels. With
// their mean emissions, that is the geometric mean of their distributions.
func MeanChain(crfs ...*CRF) Chain {
	n := crfs[0].transitions.Cols
	c := Chain{n, make([]float64, (1+n)*n), make([]float64, (1+n)*n)}
	for i := range c.scores {
		for _, crf := range crfs {
			c.scores[i] += float64(crf.transitions.Data[i]) / float64(len(crfs))
		}
		if !crfs[0].allowed(i/n-1, i%n) {
			c.scores[i] = math.Inf(-1)
		}
		c.factors[i] = math.Exp(c.scores[i])
	}
	return c
}

func (c Chain) index(from, to int) int { return (from+1)*c.labels + to }

// Loss returns weight times the negative log-likelihood of the labels, given
// emissions (n,labels) for sequences of these lengths, and seeds its gradient.
func (crf *CRF) Loss(t *Tape, emissions *Tensor, labels, lengths []int, weight float64) float64 {
	c, n, grad := MeanChain(crf), emissions.Cols, t.grad(emissions)
	counts := make([]float64, len(c.scores)) // expected transitions less the true ones
	var loss float64
	for _, seq := range ranges(lengths) {
		marginals, logTotal := c.posterior(emissions.Data[seq.From*n:seq.To*n], counts)
		loss += logTotal
		previous := Start
		for i, label := range labels[seq.From:seq.To] {
			loss -= c.scores[c.index(previous, label)] + float64(emissions.Row(seq.From + i)[label])
			counts[c.index(previous, label)]--
			marginals[i*n+label]--
			previous = label
		}
		for i, g := range marginals {
			grad[seq.From*n+i] += float32(weight * g)
		}
	}
	for i := range crf.transitions.Grad {
		crf.transitions.Grad[i] += float32(weight * counts[i])
	}
	return weight * loss
}

// Marginals returns the probability of each label at each position (n,labels).
func (c Chain) Marginals(emissions []float32) []float64 {
	marginals, _ := c.posterior(emissions, make([]float64, len(c.scores)))
	return marginals
}

// posterior runs the scaled forward-backward algorithm on one sequence, and adds
// the expected number of each transition to counts.
func (c Chain) posterior(emissions []float32, counts []float64) (marginals []float64, logTotal float64) {
	n := c.labels
	alpha, emit := make([]float64, len(emissions)), make([]float64, len(emissions))
	// before returns the forward probabilities ahead of a position, and the first one's label.
	start := []float64{1}
	before := func(at int) ([]float64, int) {
		if at == 0 {
			return start, Start
		}
		return alpha[at-n : at], 0
	}
	for at := 0; at < len(alpha); at += n {
		previous, first := before(at)
		most, total := float64(slices.Max(emissions[at:at+n])), 0.0
		for to := range n {
			emit[at+to] = math.Exp(max(float64(emissions[at+to])-most, -200))
			for from, a := range previous {
				alpha[at+to] += a * c.factors[c.index(first+from, to)] * emit[at+to]
			}
			total += alpha[at+to]
		}
		for to := range n {
			alpha[at+to] /= total
			emit[at+to] /= total
		}
		logTotal += most + math.Log(total)
	}
	beta, earlier := slices.Repeat([]float64{1}, n), make([]float64, n)
	for at := len(alpha) - n; at >= 0; at -= n {
		previous, first := before(at)
		clear(earlier)
		for to := range n {
			for from, a := range previous {
				onward := c.factors[c.index(first+from, to)] * emit[at+to] * beta[to]
				earlier[from] += onward
				counts[c.index(first+from, to)] += a * onward
			}
			alpha[at+to] *= beta[to]
		}
		beta, earlier = earlier, beta
	}
	return alpha, logTotal
}

// Decode returns the most probable labels for one sequence's emissions (n,labels).
func (c Chain) Decode(emissions []float32) []int {
	n := c.labels
	labels, cameFrom := make([]int, len(emissions)/n), make([]int, len(emissions))
	best, next := slices.Clone(c.scores[:n]), make([]float64, n)
	for i := range labels {
		for to := range n {
			next[to] = best[to]
			for from := 0; i > 0 && from < n; from++ {
				if s := best[from] + c.scores[c.index(from, to)]; from == 0 || s > next[to] {
					next[to], cameFrom[i*n+to] = s, from
				}
			}
			next[to] += float64(emissions[i*n+to])
		}
		best, next = next, best
	}
	label := max(slices.Index(best, slices.Max(best)), 0)
	for i := len(labels) - 1; i >= 0; i-- {
		labels[i], label = label, cameFrom[i*n+label]
	}
	return labels
}
