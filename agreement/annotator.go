package agreement

import (
	"iter"
	"math"
	"slices"
)

// Pair is the agreement of two annotators on the items that both rated.
type Pair struct {
	A, B  string
	Items int
	// Fleiss and Cohen are the two kappas. They are NaN if the pair used only one label.
	Fleiss, Cohen float64
}

// Pairs yields every two annotators who share an item, once.
func (t *Table) Pairs() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		t.eachPair(func(_, _ int32, p Pair) bool { return yield(p) })
	}
}

// Annotator is one annotator's agreement with the others.
type Annotator struct {
	Name    string
	Ratings int
	// Partners counts the pairs with this annotator that have a kappa.
	Partners int
	// Kappa is the mean of those pairs' Fleiss' kappas, or NaN if there are none.
	// Toledo et al. (2019) discard annotators below 0.35.
	Kappa float64
}

// Annotators returns the annotators in order of first appearance.
func (t *Table) Annotators() []Annotator {
	if t.origin == fromCounts {
		return nil
	}
	all := make([]Annotator, len(t.annotators))
	for _, c := range t.cells {
		all[c.annotator].Ratings++
	}
	t.eachPair(func(a, b int32, p Pair) bool {
		if !math.IsNaN(p.Fleiss) {
			for _, g := range []int32{a, b} {
				all[g].Partners++
				all[g].Kappa += p.Fleiss
			}
		}
		return true
	})
	for g := range all {
		all[g].Name = t.annotators[g]
		all[g].Kappa /= float64(all[g].Partners)
	}
	return all
}

// eachPair tallies one annotator at a time against all later ones, so that
// memory does not grow with the number of pairs.
func (t *Table) eachPair(visit func(a, b int32, p Pair) bool) {
	if t.origin == fromCounts {
		return
	}
	// work lists each annotator's ratings, as the cells from that one to the end of its item.
	work, item := make([]struct{ from, end int }, len(t.cells)), 0
	starts := bucket(len(t.annotators), len(t.cells), func(i int) int32 { return t.cells[i].annotator }, func(to, from int) {
		if from == t.starts[item+1] {
			item++
		}
		work[to].from, work[to].end = from, t.starts[item+1]
	})

	q := len(t.labels)
	width := 2 + 2*q // a partner's tally: items, agreements, then the uses of each label by a and by the partner
	tallies := make([]int32, width*len(t.annotators))
	var partners []int32
	for a := range int32(len(t.annotators)) {
		partners = partners[:0]
		for _, rest := range work[starts[a]:starts[a+1]] {
			own := t.cells[rest.from]
			for _, c := range t.cells[rest.from+1 : rest.end] {
				tally := tallies[int(c.annotator)*width:]
				if tally[0]++; tally[0] == 1 {
					partners = append(partners, c.annotator)
				}
				var agreed int32 // added either way, because a branch here cannot be predicted
				if c.label == own.label {
					agreed = 1
				}
				tally[1] += agreed
				tally[2+own.label]++
				tally[2+q+int(c.label)]++
			}
		}
		slices.Sort(partners)
		for _, b := range partners {
			tally := tallies[int(b)*width:][:width]
			p := Pair{A: t.annotators[a], B: t.annotators[b], Items: int(tally[0])}
			p.Fleiss, p.Cohen = pairKappas(float64(tally[0]), float64(tally[1]), tally[2:2+q], tally[2+q:])
			if clear(tally); !visit(a, b, p) {
				return
			}
		}
	}
}

// pairKappas gives 0/0 for a pair that used one label.
func pairKappas(items, agreed float64, first, second []int32) (fleiss, cohen float64) {
	var pooled, separate float64
	for k := range first {
		a, b := float64(first[k])/items, float64(second[k])/items
		pooled += (a + b) * (a + b) / 4
		separate += a * b
	}
	observed := agreed / items
	return (observed - pooled) / (1 - pooled), (observed - separate) / (1 - separate)
}
