// Package evidence writes the evidence table, as CSV or as a workbook: one row
// for each claim, with the quotes that support and attack it.
package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/spool"
)

// row is a finding in a record, or a record alone.
type row struct {
	n      int // the record's number, from 1
	doc    *argument.Document
	node   *outline.Node // nil for a record alone
	reason string        // why the row is not a claim with evidence
}

// rows gives each claim a row. Evidence gets one when a claim's row does not
// say all about it, so that no component or link is hidden.
func rows(n int, doc *argument.Document) []row {
	o := outline.New(doc)
	if len(o.Nodes) == 0 {
		return []row{{n, doc, nil, outline.Reason(doc)}}
	}
	var list []row
	for _, claim := range o.Claims {
		r := row{n, doc, claim, ""}
		if len(claim.In) == 0 {
			r.reason = "no evidence linked"
		}
		list = append(list, r)
	}
	for _, e := range o.Evidence {
		switch {
		case len(e.In) > 0:
			list = append(list, row{n, doc, e, "evidence that is itself supported or attacked"})
		case len(e.Out) == 0:
			list = append(list, row{n, doc, e, "evidence not linked to a claim"})
		}
	}
	return list
}

// style is how a workbook shows a column.
type style uint8

const (
	asText style = iota
	asNumber
	asScore
	asLink
)

type column struct {
	name  string
	width float64 // in characters
	style style
	value func(row) string
}

func ofRecord(name string, width float64, style style, value func(*argument.Document) string) column {
	return column{name, width, style, func(r row) string { return value(r.doc) }}
}

func ofNode(name string, width float64, style style, value func(*outline.Node) string) column {
	return column{name, width, style, func(r row) string {
		if r.node == nil {
			return ""
		}
		return value(r.node)
	}}
}

// linked lists one line for each link of a type to the row's node.
func linked(name string, width float64, kind argument.RelationType, line func(outline.Link) string) column {
	return ofNode(name, width, asText, func(n *outline.Node) string {
		var lines []string
		for _, l := range n.In {
			if l.Type == kind {
				lines = append(lines, line(l))
			}
		}
		return outline.Join("\n", lines...)
	})
}

func linkQuote(l outline.Link) string {
	return "[" + l.From.Label + "] " + outline.Printable(l.From.Text)
}

func linkScore(l outline.Link) string {
	if l.Score == 0 {
		return ""
	}
	return "[" + l.From.Label + "] " + outline.Score(l.Score)
}

func list(items []string) string { return strings.Join(items, "; ") }

func isMain(n *outline.Node) string {
	switch {
	case n.Type != argument.Claim:
		return ""
	case n.Main:
		return "yes"
	}
	return "no"
}

var (
	// leadColumns start every sheet.
	leadColumns = []column{
		{"record", 9, asNumber, func(r row) string { return strconv.Itoa(r.n) }},
		ofRecord("citation", 16, asText, outline.Citation),
		ofRecord("title", 32, asText, func(d *argument.Document) string { return d.Title }),
		ofRecord("flags", 13, asText, func(d *argument.Document) string { return list(outline.Flags(d)) }),
	}
	findingColumns = []column{
		ofNode("type", 10, asText, func(n *outline.Node) string { return string(n.Type) }),
		ofNode("main_claim", 13, asText, isMain),
		ofNode("quote", 45, asText, func(n *outline.Node) string { return n.Text }),
		ofNode("score", 8, asScore, func(n *outline.Node) string { return outline.Score(n.Score) }),
		{"reason", 16, asText, func(r row) string { return r.reason }},
		linked("supporting_quotes", 70, argument.Support, linkQuote),
		linked("supporting_scores", 19, argument.Support, linkScore),
		linked("attacking_quotes", 50, argument.Attack, linkQuote),
		linked("attacking_scores", 18, argument.Attack, linkScore),
		ofNode("ref", 7, asText, func(n *outline.Node) string { return n.Label }),
		ofNode("section", 15, asText, func(n *outline.Node) string { return n.Section }),
		ofNode("start", 8, asNumber, func(n *outline.Node) string { return strconv.Itoa(n.Start) }),
		ofNode("end", 8, asNumber, func(n *outline.Node) string { return strconv.Itoa(n.End) }),
	}
	citationColumns = []column{
		ofRecord("authors", 36, asText, func(d *argument.Document) string { return list(d.Authors) }),
		ofRecord("year", 8, asNumber, outline.Year),
		ofRecord("journal", 24, asText, func(d *argument.Document) string { return d.Journal }),
		ofRecord("doi", 36, asLink, func(d *argument.Document) string { return cmp.Or(outline.DOILink(d), d.DOI) }),
		ofRecord("pmid", 11, asText, func(d *argument.Document) string { return d.PMID }),
		ofRecord("trial_registrations", 20, asText, func(d *argument.Document) string { return list(d.TrialRegistrations) }),
	}
	originColumns = []column{
		ofRecord("id", 26, asText, func(d *argument.Document) string { return d.ID }),
		ofRecord("source", 36, asText, sources),
		ofRecord("model", 16, asText, func(d *argument.Document) string { return d.Model }),
	}
	contentColumns = []column{
		ofRecord("abstract", 120, asText, func(d *argument.Document) string { return d.Text }),
		ofRecord("publication_types", 24, asText, func(d *argument.Document) string { return list(d.PublicationTypes) }),
		ofRecord("keywords", 40, asText, func(d *argument.Document) string { return list(d.Keywords) }),
	}
)

