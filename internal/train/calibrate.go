package train

import (
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/score"
)

// minOutcomes is the fewest development predictions that a head is calibrated on.
const minOutcomes = 30

// calibrate fits Platt scaling by maximum likelihood, with a weak pull towards
// no change that keeps the fit finite when every prediction was right.
func calibrate(outcomes []score.Outcome) (c model.Calibration, ok bool) {
	const pull = 1
	// The curvature is bounded once and for all (Böhning and Lindsay, 1988), so
	// every step improves the fit, which Newton's own steps need not.
	var fitted []score.Outcome
	xx, x1, ones := float64(pull), 0.0, float64(pull)
	for _, o := range outcomes {
		if o.Score > 0 {
			x := model.LogOdds(o.Score)
			fitted, xx, x1, ones = append(fitted, o), xx+x*x/4, x1+x/4, ones+0.25
		}
	}
	if len(fitted) < minOutcomes {
		return c, false
	}
	c.Slope = 1
	for range 500 {
		bySlope, byIntercept := pull*(c.Slope-1), pull*c.Intercept
		for _, o := range fitted {
			miss := c.Apply(o.Score)
			if o.Right {
				miss--
			}
			bySlope, byIntercept = bySlope+miss*model.LogOdds(o.Score), byIntercept+miss
		}
		determinant := xx*ones - x1*x1
		c.Slope -= (ones*bySlope - x1*byIntercept) / determinant
		c.Intercept -= (xx*byIntercept - x1*bySlope) / determinant
	}
	return c, c.Slope > 0
}
