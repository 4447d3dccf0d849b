package heads

import (
	"maps"
	"slices"

	"github.com/argmine/argmine/internal/nn"
)

// LinkLabels names the classes of an ordered pair of components, by number.
var LinkLabels = []string{"none", "support", "attack"}

// Link is a relation between two spans, given by their index.
type Link struct {
	Source, Target int
	Label          int // in LinkLabels, and not "none"
	Score          float64
}

// relationHead classifies ordered pairs of pooled spans.
type relationHead struct {
	norm           *nn.LayerNorm
	kind           *nn.Tensor
	span           *nn.Linear
	lstm           *nn.RNN
	source, target *nn.Linear
	categories     [categoryCount]*nn.Tensor
	label          perceptron
}

func newRelationHead(b nn.Builder, width int) *relationHead {
	h := &relationHead{
		norm:   b.In("norm").LayerNorm(width, normEps),
		kind:   b.In("type").Table(types, featureSize),
		span:   b.In("span").Linear(2*width+2*contextState+featureSize, spanSize),
		lstm:   b.In("lstm").BiLSTM(spanSize, spanState),
		source: b.In("source").Linear(spanSize+2*spanState, pairSize),
		target: b.In("target").Linear(spanSize+2*spanState, pairSize),
		label:  newPerceptron(b.In("label"), 3*pairSize+categoryCount*featureSize+measureCount, pairSize, len(LinkLabels)),
	}
	for i, c := range categories {
		h.categories[i] = b.In(c.name).Table(c.values, featureSize)
	}
	return h
}

// logits returns the score of each class for each pair (pairs,classes).
func (h *relationHead) logits(p *pass, f *pairs) *nn.Tensor {
	t := p.Tape
	spans := p.Concat(
		h.norm.Apply(t, p.Mean(p.hidden, f.pieces)), h.norm.Apply(t, p.Mean(p.hidden, f.leads)),
		p.Gather(p.context, f.sentences), p.Gather(h.kind, f.types))
	spans = p.GELU(h.span.Apply(t, p.drop(spans)))
	spans = p.drop(p.Concat(spans, h.lstm.Apply(t, p.drop(spans), []int{spans.Rows})))
	source, target := p.Gather(h.source.Apply(t, spans), f.sources), p.Gather(h.target.Apply(t, spans), f.targets)
	parts := []*nn.Tensor{source, target, p.Multiply(source, target), f.measures}
	for i, table := range h.categories {
		parts = append(parts, p.Gather(table, f.categories[i]))
	}
	return h.label.apply(p, p.Concat(parts...))
}

func (h *relationHead) loss(p *pass, spans []Span, links []Link, classWeights [3]float32, weight float32) float64 {
	f := newPairs(p.Tape, p.Passage, p.hidden, spans)
	gold := map[[2]int]int{}
	for _, l := range links {
		gold[[2]int{l.Source, l.Target}] = l.Label
	}
	labels := make([]int, len(f.sources))
	for i := range labels {
		labels[i] = gold[[2]int{f.sources[i], f.targets[i]}]
	}
	// Most components have one link or none, so a source's targets also compete.
	logits := h.logits(p, f)
	return weightedLoss(p, logits, labels, classWeights, weight) +
		p.ChoiceLoss(logits, f.bySource, labels, weight/float32(max(len(spans), typicalSpans)))
}

const (
	// typicalSpans is the number of components in an ordinary abstract.
	typicalSpans = 7
	// maxRivalGap is how far, in log-odds, a link may trail its source's strongest.
	maxRivalGap = 0.3
)

// decodeLinks keeps the links that are likelier than none, unless their source has
// a clearly stronger one. A claim points only at a claim, and of two opposite
// links the stronger stays. It overwrites logits.
func decodeLinks(spans []Span, f *pairs, logits *nn.Tensor) []Link {
	strength, strongest := map[[2]int]float32{}, make([]float32, len(spans))
	for i, source := range f.sources {
		if target, row := f.targets[i], logits.Row(i); spans[source].Type != Claim || spans[target].Type == Claim {
			s := slices.Max(row) - row[0]
			strength[[2]int{source, target}], strongest[source] = s, max(strongest[source], s)
		}
	}
	maps.DeleteFunc(strength, func(pair [2]int, s float32) bool { return !(s > 0) || s < strongest[pair[0]]-maxRivalGap })
	var links []Link
	for i, c := range choose(logits) {
		source, target := f.sources[i], f.targets[i]
		s, opposite := strength[[2]int{source, target}], strength[[2]int{target, source}]
		if c.Label != 0 && s > 0 && (s > opposite || s == opposite && source < target) {
			links = append(links, Link{source, target, c.Label, c.Score})
		}
	}
	return links
}
