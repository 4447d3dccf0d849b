package agreement

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Estimate is a coefficient of agreement with its uncertainty, which takes the
// items to be an independent sample and the annotators to be fixed.
type Estimate struct {
	Value float64
	// SE is the standard error. It is NaN, as are Low, High and P, when only
	// one item is shared.
	SE float64
	// Low and High are the 95% interval from Student's t. High is at most 1.
	Low, High float64
	// P is the two-sided p-value against no agreement beyond chance. It is NaN
	// when SE is zero, as under perfect agreement, where the test does not apply.
	P float64
	// Observed and Chance are the shares of agreement that Value compares.
	Observed, Chance float64
}

// negligible is the size below which a standard error is only rounding.
const negligible = 1e-12

// infer fills in what follows from the variance of a value made from n items.
func (t *Table) infer(e Estimate, variance float64, n int) Estimate {
	e.SE, e.Low, e.High, e.P = math.NaN(), math.NaN(), math.NaN(), math.NaN()
	if t.shared < 2 {
		return e
	}
	if e.SE = math.Sqrt(variance); e.SE < negligible {
		e.SE, e.Low, e.High = 0, e.Value, e.Value
		return e
	}
	df, ratio := float64(n-1), e.Value/e.SE
	margin := e.SE * math.Sqrt(df/mathext.InvRegIncBeta(df/2, 0.5, 0.05)-df)
	e.Low, e.High = e.Value-margin, min(e.Value+margin, 1)
	e.P = mathext.RegIncBeta(df/2, 0.5, df/(df+ratio*ratio))
	return e
}

// meanVariance returns the variance of a mean of n terms, from their sum of squared deviations.
func (t *Table) meanVariance(squares float64, n int) float64 {
	if t.origin == fromCrossTable {
		return squares / float64(n) / float64(n)
	}
	return squares / float64(n) / float64(n-1)
}

// defined returns the reason, if there is one, why the table has no coefficients.
func (t *Table) defined() error {
	switch {
	case len(t.cells) == 0:
		return Undefined("there are no ratings")
	case len(t.annotators) == 1:
		return Undefined(fmt.Sprintf("there is only one annotator, %q", t.annotators[0]))
	case t.shared == 0:
		return Undefined("0 items are shared: no item has two ratings")
	}
	only := int32(-1)
	for i := range t.items {
		if row := t.row(i); len(row) > 1 {
			for _, c := range row {
				if only >= 0 && c.label != only {
					return nil
				}
				only = c.label
			}
		}
	}
	return Undefined(fmt.Sprintf("there is only one category, %q, on the shared items, so chance alone gives full agreement", t.labels[only]))
}
