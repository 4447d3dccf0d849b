package heads

import (
	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
)

// Reading is a passage that all members have read, and answers for their mean.
// Each method needs its head, and takes a bias: a number for each label that is
// added to its logarithmic score before the best is chosen, or nil.
type Reading struct {
	members []*Member
	passes  []*pass
}

// Read starts inference on a passage with hidden states (P,width). The reading
// lasts until the tape is reset.
func (n *Network) Read(t *nn.Tape, p *passage.Passage, hidden *nn.Tensor) Reading {
	r := Reading{members: n.Members}
	for _, m := range n.Members {
		r.passes = append(r.passes, m.context.read(t, p, hidden, 0))
	}
	return r
}

// Choice is a label and its probability.
type Choice struct {
	Label int
	Score float64
}

// mean returns the members' mean scores, plus the bias.
func (r Reading) mean(bias []float32, scores func(*Member, *pass) *nn.Tensor) *nn.Tensor {
	var mean *nn.Tensor
	for i, m := range r.members {
		r.passes[i].Scratch(func() {
			x := scores(m, r.passes[i])
			if mean == nil {
				mean = &nn.Tensor{Rows: x.Rows, Cols: x.Cols, Data: make([]float32, len(x.Data))}
			}
			kernel.Axpy(mean.Data, 1/float32(len(r.members)), x.Data)
		})
	}
	for i := range mean.Rows {
		kernel.Axpy(mean.Row(i)[:len(bias)], 1, bias)
	}
	return mean
}

func choose(logits *nn.Tensor) []Choice {
	choices := make([]Choice, logits.Rows)
	for i := range choices {
		kernel.Softmax(logits.Row(i), 1)
		for label, p := range logits.Row(i) {
			if float64(p) > choices[i].Score {
				choices[i] = Choice{label, float64(p)}
			}
		}
	}
	return choices
}

// Spans returns the components, in the order of the text.
func (r Reading) Spans(bias []float32) []Span {
	var crfs []*nn.CRF
	emissions := r.mean(bias, func(m *Member, p *pass) *nn.Tensor {
		crfs = append(crfs, m.components.crf)
		return m.components.emissions(p)
	})
	var spans []Span
	chain := nn.MeanChain(crfs...)
	for _, s := range r.passes[0].Sentences {
		found := decodeSpans(chain, emissions.Data[s.Words.From*emissions.Cols:s.Words.To*emissions.Cols], s.Words.From)
		spans = append(spans, joinFragments(found)...)
	}
	return spans
}

// Links returns the links between spans, which are in the order of the text.
func (r Reading) Links(spans []Span, bias []float32) []Link {
	if len(spans) < 2 {
		return nil
	}
	first := r.passes[0]
	f := newPairs(first.Tape, first.Passage, first.hidden, spans)
	return decodeLinks(spans, f, r.mean(bias, func(m *Member, p *pass) *nn.Tensor { return m.relations.logits(p, f) }))
}

// Roles returns the role of each sentence.
func (r Reading) Roles(bias []float32) []Choice {
	return choose(r.mean(bias, func(m *Member, p *pass) *nn.Tensor { return m.roles.logits(p) }))
}
