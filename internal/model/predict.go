package model

import (
	"context"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// Mine returns doc with its findings, merged as [Merge] does.
func (m *Model) Mine(ctx context.Context, doc argument.Document) (argument.Document, error) {
	layout := segment.Split(&doc)
	doc, err := m.predict(ctx, doc, layout)
	if err != nil {
		return doc, err
	}
	return merge(doc, layout), nil
}

// Predict returns doc with each head's own answer in place of any earlier
// findings. An absent head leaves its answer nil, or for roles empty.
func (m *Model) Predict(ctx context.Context, doc argument.Document) (argument.Document, error) {
	return m.predict(ctx, doc, segment.Split(&doc))
}

func (m *Model) predict(ctx context.Context, doc argument.Document, layout segment.Layout) (argument.Document, error) {
	index := textpos.New(doc.Text)
	components, relations, roles := m.config.Head(Components), m.config.Head(Relations), m.config.Head(Roles)
	doc = Blank(doc, layout, m.id, roles != nil)
	if components != nil {
		doc.Components = []argument.Component{}
		if relations != nil {
			doc.Relations = []argument.Relation{}
		}
	}
	err := m.read(ctx, doc.Text, layout, func(p *passage.Passage, r heads.Reading) {
		if roles != nil {
			setRoles(doc.Sentences, p, r.Roles(roles.Bias), roles)
		}
		if components == nil {
			return
		}
		spans := r.Spans(components.Bias)
		ids := make([]string, len(spans))
		for i, s := range spans {
			ids[i] = ComponentID(len(doc.Components))
			doc.Components = append(doc.Components, newComponent(ids[i], s, p, index, components))
		}
		if relations != nil {
			doc.Relations = appendRelations(doc.Relations, r, spans, ids, relations)
		}
	})
	return doc, err
}

// Blank returns doc with its layout, a model's id and no findings. With roles,
// every sentence has the role "none", which hidden ones keep.
func Blank(doc argument.Document, layout segment.Layout, id string, roles bool) argument.Document {
	doc.Model, doc.Sections, doc.Components, doc.Relations = id, layout.Sections, nil, nil
	if layout.Truncated {
		doc.Flags = slices.Clone(doc.Flags)
		doc.AddFlag(argument.FlagTruncated)
	}
	index := textpos.New(doc.Text)
	doc.Sentences = make([]argument.Sentence, len(layout.Sentences))
	for i, s := range layout.Sentences {
		doc.Sentences[i] = argument.Sentence{Start: index.Point(s.Start), End: index.Point(s.End)}
		if roles {
			doc.Sentences[i].Role, doc.Sentences[i].Score = argument.RoleNone, 1
		}
	}
	return doc
}

// Link returns the links between doc's own components, or nil if the model has no relation head.
func (m *Model) Link(ctx context.Context, doc argument.Document) ([]argument.Relation, error) {
	head := m.config.Head(Relations)
	if head == nil {
		return nil, nil
	}
	relations, index := []argument.Relation{}, textpos.New(doc.Text)
	err := m.read(ctx, doc.Text, segment.Split(&doc), func(p *passage.Passage, r heads.Reading) {
		spans, ids := heads.SpansOf(doc.Components, p, index)
		relations = appendRelations(relations, r, spans, ids, head)
	})
	return relations, err
}

var tapes = sync.Pool{New: func() any { return new(nn.Tape) }}

// read encodes each passage of a text and hands it to use.
func (m *Model) read(ctx context.Context, text string, layout segment.Layout, use func(*passage.Passage, heads.Reading)) error {
	t := tapes.Get().(*nn.Tape)
	defer tapes.Put(t)
	for _, p := range m.builder.Build(text, layout.Sentences) {
		if ctx.Err() != nil {
			break
		}
		t.Reset()
		use(p, m.heads.Read(t, p, m.encoder.Encode(t, p.IDs, p.Lengths())))
	}
	return ctx.Err()
}

// setRoles gives a run-on sentence the first role other than "none" among its parts.
func setRoles(sentences []argument.Sentence, p *passage.Passage, choices []heads.Choice, head *Head) {
	for i, c := range choices {
		if s := &sentences[p.Sentences[i].Index]; s.Role == argument.RoleNone {
			s.Role, s.Score = argument.Role(head.Labels[c.Label]), Round(head.Calibration.Apply(c.Score))
		}
	}
}

// ComponentID names the component at an index.
func ComponentID(index int) string { return "T" + strconv.Itoa(index+1) }

func newComponent(id string, s heads.Span, p *passage.Passage, index textpos.Index, head *Head) argument.Component {
	start, end := p.Words[s.Words.From].Start, p.Words[s.Words.To-1].End
	c := argument.Component{
		ID: id, Type: argument.Evidence, Start: index.Point(start), End: index.Point(end), Text: p.Text[start:end],
		Origin: argument.OriginSpan, Score: Round(head.Calibration.Apply(s.Score)),
	}
	if s.Type == heads.Claim {
		c.Type = argument.Claim
	}
	return c
}

// appendRelations scores a link as right only if both its ends are.
func appendRelations(relations []argument.Relation, r heads.Reading, spans []heads.Span, ids []string, head *Head) []argument.Relation {
	for _, l := range r.Links(spans, head.Bias) {
		relations = append(relations, argument.Relation{
			Source: ids[l.Source], Target: ids[l.Target], Type: argument.RelationType(head.Labels[l.Label]),
			Origin: argument.OriginSpan, Score: Round(head.Calibration.Apply(l.Score * spans[l.Source].Score * spans[l.Target].Score)),
		})
	}
	return relations
}

// Round keeps four decimals of a score, and keeps it above zero, which means no score.
func Round(score float64) float64 {
	if !(score > 1e-4) {
		return 1e-4
	}
	return math.Round(score*1e4) / 1e4
}
