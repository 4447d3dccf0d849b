package heads

import (
	"cmp"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/passage"
	"github.com/argmine/argmine/internal/textpos"
)

// SpansOf returns the components that have words in a passage, in the order of
// the text, and their ids. The result is not nil.
func SpansOf(components []argument.Component, p *passage.Passage, index textpos.Index) (spans []Span, ids []string) {
	spans = []Span{}
	for _, c := range slices.SortedStableFunc(slices.Values(components), func(a, b argument.Component) int { return cmp.Compare(a.Start, b.Start) }) {
		s := Span{Words: p.WordsIn(index.Byte(c.Start), index.Byte(c.End)), Type: Evidence, Score: 1}
		if c.Type == argument.Claim {
			s.Type = Claim
		}
		if s.Words.Len() > 0 {
			spans, ids = append(spans, s), append(ids, c.ID)
		}
	}
	return spans, ids
}

// ExampleOf labels one of a document's passages as the document is labelled.
func ExampleOf(doc *argument.Document, p *passage.Passage) Example {
	e := Example{Passage: p, Weight: 1}
	var ids []string
	if doc.Components != nil {
		e.Spans, ids = SpansOf(doc.Components, p, textpos.New(doc.Text))
	}
	if doc.Relations != nil {
		e.Links = []Link{}
	}
	for _, r := range doc.Relations {
		if source, target := slices.Index(ids, r.Source), slices.Index(ids, r.Target); source >= 0 && target >= 0 {
			e.Links = append(e.Links, Link{Source: source, Target: target, Label: slices.Index(LinkLabels, string(r.Type))})
		}
	}
	if slices.ContainsFunc(doc.Sentences, func(s argument.Sentence) bool { return s.Role != "" }) {
		for _, s := range p.Sentences {
			e.Roles = append(e.Roles, slices.Index(RoleLabels, string(doc.Sentences[s.Index].Role))) // or Unlabelled
		}
	}
	return e
}
