package outline

import (
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/textpos"
)

// Run is a stretch of a record's text.
type Run struct {
	Text string
	// Node is the component that the stretch is, if any.
	Node *Node
	// Heading is a section label that comes before the stretch and is not in the text.
	Heading string
}

// Runs cuts the text at the edges of o's nodes and of the sections. Where nodes
// overlap, the text belongs to the one that starts first.
func Runs(doc *argument.Document, o Outline) []Run {
	index := textpos.New(doc.Text)
	between := func(start, end int) string { return doc.Text[index.Byte(start):index.Byte(max(start, end))] }
	var runs []Run
	nodes, done := o.Nodes, 0
	upTo := func(end int, node *Node) {
		if end > done {
			runs, done = append(runs, Run{Text: between(done, end), Node: node}), end
		}
	}
	nodesBefore := func(end int) {
		for ; len(nodes) > 0 && nodes[0].Start < end; nodes = nodes[1:] {
			upTo(nodes[0].Start, nil)
			upTo(nodes[0].End, nodes[0])
		}
		upTo(end, nil)
	}
	last := 0
	for _, s := range doc.Sections {
		// An inline heading is what lies between one section and the next.
		if s.Label != "" && s.Start >= last && strings.TrimSpace(between(last, s.Start)) == "" {
			nodesBefore(s.Start)
			runs = append(runs, Run{Heading: s.Label})
		}
		last = max(last, s.End)
	}
	nodesBefore(index.Len())
	return runs
}

// Abstract returns the text with the headings that are not in it put back.
func Abstract(doc *argument.Document) string {
	var b strings.Builder
	for _, run := range Runs(doc, Outline{}) {
		if run.Heading != "" {
			b.WriteString(run.Heading + ": ")
		}
		b.WriteString(run.Text)
	}
	return b.String()
}
