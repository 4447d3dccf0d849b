package agreement

// Krippendorff returns Krippendorff's alpha for nominal labels. Items with one
// rating play no part in it.
func (t *Table) Krippendorff() (Estimate, error) {
	if err := t.defined(); err != nil {
		return Estimate{}, err
	}
	agreed, shares := t.agreements(), make([]float64, len(t.labels))
	var ratings, paired float64 // paired is observed agreement before the small-sample correction
	for i := range t.items {
		if row := t.row(i); len(row) > 1 {
			ratings += float64(len(row))
			paired += float64(len(row)) * agreed[i]
			for _, c := range row {
				shares[c.label]++
			}
		}
	}
	paired /= ratings
	corrected := func(observed float64) float64 { return observed + (1-observed)/ratings }
	e := Estimate{Observed: corrected(paired)}
	for k := range shares {
		shares[k] /= ratings
		e.Chance += shares[k] * shares[k]
	}
	e.Value = (e.Observed - e.Chance) / (1 - e.Chance)

	// irrCAC linearises alpha in another way for a table of counts. The two
	// differ by a percent or two, and each is kept so that its results reproduce.
	centre, pull, scale := (paired-e.Chance)/(1-e.Chance), 2.0, 1.0
	if t.origin == fromCounts {
		pull, scale, centre = 1, 1-1/ratings, e.Value
	}
	expected, meanSize, squares := t.meanWeight(shares), ratings/float64(t.shared), 0.0
	for i := range t.items {
		if size := float64(len(t.row(i))); size > 1 {
			deviation := size / meanSize * (scale*(agreed[i]-paired) - pull*(1-centre)*(expected(i)-e.Chance)) / (1 - e.Chance)
			squares += deviation * deviation
		}
	}
	return t.infer(e, t.meanVariance(squares, t.shared), t.shared), nil
}
