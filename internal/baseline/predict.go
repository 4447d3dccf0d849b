package baseline

import (
	"context"
	"sync"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/score"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/tokenize"
)

// ID returns the model's name and a hash of its content.
func (m *Model) ID() string { return m.id }

// TrainedOn reports whether a text, or nearly the same one, was in the training data.
func (m *Model) TrainedOn(text string) bool {
	return m.seen(text) || m.components != nil && m.components.TrainedOn(text)
}

// Pieces returns what the model that tags the text labels: its encoder's pieces, or else words.
func (m *Model) Pieces(text string) (pieces []tokenize.Token) {
	switch {
	case m.components != nil:
		return m.components.Pieces(text)
	case m.transformer != nil:
		return m.transformer.Tokenizer.Append(nil, text)
	}
	for _, w := range segment.Words(text) {
		pieces = append(pieces, tokenize.Token{Start: w.Start, End: w.End})
	}
	return pieces
}

// Mine returns doc with its findings, merged as [model.Merge] does.
func (m *Model) Mine(ctx context.Context, doc argument.Document) (argument.Document, error) {
	doc, err := m.Predict(ctx, doc)
	if err != nil {
		return doc, err
	}
	return model.Merge(doc), nil
}

// Predict returns doc with the system's answer in place of any earlier findings.
func (m *Model) Predict(ctx context.Context, doc argument.Document) (argument.Document, error) {
	if m.task == linking {
		found, err := m.components.Predict(ctx, doc)
		if err != nil {
			return doc, err
		}
		doc.Components, doc.Relations = found.Components, nil
	}
	x, err := m.read(ctx, &doc)
	if err != nil {
		return doc, err
	}
	return m.record(x, m.answer(x)), nil
}

// Link returns the links between doc's own components, or nil if the system finds no links.
func (m *Model) Link(ctx context.Context, doc argument.Document) ([]argument.Relation, error) {
	if m.task != linking {
		return nil, nil
	}
	x, err := m.read(ctx, &doc)
	if err != nil {
		return nil, err
	}
	return relations(x, m.answer(x).links), nil
}

// Tag is [Model.Predict] that also gives a tagger's own label, in score.WordLabels,
// for each of the text's words. They need not make valid spans. Other systems give nil.
func (m *Model) Tag(ctx context.Context, doc argument.Document) (argument.Document, []uint8, error) {
	if m.task != tagging {
		doc, err := m.Predict(ctx, doc)
		return doc, nil, err
	}
	x, err := m.read(ctx, &doc)
	if err != nil {
		return doc, nil, err
	}
	a := m.answer(x)
	return m.record(x, a), wordLabels(x, a.tags), nil
}

func (m *Model) read(ctx context.Context, doc *argument.Document) (*text, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	x := newText(doc, m.task, m.shape.MaxSentences)
	return x, fill(x, m.inputs, m.encoder != frozenSentences)
}

var tapes = sync.Pool{New: func() any { return new(nn.Tape) }}

func (m *Model) answer(x *text) answer {
	if len(x.units) == 0 {
		return answer{}
	}
	t := tapes.Get().(*nn.Tape)
	defer tapes.Put(t)
	t.Reset()
	return m.network.predict(t, x)
}

// record puts an answer into the text's document.
func (m *Model) record(x *text, a answer) argument.Document {
	doc := model.Blank(*x.doc, x.layout, m.id, m.task == sentenceRoles)
	switch m.task {
	case tagging:
		doc.Components = components(x, a.tags)
	case linking:
		doc.Components, doc.Relations = x.doc.Components, relations(x, a.links)
	case sentenceRoles:
		for i, c := range a.roles {
			// Only the rule that never reads a sentence gives a hidden one a role.
			if n := x.units[i].number; m.rule || !x.layout.Sentences[n].Body.Empty() {
				doc.Sentences[n].Role, doc.Sentences[n].Score = argument.Role(score.RoleLabels[c.label]), model.Round(c.score)
			}
		}
	}
	return doc
}

// components reads spans from labels. As in the CoNLL scorer, a label that
// continues nothing opens a span.
func components(x *text, tags [][]choice) []argument.Component {
	found := []argument.Component{}
	for i, u := range x.units {
		for from, to := 0, 0; from < len(u.words); from = to {
			role, sum := roleOfTag[tags[i][from].label], tags[i][from].score
			if to = from + 1; role == score.OtherSentence {
				continue
			}
			for ; to < len(u.words) && tags[i][to].label == beginTag(role)+1; to++ {
				sum += tags[i][to].score
			}
			start, end := u.span.Start+u.words[from].Start, u.span.Start+u.words[to-1].End
			found = append(found, argument.Component{
				ID: model.ComponentID(len(found)), Type: argument.ComponentType(score.RoleLabels[role]),
				Start: x.index.Point(start), End: x.index.Point(end), Text: x.doc.Text[start:end],
				Origin: argument.OriginSpan, Score: model.Round(sum / float64(to-from)),
			})
		}
	}
	return found
}

// wordLabels lays the units' labels over all the words of the text.
func wordLabels(x *text, tags [][]choice) []uint8 {
	labelAt := map[int]uint8{}
	for i, u := range x.units {
		for j, w := range u.words {
			labelAt[u.span.Start+w.Start] = uint8(tags[i][j].label)
		}
	}
	labels := []uint8{}
	for _, w := range segment.Words(x.doc.Text) {
		labels = append(labels, labelAt[w.Start])
	}
	return labels
}

// relations leaves out a link from a claim to evidence, which a record cannot hold.
func relations(x *text, links []link) []argument.Relation {
	found := []argument.Relation{}
	for _, l := range links {
		source, target := x.doc.Components[x.units[l.source].number], x.doc.Components[x.units[l.target].number]
		if source.Type != argument.Claim || target.Type == argument.Claim {
			found = append(found, argument.Relation{
				Source: source.ID, Target: target.ID, Type: argument.RelationType(score.LinkLabels[l.label]),
				Origin: argument.OriginSpan, Score: model.Round(l.score),
			})
		}
	}
	return found
}
