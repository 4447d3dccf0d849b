// Package score compares predictions with gold labels.
//
// Each task has a Counts type for one text. Counts add up over texts, and the
// figures come from their sum, so a bootstrap can resample texts cheaply. Figures
// are percentages. Wherever a function takes gold and pred, gold[i] and pred[i]
// are the same text; a pred that is missing counts as finding nothing.
package score

import "github.com/argmine/argmine/argument"

// Count is the record of one class.
type Count struct{ Right, Predicted, Gold int }

// PRF is precision, recall and their harmonic mean. Each is 0 where it has no denominator.
type PRF struct{ Precision, Recall, F1 float64 }

// Plus returns the sum of two counts, as a micro average pools them.
func (c Count) Plus(o Count) Count {
	return Count{c.Right + o.Right, c.Predicted + o.Predicted, c.Gold + o.Gold}
}

// F1 is the harmonic mean of precision and recall.
func (c Count) F1() float64 { return percent(2*c.Right, c.Predicted+c.Gold) }

// PRF returns all three figures.
func (c Count) PRF() PRF {
	return PRF{percent(c.Right, c.Predicted), percent(c.Right, c.Gold), c.F1()}
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

// macro is the mean F1 of the classes that occur in the gold labels or the predictions.
func macro(classes ...Count) float64 {
	sum, n := 0.0, 0
	for _, c := range classes {
		if c.Gold+c.Predicted > 0 {
			sum += c.F1()
			n++
		}
	}
	return sum / float64(max(n, 1))
}

// maxClasses is the size of the largest task, the five word labels.
const maxClasses = 5

// Confusion counts cases by gold class, then predicted class.
type Confusion [maxClasses][maxClasses]int

// Add adds o to m.
func (m *Confusion) Add(o *Confusion) {
	for i := range m {
		for j := range m[i] {
			m[i][j] += o[i][j]
		}
	}
}

// Class returns the record of one class.
func (m *Confusion) Class(class int) Count {
	c := Count{Right: m[class][class]}
	for other := range m {
		c.Gold += m[class][other]
		c.Predicted += m[other][class]
	}
	return c
}

// Total returns the number of cases.
func (m *Confusion) Total() int {
	total := 0
	for class := range m {
		total += m.Class(class).Gold
	}
	return total
}

// eachPair calls use with every gold text and its prediction.
func eachPair(gold, pred []argument.Document, use func(gold, pred *argument.Document)) {
	for i := range gold {
		if i < len(pred) {
			use(&gold[i], &pred[i])
		} else {
			use(&gold[i], &argument.Document{})
		}
	}
}
