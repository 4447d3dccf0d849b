package heads

import (
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/segment"
)

// RoleLabels names the roles of a sentence, by number.
var RoleLabels = []string{"none", "evidence", "claim"}

// roleHead labels whole sentences. It alone sees the headings they stand under,
// since the component corpora have none.
type roleHead struct {
	section *nn.Tensor
	lstm    *nn.RNN
	label   *nn.Linear
}

func newRoleHead(b nn.Builder, width int) *roleHead {
	return &roleHead{
		section: b.In("section").Table(segment.Kinds, featureSize),
		lstm:    b.In("lstm").BiLSTM(width+3*featureSize+2*contextState, roleState),
		label:   b.In("label").Linear(2*roleState, len(RoleLabels)),
	}
}

// logits returns the score of each role for each sentence (S,roles).
func (h *roleHead) logits(p *pass) *nn.Tensor {
	kinds := make([]int, len(p.Sentences))
	for i, s := range p.Sentences {
		kinds[i] = int(s.Kind)
	}
	x := p.Concat(p.sentences, p.context, p.Gather(h.section, kinds))
	return h.label.Apply(p.Tape, p.drop(h.lstm.Apply(p.Tape, p.drop(x), []int{len(kinds)})))
}
