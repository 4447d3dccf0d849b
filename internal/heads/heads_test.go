package heads

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/nn/nntest"
	"github.com/argmine/argmine/internal/passage"
	"github.com/argmine/argmine/internal/segment"
)

// passageOf gives each word one piece, and ends a sentence at each full stop.
func passageOf(text string) *passage.Passage {
	p := &passage.Passage{Text: text}
	var s passage.Sentence
	for _, w := range segment.Words(text) {
		if len(p.IDs) == s.Pieces.From {
			p.IDs = append(p.IDs, 0)
		}
		p.Words, p.IDs = append(p.Words, passage.Word{Span: w, Piece: len(p.IDs)}), append(p.IDs, 0)
		if text[w.Start:w.End] == "." {
			p.IDs = append(p.IDs, 0)
			s.Pieces.To, s.Words.To = len(p.IDs), len(p.Words)
			p.Sentences = append(p.Sentences, s)
			s.Pieces.From, s.Words.From = s.Pieces.To, s.Words.To
		}
	}
	return p
}

func span(from, to int, t Type) Span { return Span{Words: nn.Range{From: from, To: to}, Type: t} }

func TestGradientOfAllHeads(t *testing.T) {
	e := Example{
		Passage: passageOf("Pain fell. But sleep did not. It works."),
		Spans:   []Span{span(0, 3, Evidence), span(4, 8, Evidence), span(8, 11, Claim)},
		Links:   []Link{{Source: 0, Target: 2, Label: 1}, {Source: 1, Target: 0, Label: 2}},
		Roles:   []int{1, Unlabelled, 2},
		Weight:  1,
	}
	b := nn.Random(1)
	member := New(b, 6, 1, Tasks{true, true, true}).Members[0]
	hidden := nn.Random(2).Table(len(e.IDs), 6)
	params, _ := b.Params()
	objective := Objective{Dropout: 0.1, Links: 1, LinkClasses: [3]float32{1, 2, 6}, Roles: 2, RoleClasses: [3]float32{1, 2, 2}}
	nntest.Check(t, params, func(tape *nn.Tape) float64 { return member.Loss(tape, hidden, e, objective) })
}

func TestOnlyValidBIOIsDecoded(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	chain := nn.MeanChain(nn.Random(1).CRF(len(WordLabels), validBIO))
	for range 500 {
		emissions := make([]float32, (1+rng.IntN(12))*len(WordLabels))
		for i := range emissions {
			emissions[i] = float32(100 * rng.NormFloat64())
		}
		previous := "O"
		for _, label := range chain.Decode(emissions) {
			name := WordLabels[label]
			if strings.HasPrefix(name, "I-") && name[1:] != previous[1:] {
				t.Fatalf("%s follows %s", name, previous)
			}
			previous = name
		}
	}
}

func TestSpansFollowTheLabels(t *testing.T) {
	var emissions []float32
	for _, label := range []int{0, 3, 4, 3, 1, 2, 0} {
		row := make([]float32, len(WordLabels))
		row[label] = 100
		emissions = append(emissions, row...)
	}
	got := decodeSpans(nn.MeanChain(nn.Random(1).CRF(len(WordLabels), validBIO)), emissions, 10)
	want := []Span{span(11, 13, Evidence), span(13, 14, Evidence), span(14, 16, Claim)}
	if !slices.EqualFunc(got, want, func(a, b Span) bool { return a.Words == b.Words && a.Type == b.Type && a.Score > 0.999 }) {
		t.Errorf("got %v, want %v with scores of one", got, want)
	}
}

func TestFragmentsJoinANeighbourOrGo(t *testing.T) {
	got := joinFragments([]Span{
		span(0, 1, Claim), span(2, 6, Evidence), span(6, 7, Claim), span(7, 12, Evidence), span(12, 13, Claim),
	})
	if want := []Span{span(2, 6, Evidence), span(6, 13, Evidence)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLinksKeepToTheScheme(t *testing.T) {
	spans := []Span{{Type: Evidence}, {Type: Claim}, {Type: Claim}, {Type: Claim}}
	f, logits := new(pairs), &nn.Tensor{Cols: 3}
	add := func(source, target int, support, attack float32) {
		f.sources, f.targets = append(f.sources, source), append(f.targets, target)
		logits.Data, logits.Rows = append(logits.Data, 0, support, attack), logits.Rows+1
	}
	add(0, 1, 2, 0)
	add(0, 2, 1.9, 0) // as good as the first
	add(0, 3, 1, 0)   // clearly worse
	add(1, 0, 9, 0)   // from a claim to evidence
	add(1, 2, 1, 0)   // weaker than its opposite
	add(2, 1, 0, 2)
	add(3, 1, -1, -1)
	var got [][3]int
	for _, l := range decodeLinks(spans, f, logits) {
		got = append(got, [3]int{l.Source, l.Target, l.Label})
	}
	if want := [][3]int{{0, 1, 1}, {0, 2, 1}, {2, 1, 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnAbbreviationOverlapsItsLongForm(t *testing.T) {
	p := passageOf("We rated quality of life (QOL). QOL rose. Weight (BMI) fell. Quality of life is better.")
	spans := []Span{{Words: p.Sentences[1].Words}, {Words: p.Sentences[2].Words}, {Words: p.Sentences[3].Words}}
	c := newComparer(new(nn.Tape), p, nn.Random(1).Table(len(p.IDs), 4), spans, make([]nn.Range, 3))
	if same, other := c.compare(0, 2)[0], c.compare(1, 2)[0]; same <= 0 || other != 0 {
		t.Errorf("overlaps are %g and %g, want above zero and zero", same, other)
	}
}
