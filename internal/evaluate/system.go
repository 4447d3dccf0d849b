package evaluate

import (
	"context"
	"fmt"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/tokenize"
)

// System is what is scored: a model or a file of predictions.
type System interface {
	name() string
	// predict returns nil if the system has nothing for the text.
	predict(ctx context.Context, doc argument.Document) (*prediction, error)
	// link returns the links between gold's own components, or nil if the system cannot say.
	link(ctx context.Context, gold *argument.Document) ([]argument.Relation, error)
	// pieces returns the word pieces of a text, or nil if they are not known.
	pieces(text string) []segment.Span
	trainedOn(text string) bool
	// mayFindMain reports whether a system that said this of one text could give another a main claim.
	mayFindMain(*prediction) bool
}

// prediction is what a system found in one text.
type prediction struct {
	heads argument.Document    // each head's findings before merging; nil for an absent head
	main  []argument.Component // the main claims after merging
}

// knowsMain reports whether the system tells main claims from others at all.
func (p *prediction) knowsMain() bool {
	return p != nil && (len(p.main) > 0 || corpus.HasRoles(&p.heads))
}

// mainClaims returns the main claims of a merged record or, in one with no
// components, its claim sentences.
func mainClaims(doc *argument.Document) []argument.Component {
	if doc.Components != nil {
		return slices.DeleteFunc(slices.Clone(doc.Components), func(c argument.Component) bool { return !c.Main })
	}
	var claims []argument.Component
	for _, s := range doc.Sentences {
		if s.Role == argument.RoleClaim {
			claims = append(claims, argument.Component{Type: argument.Claim, Main: true, Start: s.Start, End: s.End, Score: s.Score})
		}
	}
	return claims
}

// Model is what evaluation needs of a trained model. It must be safe for concurrent use.
type Model interface {
	ID() string
	// Predict runs each head, without merging. An absent head leaves its array nil.
	Predict(ctx context.Context, doc argument.Document) (argument.Document, error)
	// Link finds the links between doc.Components as given.
	Link(ctx context.Context, doc argument.Document) ([]argument.Relation, error)
	Pieces(text string) []tokenize.Token
	TrainedOn(text string) bool
}

// FromModel scores a model. merge turns the findings of its heads into the record that users get.
func FromModel(m Model, merge func(argument.Document) argument.Document) System {
	return &modelSystem{m, merge}
}

type modelSystem struct {
	model Model
	merge func(argument.Document) argument.Document
}

func (s *modelSystem) name() string               { return s.model.ID() }
func (s *modelSystem) trainedOn(text string) bool { return s.model.TrainedOn(text) }

func (s *modelSystem) mayFindMain(p *prediction) bool { return p.knowsMain() }

func (s *modelSystem) predict(ctx context.Context, doc argument.Document) (*prediction, error) {
	heads, err := s.model.Predict(ctx, doc)
	if err != nil {
		return nil, err
	}
	merged := heads
	merged.Components, merged.Relations = slices.Clone(heads.Components), slices.Clone(heads.Relations)
	merged = s.merge(merged)
	return &prediction{heads, mainClaims(&merged)}, nil
}

func (s *modelSystem) link(ctx context.Context, gold *argument.Document) ([]argument.Relation, error) {
	doc := argument.Document{ID: gold.ID, Text: gold.Text, Sections: gold.Sections, Components: slices.Clone(gold.Components)}
	for i := range doc.Components {
		doc.Components[i].Main = false // a label too
	}
	return s.model.Link(ctx, doc)
}

func (s *modelSystem) pieces(text string) []segment.Span {
	tokens := s.model.Pieces(text)
	spans := make([]segment.Span, len(tokens))
	for i, t := range tokens {
		spans[i] = segment.Span{Start: t.Start, End: t.End}
	}
	return spans
}

// FromFile scores predictions in any format that gold labels come in. They are
// paired with gold texts by their text.
func FromFile(path string, warn func(string)) (System, error) {
	docs, err := corpus.Load(path, warn)
	if err != nil {
		return nil, err
	}
	s := &fileSystem{path: path, docs: docs, byText: map[string][]*argument.Document{}}
	for i := range docs {
		s.byText[docs[i].Text] = append(s.byText[docs[i].Text], &docs[i])
	}
	return s, nil
}

type fileSystem struct {
	path   string
	docs   []argument.Document
	byText map[string][]*argument.Document
}

func (s *fileSystem) name() string                 { return s.path }
func (s *fileSystem) trainedOn(string) bool        { return false }
func (s *fileSystem) mayFindMain(*prediction) bool { return true }
func (s *fileSystem) pieces(string) []segment.Span { return nil }

// find returns the record with doc's text: of several, the first with its id, or else the first.
func (s *fileSystem) find(doc *argument.Document) *argument.Document {
	records := s.byText[doc.Text]
	if len(records) == 0 {
		return nil
	}
	return records[max(0, slices.IndexFunc(records, func(r *argument.Document) bool { return r.ID == doc.ID }))]
}

func (s *fileSystem) predict(_ context.Context, doc argument.Document) (*prediction, error) {
	record := s.find(&doc)
	if record == nil {
		return nil, nil
	}
	return &prediction{unmerge(*record), mainClaims(record)}, nil
}

// unmerge leaves out the findings that were inferred from sentence roles.
func unmerge(doc argument.Document) argument.Document {
	inferred := map[string]bool{}
	doc.Components = slices.DeleteFunc(slices.Clone(doc.Components), func(c argument.Component) bool {
		inferred[c.ID] = c.Origin == argument.OriginSentence
		return inferred[c.ID]
	})
	doc.Relations = slices.DeleteFunc(slices.Clone(doc.Relations), func(r argument.Relation) bool {
		return r.Origin == argument.OriginSentence || inferred[r.Source] || inferred[r.Target]
	})
	return doc
}

// link answers only for a record whose components are exactly gold's.
func (s *fileSystem) link(_ context.Context, gold *argument.Document) ([]argument.Relation, error) {
	record := s.find(gold)
	if record == nil {
		return nil, nil
	}
	doc := unmerge(*record)
	goldID := map[string]string{}
	for _, g := range gold.Components {
		for _, p := range doc.Components {
			if p.Start == g.Start && p.End == g.End && p.Type == g.Type {
				goldID[p.ID] = g.ID
			}
		}
	}
	if len(goldID) != len(gold.Components) || len(goldID) != len(doc.Components) {
		return nil, nil
	}
	for i, r := range doc.Relations {
		doc.Relations[i].Source, doc.Relations[i].Target = goldID[r.Source], goldID[r.Target]
	}
	return doc.Relations, nil
}

// unmatched describes the records that are none of the texts asked about, or returns "".
func (s *fileSystem) unmatched(asked []argument.Document) string {
	texts, ids := map[string]bool{}, map[string]bool{}
	for _, doc := range asked {
		texts[doc.Text], ids[doc.ID] = true, true
	}
	var extra []string
	hint := ""
	for _, doc := range s.docs {
		if !texts[doc.Text] {
			extra = append(extra, doc.ID)
			if ids[doc.ID] {
				hint = "; some have a gold id but another text, so predict on the texts that --write-texts gives"
			}
		}
	}
	if len(extra) == 0 {
		return ""
	}
	return fmt.Sprintf("%s: %d of %d predictions match no gold text and are not scored (%s)%s", s.path, len(extra), len(s.docs), examples(extra), hint)
}
