package library

import (
	"context"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/question"
	"github.com/argmine/argmine/internal/review"
)

// Hit is one row of the evidence table.
type Hit struct {
	Record   int64             `json:"record" doc:"The record's number in the library."`
	ID       string            `json:"id"`
	Title    Marked            `json:"title"`
	Citation string            `json:"citation"`
	Year     int               `json:"year,omitempty"`
	Journal  string            `json:"journal,omitempty"`
	DOI      string            `json:"doi,omitempty"`
	PMID     string            `json:"pmid,omitempty"`
	Flags    []string          `json:"flags,omitempty"`
	SDG      []argument.SDGTag `json:"sdg,omitempty"`
	Model    string            `json:"model,omitempty"`

	Finding  *Quote  `json:"finding,omitempty" doc:"The claim, or evidence that leads to none."`
	Reason   string  `json:"reason,omitempty" doc:"Why there is no finding."`
	Evidence []Quote `json:"evidence" doc:"What supports or attacks the finding, or its evidence."`
}

// Marked is a text and where the question matched it.
type Marked struct {
	Text    string   `json:"text"`
	Matches [][2]int `json:"matches" doc:"Ranges of code points in this text."`
}

// Quote is a component of a record.
type Quote struct {
	Marked
	review.Verdict
	Label string  `json:"label,omitempty" doc:"C1, E1 and so on, as in the record's graph."`
	Kind  string  `json:"kind" enum:"main claim,claim,evidence"`
	Start int     `json:"start"`
	End   int     `json:"end"`
	Score float64 `json:"score,omitempty"`

	Relation argument.RelationType `json:"relation,omitempty"`
	Target   string                `json:"target,omitempty" doc:"The label of what it supports or attacks."`
}

func newHit(r *Record, row row, asked *question.Query, analyzer *question.Analyzer) Hit {
	doc := &r.Document
	var glossary question.Glossary
	if !asked.Empty() {
		glossary = analyzer.Glossary(doc.Title, doc.Text)
	}
	mark := func(text string) Marked { return Marked{text, asked.Matches(analyzer, glossary, text)} }
	quote := func(n *outline.Node) Quote {
		return Quote{Marked: mark(n.Text), Verdict: review.VerdictOf(n.Unknown), Label: n.Label, Kind: n.Kind(), Start: n.Start, End: n.End, Score: n.Score}
	}
	hit := Hit{
		Record: r.ID, ID: doc.ID, Title: mark(outline.Heading(doc)), Citation: outline.Citation(doc), Year: doc.Year, Journal: doc.Journal,
		DOI: doc.DOI, PMID: doc.PMID, Flags: outline.Flags(doc), SDG: doc.SDG, Model: doc.Model, Evidence: []Quote{},
	}
	if row.node == nil {
		hit.Reason = outline.Reason(doc)
		return hit
	}
	hit.Finding = new(quote(row.node))
	for _, link := range row.links {
		q := quote(link.From)
		q.Relation, q.Target = link.Type, link.To.Label
		hit.Evidence = append(hit.Evidence, q)
	}
	return hit
}

// Selected is a record and the rows of it that a selection chose.
type Selected struct {
	Record
	rows []row
}

// Findings returns the components that head the chosen rows.
func (s Selected) Findings() (findings []argument.Component) {
	for _, row := range s.rows {
		if row.node != nil {
			findings = append(findings, row.node.Component)
		}
	}
	return findings
}

// Narrowed returns the record with only the chosen findings and what leads to them.
func (s Selected) Narrowed() argument.Document {
	doc, kept, links := s.Document, map[string]bool{}, map[[2]string]bool{}
	if doc.Components == nil {
		return doc
	}
	for _, c := range s.Findings() {
		kept[c.ID] = true
	}
	for _, row := range s.rows {
		for _, link := range row.links {
			kept[link.Source], links[[2]string{link.Source, link.Target}] = true, true
		}
	}
	doc.Components = slices.DeleteFunc(append(slices.Clone(doc.Components), s.Rejected...), func(c argument.Component) bool { return !kept[c.ID] })
	doc.Relations = slices.DeleteFunc(slices.Clone(doc.Relations), func(r argument.Relation) bool { return !links[[2]string{r.Source, r.Target}] })
	return doc
}

// Select calls visit for each record that has one of a selection's first limit rows,
// or any of its rows if limit is 0, in the order of their best row. All are from
// one snapshot of the library.
func (l *Library) Select(ctx context.Context, s Selection, limit int, visit func(Selected) error) error {
	if limit == 0 {
		limit = 1 << 30
	}
	return l.read(ctx, func(t *txn) {
		var order []int64
		chosen := map[int64][]int{}
		for _, p := range t.find(t.plan(s, 0), limit) {
			if chosen[p.record] == nil {
				order = append(order, p.record)
			}
			chosen[p.record] = append(chosen[p.record], p.row)
		}
		for _, id := range order {
			selected := Selected{Record: t.mustRecord(id, "")}
			if t.err != nil {
				return
			}
			rows := rowsOf(&selected.Record)
			for _, n := range chosen[id] {
				selected.rows = append(selected.rows, rows[n])
			}
			t.fail(visit(selected))
		}
	})
}
