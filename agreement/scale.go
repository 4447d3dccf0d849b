package agreement

import "math"

// Scale names ranges of a coefficient. Its bands run from the highest down.
type Scale struct {
	Name  string
	Bands []Band
}

// Band is the range of values from Low up to the next band, or up to 1.
type Band struct {
	Name string
	Low  float64
}

// Scales returns the scales of Landis and Koch, Altman, Fleiss, Cicchetti and
// Sparrow, and Regier, in that order. The last band of each reaches down to -1.
func Scales() []Scale {
	return []Scale{
		{"Landis-Koch", []Band{{"Almost perfect", 0.8}, {"Substantial", 0.6}, {"Moderate", 0.4}, {"Fair", 0.2}, {"Slight", 0}, {"Poor", -1}}},
		{"Altman", []Band{{"Very good", 0.8}, {"Good", 0.6}, {"Moderate", 0.4}, {"Fair", 0.2}, {"Poor", -1}}},
		{"Fleiss", []Band{{"Excellent", 0.75}, {"Intermediate to good", 0.4}, {"Poor", -1}}},
		{"Cicchetti-Sparrow", []Band{{"Excellent", 0.75}, {"Good", 0.6}, {"Fair", 0.4}, {"Poor", -1}}},
		{"Regier", []Band{{"Excellent", 0.8}, {"Very good", 0.6}, {"Good", 0.4}, {"Questionable", 0.2}, {"Unacceptable", -1}}},
	}
}

// certainty is the cumulative probability at which Gwet accepts a band.
const certainty = 0.95

// Reading places an estimate on a [Scale] by Gwet's cumulative probabilities.
type Reading struct {
	// Band names the highest band that the true value reaches with a
	// probability of at least 95%.
	Band string
	// Cumulative has, for each band, the probability that the true value is in
	// that band or a higher one.
	Cumulative []float64
}

// Read takes the true value to be normal around e.Value with deviation e.SE,
// and cut off at -1 and 1. It is [Undefined] for an estimate with no SE.
func (s Scale) Read(e Estimate) (Reading, error) {
	if !(e.SE >= 0) || math.IsNaN(e.Value) {
		return Reading{}, Undefined("the coefficient has no standard error")
	}
	above := func(bound float64) float64 { return math.Erfc((bound-e.Value)/e.SE/math.Sqrt2) / 2 }
	r := Reading{Cumulative: make([]float64, len(s.Bands))}
	for i, band := range s.Bands {
		if inside := above(-1) - above(1); e.SE > 0 && inside > 0 {
			r.Cumulative[i] = (above(band.Low) - above(1)) / inside
		} else if max(e.Value, -1) >= band.Low {
			r.Cumulative[i] = 1
		}
		if r.Band == "" && r.Cumulative[i] >= certainty {
			r.Band = band.Name
		}
	}
	return r, nil
}
