package agreement

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Consensus is what [Table.MACE] infers.
type Consensus struct {
	// Decisions are in the order of [Table.Vote].
	Decisions []Decision
	// Competence is, for each annotator, the probability of knowing an item's
	// label. It is near 0 for one who guesses or always gives the same label.
	Competence map[string]float64
}

// The priors and the number of restarts are those of Hovy et al.
const (
	competencePrior = 0.5
	guessPrior      = 10
	restarts        = 10
	trialRounds     = 10     // for each restart, before the best is chosen
	trialRatings    = 50_000 // about the most that a restart looks at
	maxRounds       = 300    // for the best, on all ratings
	settled         = 1e-5   // the greatest change in a competence that ends the fit
)

// MACE infers the true labels and each annotator's competence together (Hovy
// et al., 2013): an annotator either knows an item's label, or guesses from a
// distribution of their own. It is fitted by variational EM from several random
// starts, and the same seed gives the same result.
//
// The published model takes all true labels to be equally common. This one
// takes them to be as common as they are in the ratings, because otherwise
// agreement on a dominant label, such as "none", passes for guessing.
func (t *Table) MACE(seed uint64) (Consensus, error) {
	if t.origin == fromCounts {
		return Consensus{}, errAnonymous
	}
	if err := t.defined(); err != nil {
		return Consensus{}, err
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	var best *mace
	for range restarts {
		m := newMACE(t, rng)
		if m.fit(trialRounds, 1+len(t.cells)/trialRatings); best == nil || m.likelihood > best.likelihood {
			best = m
		}
	}
	best.fit(maxRounds, 1)

	c := Consensus{Decisions: make([]Decision, len(t.items)), Competence: make(map[string]float64, len(t.annotators))}
	for i := range c.Decisions {
		best.infer(t.row(i))
		c.Decisions[i] = t.decide(i, best.posterior)
	}
	for g, name := range t.annotators {
		c.Competence[name] = best.competence[g]
	}
	return c, nil
}

// mace is one fit of the model. Slices of (annotator, label) are row-major.
type mace struct {
	*Table
	likelihood float64   // its logarithm, in the last round
	competence []float64 // (annotator)

	logPrior []float64 // (label)
	logGuess []float64 // (annotator, label): of guessing, and guessing that label
	logGain  []float64 // (annotator, label): how much likelier the rating is if it is the truth
	knowing  []float64 // (annotator, label): the probability that it was known, if it is the truth

	posterior []float64 // (label), of the item that infer last saw

	// Expected counts, gathered over a round.
	known, guessed []float64 // (annotator), (annotator, label)
}

func newMACE(t *Table, rng *rand.Rand) *mace {
	q, annotators := len(t.labels), len(t.annotators)
	floats := func(n int) []float64 { return make([]float64, n) }
	m := &mace{
		Table: t, competence: floats(annotators), posterior: floats(q),
		logPrior: floats(q), logGuess: floats(annotators * q), logGain: floats(annotators * q), knowing: floats(annotators * q),
		known: floats(annotators), guessed: floats(annotators * q),
	}
	for k, share := range t.prevalence() {
		m.logPrior[k] = math.Log(share)
	}
	// Start as if each annotator had made some hundred ratings, about half of them guesses.
	for g := range m.known {
		m.known[g] = 25 + 50*rng.Float64()
	}
	for i := range m.guessed {
		m.guessed[i] = (25 + 50*rng.Float64()) / float64(q)
	}
	m.maximise()
	return m
}

// fit runs rounds of EM on every step-th item.
func (m *mace) fit(rounds, step int) {
	for range rounds {
		if m.expect(step); m.maximise() < settled {
			return
		}
	}
}

// infer sets the posterior of an item's true label, and returns the logarithm
// of the likelihood of its ratings.
func (m *mace) infer(row []cell) float64 {
	copy(m.posterior, m.logPrior)
	guesses := 0.0
	for _, c := range row {
		at := int(c.annotator)*len(m.labels) + int(c.label)
		guesses += m.logGuess[at]
		m.posterior[c.label] += m.logGain[at]
	}
	peak, sum := slices.Max(m.posterior), 0.0
	for k, logit := range m.posterior {
		m.posterior[k] = math.Exp(logit - peak)
		sum += m.posterior[k]
	}
	for k := range m.posterior {
		m.posterior[k] /= sum
	}
	return guesses + peak + math.Log(sum)
}

func (m *mace) expect(step int) {
	m.likelihood = 0
	clear(m.known)
	clear(m.guessed)
	for i := 0; i < len(m.items); i += step {
		row := m.row(i)
		m.likelihood += m.infer(row)
		for _, c := range row {
			at := int(c.annotator)*len(m.labels) + int(c.label)
			knew := m.posterior[c.label] * m.knowing[at]
			m.known[c.annotator] += knew
			m.guessed[at] += 1 - knew
		}
	}
}

// maximise turns the expected counts into parameters, and returns the greatest
// change in a competence.
func (m *mace) maximise() (change float64) {
	q := len(m.labels)
	for g, known := range m.known {
		guessed := logShares(m.logGuess[g*q:][:q], m.guessed[g*q:][:q], guessPrior)
		var logs [2]float64 // of knowing and of guessing
		logShares(logs[:], []float64{known, guessed}, competencePrior)
		for at := g * q; at < (g+1)*q; at++ {
			m.logGuess[at] += logs[1]
			odds := math.Exp(logs[0] - m.logGuess[at])
			m.logGain[at], m.knowing[at] = math.Log1p(odds), odds/(1+odds)
		}
		competence := (known + competencePrior) / (known + guessed + 2*competencePrior)
		change, m.competence[g] = max(change, math.Abs(competence-m.competence[g])), competence
	}
	return change
}

// logShares sets dst to the expected logarithms of shares, given their counts
// and a symmetric Dirichlet prior. It returns the sum of the counts.
func logShares(dst, counts []float64, prior float64) (total float64) {
	for _, n := range counts {
		total += n
	}
	all := mathext.Digamma(total + prior*float64(len(counts)))
	for k, n := range counts {
		dst[k] = mathext.Digamma(n+prior) - all
	}
	return total
}
