package web

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/graph"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/review"
)

// recordView is a record and all that the workbench shows beside it.
type recordView struct {
	Record   int64             `json:"record"`
	Document argument.Document `json:"document" doc:"With corrections applied. What a person has checked has review and reviewer, and no score."`

	Rejected []argument.Component `json:"rejected" doc:"Findings that a person has rejected."`
	Steps    []review.Step        `json:"steps"`
	Entries  []library.Entry      `json:"entries"`

	Heading  string             `json:"heading"`
	Citation string             `json:"citation"`
	DOI      string             `json:"doi_link,omitempty"`
	PubMed   string             `json:"pubmed_link,omitempty"`
	Warnings []string           `json:"warnings"`
	Reason   string             `json:"reason,omitempty" doc:"Why there is no finding."`
	Headings []argument.Section `json:"headings" doc:"The headings that are not in the text, each as an empty range."`
	Labels   map[string]string  `json:"labels" doc:"C1, E1 and so on, by component id."`
	Verdicts []review.Verdict   `json:"verdicts" doc:"One for each component, and then for each rejected one."`
	Graph    string             `json:"graph,omitempty" doc:"An svg element."`
}

type recordRequest struct {
	ID   int64  `path:"id"`
	Only string `query:"only" doc:"Apply only this reviewer's corrections, for independent review."`
}

func (s *Server) record(ctx context.Context, in *recordRequest) (*reply[recordView], error) {
	r, entries, err := s.Library.Record(ctx, in.ID, in.Only)
	if err != nil {
		return nil, err
	}
	doc := &r.Document
	v := recordView{
		Record: r.ID, Document: *doc, Rejected: append([]argument.Component{}, r.Rejected...), Steps: r.Steps, Entries: entries,
		Heading: outline.Heading(doc), Citation: outline.Citation(doc), DOI: outline.DOILink(doc), PubMed: outline.PubMedLink(doc),
		Warnings: append([]string{}, outline.Flags(doc)...), Reason: outline.Reason(doc),
		Headings: omittedHeadings(doc), Labels: map[string]string{}, Verdicts: []review.Verdict{},
	}
	if r.Withdrawn {
		v.Warnings = append(v.Warnings, "deleted by PubMed")
	}
	for _, components := range [...][]argument.Component{doc.Components, r.Rejected} {
		for _, c := range components {
			v.Verdicts = append(v.Verdicts, review.VerdictOf(c.Unknown))
		}
	}
	o := outline.New(doc)
	for _, n := range o.Nodes {
		v.Labels[n.ID] = n.Label
	}
	if len(o.Nodes) > 0 {
		v.Graph = graph.Inline(o)
	}
	return answer(v, nil)
}

func (s *Server) addRecord(ctx context.Context, in *struct{ Body pasted }) (*reply[recordView], error) {
	doc, err := in.Body.document()
	if err != nil {
		return nil, err
	}
	if doc, err = s.Miner.Mine(ctx, doc); err != nil {
		return nil, err
	}
	receipts, err := s.Library.Add(ctx, s.Miner.Model(), []library.Incoming{{Document: doc}})
	if err != nil {
		return nil, err
	}
	return s.record(ctx, &recordRequest{ID: receipts[0].Record})
}

func (s *Server) removeRecord(ctx context.Context, in *byID) (*none, error) {
	return nil, s.Library.Remove(ctx, in.ID)
}

type corrections struct {
	Reviewer string        `json:"reviewer"`
	Edits    []review.Edit `json:"edits" maxItems:"1000" doc:"With none, the step says that the reviewer has read the record."`
}

func (s *Server) correct(ctx context.Context, in *struct {
	ID   int64  `path:"id"`
	Only string `query:"only" doc:"As in get-record."`
	Body corrections
}) (*reply[recordView], error) {
	if err := s.Library.Correct(ctx, in.ID, in.Body.Reviewer, in.Body.Edits); err != nil {
		return nil, err
	}
	return s.record(ctx, &recordRequest{in.ID, in.Only})
}

func (s *Server) undo(ctx context.Context, in *struct {
	ID   int64  `path:"id"`
	Step int64  `path:"step"`
	Only string `query:"only" doc:"As in get-record."`
}) (*reply[recordView], error) {
	if err := s.Library.Undo(ctx, in.ID, in.Step); err != nil {
		return nil, err
	}
	return s.record(ctx, &recordRequest{in.ID, in.Only})
}

func (s *Server) unmerge(ctx context.Context, in *byID) (*reply[recordView], error) {
	id, err := s.Library.Unmerge(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	view, err := s.record(ctx, &recordRequest{ID: id})
	if err == nil && view.Body.Document.Components == nil && view.Body.Document.Text != "" {
		// If the queue is full, one of the imports in it mines this text too.
		_, _ = s.imports.enqueue(&task{label: fmt.Sprint("Mining record ", id)})
	}
	return view, err
}

// omittedHeadings returns the headings that the export gave as data, each at its place.
func omittedHeadings(doc *argument.Document) []argument.Section {
	omitted, at := []argument.Section{}, 0
	for _, run := range outline.Runs(doc, outline.Outline{}) {
		if run.Heading != "" {
			omitted = append(omitted, argument.Section{Label: run.Heading, Start: at, End: at})
		}
		at += utf8.RuneCountInString(run.Text)
	}
	return omitted
}
