package score

import (
	"cmp"
	"slices"
	"sort"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// wordRange is the words [first, end) that a component touches.
type wordRange struct{ first, end int }

// alignment is the gold and predicted components of one text, in words.
type alignment struct {
	words      []segment.Span
	gold, pred []wordRange
	match      []int // for each predicted component, the gold one that it matches, or -1
}

// Match pairs predicted components with gold ones, one to one and closest
// first. A pair has the same type, and its shared words are at least 75% of the
// longer span. The result has, for each predicted component, the index of its
// gold component or -1.
func Match(gold, pred *argument.Document) []int { return align(gold, pred).match }

func align(gold, pred *argument.Document) alignment {
	a := alignment{words: segment.Words(gold.Text), match: slices.Repeat([]int{-1}, len(pred.Components))}
	index := textpos.New(gold.Text)
	a.gold, a.pred = a.ranges(gold.Components, index), a.ranges(pred.Components, index)

	type pair struct {
		gold, pred int
		share      float64
	}
	var pairs []pair
	for i, g := range a.gold {
		for j, p := range a.pred {
			shared, longer := min(g.end, p.end)-max(g.first, p.first), max(g.end-g.first, p.end-p.first)
			if 4*shared >= 3*longer && gold.Components[i].Type == pred.Components[j].Type {
				pairs = append(pairs, pair{i, j, percent(shared, longer)})
			}
		}
	}
	slices.SortStableFunc(pairs, func(x, y pair) int { return cmp.Compare(y.share, x.share) })
	taken := make([]bool, len(a.gold))
	for _, p := range pairs {
		if !taken[p.gold] && a.match[p.pred] < 0 {
			taken[p.gold], a.match[p.pred] = true, p.gold
		}
	}
	return a
}

func (a *alignment) ranges(components []argument.Component, index textpos.Index) []wordRange {
	ranges := make([]wordRange, len(components))
	for i, c := range components {
		start, end := index.Byte(c.Start), index.Byte(c.End)
		first := a.wordAt(start)
		ranges[i] = wordRange{first, first}
		if start < end {
			ranges[i].end = sort.Search(len(a.words), func(w int) bool { return a.words[w].Start >= end })
		}
	}
	return ranges
}

// wordAt returns the first word that ends after a byte offset.
func (a *alignment) wordAt(offset int) int {
	return sort.Search(len(a.words), func(w int) bool { return a.words[w].End > offset })
}
