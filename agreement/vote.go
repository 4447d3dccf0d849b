package agreement

import (
	"math"
	"slices"
)

// Decision is the label chosen for an item.
type Decision struct {
	Item string
	// Label is empty if there is a tie.
	Label string
	// Tied lists, in sorted order, the labels that share first place. It is nil
	// if there is no tie.
	Tied []string
	// Share is the leading label's share of the votes or, from MACE, its probability.
	Share float64
	// Entropy is that of the shares of all labels, in bits: 0 when there is no doubt.
	Entropy float64
}

// Vote gives each item its most frequent label. Items are in order of first appearance.
func (t *Table) Vote() []Decision {
	decisions, votes := make([]Decision, len(t.items)), make([]float64, len(t.labels))
	for i := range decisions {
		clear(votes)
		for _, c := range t.row(i) {
			votes[c.label]++
		}
		decisions[i] = t.decide(i, votes)
	}
	return decisions
}

// decide chooses by the weights of the labels, which need not add up to 1.
func (t *Table) decide(item int, weights []float64) Decision {
	const tolerance = 1e-9 // of weights that differ only by rounding
	best, total := slices.Max(weights), 0.0
	for _, w := range weights {
		total += w
	}
	d := Decision{Item: t.items[item], Share: best / total}
	for k, w := range weights {
		if w > 0 && w < total {
			d.Entropy -= w / total * math.Log2(w/total)
		}
		switch {
		case w < best*(1-tolerance):
		case d.Tied != nil:
			d.Tied = append(d.Tied, t.labels[k])
		case d.Label != "":
			d.Label, d.Tied = "", []string{d.Label, t.labels[k]}
		default:
			d.Label = t.labels[k]
		}
	}
	slices.Sort(d.Tied)
	return d
}
