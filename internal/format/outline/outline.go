// Package outline arranges a record for people: its citation, its findings in
// the order that matters, and the words that all outputs use for them.
package outline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/argmine/argmine/argument"
)

// What outputs for people say about their terms.
const (
	SupportNote = "Support means support for the authors' own claim, even a claim of no effect."
	ScoreNote   = "A score is the model's probability that the label is right."
	NoFinding   = "no finding stated"
)

// Node is a component with its links.
type Node struct {
	argument.Component
	// Label is short and unique in the record: C1, C2, ... and E1, E2, ... in order of the text.
	Label   string
	Section string
	// In holds the links to this node: support first, each kind in order of the text.
	In  []Link
	Out []Link
}

// Link is a relation with its two ends.
type Link struct {
	argument.Relation
	From, To *Node
}

// Kind returns "main claim", "claim" or "evidence".
func (n *Node) Kind() string {
	if n.Type == argument.Claim && n.Main {
		return "main claim"
	}
	return string(n.Type)
}

// Verb returns "supports" or "attacks".
func (l Link) Verb() string { return string(l.Type) + "s" }

// Outline is a record's argument.
type Outline struct {
	Nodes    []*Node // in order of the text
	Claims   []*Node // main claims first
	Evidence []*Node
}

// New arranges a record's findings.
func New(doc *argument.Document) Outline {
	var o Outline
	for _, c := range doc.Components {
		n := &Node{Component: c}
		for _, s := range doc.Sections {
			if s.Start <= c.Start && c.Start < s.End {
				n.Section = s.Label
			}
		}
		o.Nodes = append(o.Nodes, n)
	}
	slices.SortStableFunc(o.Nodes, func(a, b *Node) int { return cmp.Compare(a.Start, b.Start) })
	byID := make(map[string]*Node, len(o.Nodes))
	var minor []*Node
	for _, n := range o.Nodes {
		byID[n.ID] = n
		n.Label = fmt.Sprint("C", len(o.Claims)+len(minor)+1)
		switch {
		case n.Type != argument.Claim:
			o.Evidence = append(o.Evidence, n)
			n.Label = fmt.Sprint("E", len(o.Evidence))
		case n.Main:
			o.Claims = append(o.Claims, n)
		default:
			minor = append(minor, n)
		}
	}
	o.Claims = append(o.Claims, minor...)
	for _, r := range doc.Relations {
		if l := (Link{r, byID[r.Source], byID[r.Target]}); l.From != nil && l.To != nil {
			l.From.Out, l.To.In = append(l.From.Out, l), append(l.To.In, l)
		}
	}
	for _, n := range o.Nodes {
		slices.SortStableFunc(n.In, func(a, b Link) int {
			return cmp.Or(cmp.Compare(b.Type, a.Type), cmp.Compare(a.From.Start, b.From.Start))
		})
	}
	return o
}

// Entry is one line of [Outline.Tree].
type Entry struct {
	*Node
	Depth int
	// Link leads from this node to the entry above it that is one less deep. It is nil at depth 0.
	Link *Link
	// Brief marks a mention of a node that another entry gives in full.
	Brief bool
}

// Tree lists every node and every link. Each claim is a root, with what
// supports or attacks it beneath; evidence that leads to no claim comes last.
func (o Outline) Tree() []Entry {
	var entries []Entry
	shown := map[*Node]bool{}
	var add func(n *Node, link *Link, depth int)
	add = func(n *Node, link *Link, depth int) {
		brief := shown[n] || link != nil && n.Type == argument.Claim
		if entries = append(entries, Entry{n, depth, link, brief}); brief {
			return
		}
		shown[n] = true
		for i := range n.In {
			add(n.In[i].From, &n.In[i], depth+1)
		}
	}
	for _, n := range o.Claims {
		add(n, nil, 0)
	}
	for _, inCycle := range []bool{false, true} {
		for _, n := range o.Evidence {
			if !shown[n] && (inCycle || len(n.Out) == 0) {
				add(n, nil, 0)
			}
		}
	}
	return entries
}

// Score formats a probability, or gives "" for a person's label.
func Score(p float64) string {
	if p == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", p)
}
