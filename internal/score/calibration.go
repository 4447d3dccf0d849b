package score

import (
	"math"

	"github.com/argmine/argmine/argument"
)

// Outcome is the score of one prediction, and whether it was right.
type Outcome struct {
	Score float64
	Right bool
}

// ComponentOutcomes has one outcome for each predicted component, right if [Match] pairs it.
func ComponentOutcomes(gold, pred []argument.Document) []Outcome {
	var outcomes []Outcome
	eachPair(gold, pred, func(gold, pred *argument.Document) {
		for p, g := range Match(gold, pred) {
			outcomes = append(outcomes, Outcome{pred.Components[p].Score, g >= 0})
		}
	})
	return outcomes
}

// RelationOutcomes has one outcome for each predicted link, right if both ends
// match and the gold labels link them in the same way.
func RelationOutcomes(gold, pred []argument.Document) []Outcome {
	var outcomes []Outcome
	eachPair(gold, pred, func(gold, pred *argument.Document) {
		for _, link := range Links(gold, pred) {
			if link.Pred != nil {
				outcomes = append(outcomes, Outcome{link.Pred.Score, link.Right()})
			}
		}
	})
	return outcomes
}

// RoleOutcomes has one outcome for each labelled sentence that has a
// prediction, "none" included.
func RoleOutcomes(gold, pred []argument.Document) []Outcome {
	var outcomes []Outcome
	eachPair(gold, pred, func(gold, pred *argument.Document) {
		for i, p := range PredictedRoles(gold, pred) {
			if want := gold.Sentences[i].Role; want != "" && (p.Start < p.End || p.Score > 0) {
				outcomes = append(outcomes, Outcome{p.Score, p.Role == want})
			}
		}
	})
	return outcomes
}

const calibrationBins = 10

// Calibration sums outcomes in ten bins of score, of equal width.
type Calibration struct {
	Count int
	gaps  [calibrationBins]float64 // the sum of the scores less the number right
}

// Calibrate bins outcomes. Those with no score are left out.
func Calibrate(outcomes []Outcome) Calibration {
	var c Calibration
	for _, o := range outcomes {
		if o.Score > 0 {
			score := min(o.Score, 1)
			bin := min(int(score*calibrationBins), calibrationBins-1)
			c.Count++
			c.gaps[bin] += score
			if o.Right {
				c.gaps[bin]--
			}
		}
	}
	return c
}

// Add adds o to c.
func (c *Calibration) Add(o *Calibration) {
	c.Count += o.Count
	for bin := range c.gaps {
		c.gaps[bin] += o.gaps[bin]
	}
}

// ECE returns the expected calibration error, from 0 to 1: the gap between mean
// score and share right in each bin, weighted by the size of the bin.
func (c *Calibration) ECE() float64 {
	sum := 0.0
	for _, gap := range c.gaps {
		sum += math.Abs(gap)
	}
	return sum / float64(max(c.Count, 1))
}
