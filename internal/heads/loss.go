package heads

import (
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
)

// Unlabelled is the role of a sentence that teaches nothing.
const Unlabelled = -1

// Example is a passage with the labels that its corpus has. A nil slice means
// that a task is not labelled, and an empty one that the answer is "nothing".
type Example struct {
	*passage.Passage
	Spans  []Span // in the order of the text
	Links  []Link
	Roles  []int // in RoleLabels, for each sentence
	Weight float32
}

// Objective weighs the parts of the loss. The component loss has weight one.
type Objective struct {
	Dropout     float32
	Links       float32
	LinkClasses [3]float32
	Roles       float32
	RoleClasses [3]float32
}

// Loss returns the member's loss on an example with hidden states (P,width), and
// seeds its gradient.
func (m *Member) Loss(t *nn.Tape, hidden *nn.Tensor, e Example, o Objective) float64 {
	var loss float64
	p := m.context.read(t, e.Passage, hidden, o.Dropout)
	if m.components != nil && e.Spans != nil {
		loss += m.components.loss(p, e.Spans, e.Weight)
	}
	if m.relations != nil && e.Links != nil && len(e.Spans) > 1 {
		loss += m.relations.loss(p, e.Spans, e.Links, o.LinkClasses, e.Weight*o.Links)
	}
	if m.roles != nil && e.Roles != nil {
		loss += weightedLoss(p, m.roles.logits(p), e.Roles, o.RoleClasses, e.Weight*o.Roles)
	}
	return loss
}

// minLossCases keeps the few cases of a short text from each counting for more
// than those of an ordinary one.
const minLossCases = 12

// weightedLoss returns weight times the class-weighted mean cross-entropy.
func weightedLoss(p *pass, logits *nn.Tensor, labels []int, classWeights [3]float32, weight float32) float64 {
	var total float32
	for _, label := range labels {
		if label != Unlabelled {
			total += classWeights[label]
		}
	}
	targets := p.Zeros(logits.Rows, logits.Cols)
	for i, label := range labels {
		if label != Unlabelled {
			targets.Row(i)[label] = weight * classWeights[label] / max(total, minLossCases)
		}
	}
	return p.CrossEntropy(logits, targets)
}
