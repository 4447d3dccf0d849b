package agreement

import (
	"fmt"
	"slices"
)

// Fleiss returns Fleiss' kappa, which for two annotators is Scott's pi. An item
// with one rating counts towards chance agreement, but not observed agreement.
func (t *Table) Fleiss() (Estimate, error) {
	return t.kappa(func() chance { return t.meanWeight(t.prevalence()) })
}

// FleissFor returns Fleiss' kappa for one label against all others combined.
func (t *Table) FleissFor(label string) (Estimate, error) {
	if err := t.defined(); err != nil {
		return Estimate{}, err
	}
	k := int32(slices.Index(t.labels, label))
	binary, used := *t, false
	binary.labels, binary.cells = []string{"other", label}, make([]cell, len(t.cells))
	for i := range t.items {
		for j, c := range t.row(i) {
			if c.label == k {
				binary.cells[t.starts[i]+j].label, used = 1, used || len(t.row(i)) > 1
			}
		}
	}
	if !used {
		return Estimate{}, Undefined(fmt.Sprintf("no shared item has the label %q", label))
	}
	return binary.Fleiss()
}

// AC1 returns Gwet's AC1, which does not fall when one label is far more common
// than the others.
func (t *Table) AC1() (Estimate, error) {
	return t.kappa(func() chance {
		weights := t.prevalence()
		for k, share := range weights {
			weights[k] = (1 - share) / float64(len(weights)-1)
		}
		return t.meanWeight(weights)
	})
}

// BrennanPrediger returns the coefficient for which chance picks every label
// equally often.
func (t *Table) BrennanPrediger() (Estimate, error) {
	return t.kappa(func() chance { return func(int) float64 { return 1 / float64(len(t.labels)) } })
}

// Conger returns Conger's kappa, which extends Cohen's to any number of
// annotators: chance follows each one's own use of the labels.
func (t *Table) Conger() (Estimate, error) {
	if t.origin == fromCounts {
		return Estimate{}, errAnonymous
	}
	return t.kappa(t.congerChance)
}

// Cohen returns Cohen's kappa for two annotators, over the items that both
// rated, with the large-sample variance of Fleiss, Cohen and Everitt.
// [Table.Pairs] has its value for each pair among more annotators.
func (t *Table) Cohen() (Estimate, error) {
	switch err := t.defined(); {
	case err != nil:
		return Estimate{}, err
	case t.origin == fromCounts:
		return Estimate{}, errAnonymous
	case len(t.annotators) > 2:
		return Estimate{}, Undefined(fmt.Sprintf("Cohen's kappa is for two annotators, and there are %d: use Conger's", len(t.annotators)))
	}
	both := &Table{origin: fromCrossTable, annotators: t.annotators, labels: t.labels, starts: []int{0}, shared: t.shared}
	for i, item := range t.items {
		if row := t.row(i); len(row) == 2 {
			both.cells = append(both.cells, row...)
			both.items, both.starts = append(both.items, item), append(both.starts, len(both.cells))
		}
	}
	return both.Conger()
}

// chance gives an item's term of chance agreement, which is the mean of them all.
type chance func(item int) float64

// kappa returns (observed - chance) / (1 - chance), with Gwet's linearised variance.
func (t *Table) kappa(model func() chance) (Estimate, error) {
	if err := t.defined(); err != nil {
		return Estimate{}, err
	}
	n, shared := len(t.items), float64(t.shared)
	term, agreed, expected := model(), t.agreements(), make([]float64, n)
	var e Estimate
	for i := range n {
		expected[i] = term(i)
		e.Observed += agreed[i]
		e.Chance += expected[i]
	}
	e.Observed, e.Chance = e.Observed/shared, e.Chance/float64(n)
	e.Value = (e.Observed - e.Chance) / (1 - e.Chance)

	squares := 0.0
	for i := range n {
		own := -2 * (1 - e.Value) * (expected[i] - e.Chance)
		if len(t.row(i)) > 1 {
			own += float64(n) / shared * (agreed[i] - e.Chance)
		}
		deviation := own/(1-e.Chance) - e.Value
		squares += deviation * deviation
	}
	return t.infer(e, t.meanVariance(squares, n), n), nil
}

// agreements returns, for each item, the share of its pairs of ratings that
// agree, or 0 if it has no pair.
func (t *Table) agreements() []float64 {
	shares, seen := make([]float64, len(t.items)), make([]int, len(t.labels))
	for i := range shares {
		row, pairs := t.row(i), 0
		for _, c := range row {
			pairs += seen[c.label]
			seen[c.label]++
		}
		for _, c := range row {
			seen[c.label] = 0
		}
		if r := float64(len(row)); r > 1 {
			shares[i] = 2 * float64(pairs) / (r * (r - 1))
		}
	}
	return shares
}

// prevalence returns each label's share of an item's ratings, averaged over items.
func (t *Table) prevalence() []float64 {
	shares := make([]float64, len(t.labels))
	for i := range t.items {
		row := t.row(i)
		for _, c := range row {
			shares[c.label] += 1 / float64(len(row))
		}
	}
	for k := range shares {
		shares[k] /= float64(len(t.items))
	}
	return shares
}

// meanWeight makes an item's term the mean weight of the labels that it was given.
func (t *Table) meanWeight(weights []float64) chance {
	return func(item int) float64 {
		row, sum := t.row(item), 0.0
		for _, c := range row {
			sum += weights[c.label]
		}
		return sum / float64(len(row))
	}
}

// congerChance is Gwet's term, rearranged so that its cost follows the ratings
// given and not items times annotators.
func (t *Table) congerChance() chance {
	q, annotators := len(t.labels), len(t.annotators)
	rated, shares := make([]float64, annotators), make([]float64, annotators*q) // shares is (annotator, label)
	for _, c := range t.cells {
		rated[c.annotator]++
		shares[int(c.annotator)*q+int(c.label)]++
	}
	sums := make([]float64, q)
	for i := range shares {
		shares[i] /= rated[i/q]
		sums[i%q] += shares[i]
	}
	withOthers, total := make([]float64, annotators), 0.0 // each one's chance agreement, summed over the others
	for i, share := range shares {
		withOthers[i/q] += share * (sums[i%q] - share)
		total += share * (sums[i%q] - share)
	}
	return func(item int) float64 {
		sum := total
		for _, c := range t.row(item) {
			others := sums[c.label] - shares[int(c.annotator)*q+int(c.label)]
			sum += float64(len(t.items)) / rated[c.annotator] * (others - withOthers[c.annotator])
		}
		return sum / (float64(annotators) * float64(annotators-1))
	}
}