func sources(doc *argument.Document) string {
	places := []string{record.Place(doc.Source.File, doc.Source.Line)}
	for _, s := range doc.Duplicates {
		places = append(places, record.Place(s.File, s.Line))
	}
	return list(places)
}

// maxOwnColumns keeps a table within the 16,384 columns of a spreadsheet.
const maxOwnColumns = 16000

// ownColumns returns the SDG columns, if any record is tagged, and the user's
// columns in the order in which they first appear. A name that is taken gets a suffix.
func ownColumns(records *spool.Records, warn func(string)) ([]column, error) {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, c := range slices.Concat(leadColumns, findingColumns, citationColumns, originColumns, contentColumns, countColumns, sdgColumns, reviewColumns) {
		taken[c.name] = true
	}
	var columns, tags, verdicts []column
	err := records.Each(func(_ int, doc argument.Document) error {
		if doc.SDG != nil {
			tags = sdgColumns
		}
		if slices.ContainsFunc(doc.Components, isReviewed) {
			verdicts = reviewColumns
		}
		for _, f := range doc.Meta {
			if seen[f.Name] {
				continue
			}
			name := outline.Printable(f.Name)
			for taken[strings.ToLower(name)] || name == "" {
				name += " (input)"
			}
			seen[f.Name], taken[strings.ToLower(name)] = true, true
			width := min(max(float64(len(name)+3), 24), 40)
			columns = append(columns, ofRecord(name, width, asNumber, func(d *argument.Document) string { return d.Meta.Get(f.Name) }))
		}
		return nil
	})
	if len(columns) > maxOwnColumns {
		warn(fmt.Sprintf("the table has room for only %d of the input's %d columns: --format jsonl keeps all", maxOwnColumns, len(columns)))
		columns = columns[:maxOwnColumns]
	}
	return slices.Concat(verdicts, tags, columns), err
}

// cells prepares values for a spreadsheet, and counts those that it cuts.
type cells struct{ cut int }

const (
	maxCell = 32767 // UTF-16 units
	cutMark = " [cut: too long for a cell]"
)

func (c *cells) fit(s string) string {
	s = outline.Legible(s)
	if len(s) < maxCell {
		return s
	}
	units, keep := 0, 0
	for i, r := range s {
		if units+len(cutMark) < maxCell {
			keep = i
		}
		if units += utf16.RuneLen(r); units >= maxCell {
			c.cut++
			return s[:keep] + cutMark
		}
	}
	return s
}

func (c *cells) report(warn func(string)) {
	if c.cut > 0 {
		warn(outline.Plural(c.cut, "cell") + " had to be cut to a spreadsheet's 32,767 characters: --format jsonl keeps the whole text")
	}
}
