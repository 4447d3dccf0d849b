package score

import (
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/segment"
)

// The labels of a word, as indexes of a [Confusion].
const (
	Outside = iota
	BeginClaim
	InsideClaim
	BeginEvidence
	InsideEvidence
)

// WordLabels names the classes of [ComponentCounts.Words].
var WordLabels = []string{"O", "B-Claim", "I-Claim", "B-Evidence", "I-Evidence"}

// ComponentCounts is the record of the component spans in some texts.
type ComponentCounts struct {
	Words  Confusion
	Pieces Confusion // as Words, over word pieces; empty if none were given
	Spans  Count     // as [Match] pairs them
	Exact  Count     // matches with exactly the same words
}

// ComponentScores are the figures for component spans.
type ComponentScores struct {
	TokenMacro, TokenMicro float64 // F1 over the five word labels
	ClaimF1, EvidenceF1    float64 // micro F1 over one type's B and I labels
	SpanF1, ExactF1        float64
}

// Components scores the predicted spans of all texts together.
func Components(gold, pred []argument.Document) ComponentScores {
	var total ComponentCounts
	eachPair(gold, pred, func(gold, pred *argument.Document) {
		counts := CountComponents(gold, pred, nil)
		total.Add(&counts)
	})
	return total.Scores()
}

// CountComponents compares the spans of one text. pieces, which may be nil, are
// the text's word pieces in bytes; each takes the label of the word it starts in.
func CountComponents(gold, pred *argument.Document, pieces []segment.Span) ComponentCounts {
	return CountTags(gold, pred, nil, pieces)
}

// CountTags is [CountComponents] for a tagger whose labels need not make valid
// spans. got, unless it is nil, has its label for each word of the text.
func CountTags(gold, pred *argument.Document, got []uint8, pieces []segment.Span) ComponentCounts {
	a := align(gold, pred)
	want := wordLabels(len(a.words), gold.Components, a.gold)
	if got == nil {
		got = wordLabels(len(a.words), pred.Components, a.pred)
	}
	var c ComponentCounts
	for w := range a.words {
		c.Words[want[w]][got[w]]++
	}
	for _, piece := range pieces {
		if w := a.wordAt(piece.Start); w < len(a.words) {
			c.Pieces[want[w]][got[w]]++
		}
	}
	c.Spans = Count{Predicted: len(a.pred), Gold: len(a.gold)}
	c.Exact = c.Spans
	for p, g := range a.match {
		if g >= 0 {
			c.Spans.Right++
			if a.pred[p] == a.gold[g] {
				c.Exact.Right++
			}
		}
	}
	return c
}

// wordLabels gives each word its label. Of overlapping components, the first listed wins.
func wordLabels(words int, components []argument.Component, ranges []wordRange) []uint8 {
	labels := make([]uint8, words)
	for i, r := range slices.Backward(ranges) {
		begin, inside := uint8(BeginEvidence), uint8(InsideEvidence)
		if components[i].Type == argument.Claim {
			begin, inside = BeginClaim, InsideClaim
		}
		for w := r.first; w < r.end; w++ {
			labels[w] = inside
		}
		if r.first < r.end {
			labels[r.first] = begin
		}
	}
	return labels
}

// Add adds o to c.
func (c *ComponentCounts) Add(o *ComponentCounts) {
	c.Words.Add(&o.Words)
	c.Pieces.Add(&o.Pieces)
	c.Spans, c.Exact = c.Spans.Plus(o.Spans), c.Exact.Plus(o.Exact)
}

// Scores returns the figures over words.
func (c *ComponentCounts) Scores() ComponentScores { return c.scores(&c.Words) }

// PaperScores returns the figures as the scorer of Mayer et al. (2020) has them:
// over word pieces, with padding as a sixth class of the macro average. Padding
// is taken to be always right.
func (c *ComponentCounts) PaperScores() ComponentScores {
	padding := Count{Right: 1, Predicted: 1, Gold: 1}
	return c.scores(&c.Pieces, padding)
}

func (c *ComponentCounts) scores(m *Confusion, extra ...Count) ComponentScores {
	var labels [maxClasses]Count
	var pooled Count
	for label := range labels {
		labels[label] = m.Class(label)
		pooled = pooled.Plus(labels[label])
	}
	return ComponentScores{
		TokenMacro: macro(append(labels[:], extra...)...),
		TokenMicro: pooled.F1(),
		ClaimF1:    labels[BeginClaim].Plus(labels[InsideClaim]).F1(),
		EvidenceF1: labels[BeginEvidence].Plus(labels[InsideEvidence]).F1(),
		SpanF1:     c.Spans.F1(),
		ExactF1:    c.Exact.F1(),
	}
}
