// Package brief writes the policy brief for one SDG target: its main claims,
// each with the sentence before it, its evidence, source, matched terms and
// review state. The brief is a printable web page or an editable Word document.
//
// Fill [Brief.Claims] directly, or with [Brief.Add] from mined and tagged records.
package brief

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/review"
	"github.com/argmine/argmine/internal/sdg"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// Brief is all that a brief says.
type Brief struct {
	Target sdg.Target
	Date   time.Time // left out if zero
	// Scope, which may be empty, is a sentence on which records were considered,
	// such as a search and its filters.
	Scope string
	// Records counts those that matched the target, with or without a main claim.
	Records int
	// Claims appear in this order.
	Claims []Claim
}

// Claim is a main claim with all that a reader needs to judge it.
type Claim struct {
	Quote
	// Before is the sentence before the claim, and then any words of the
	// claim's own sentence that come before it. It is empty at the start of a text.
	Before   string
	Evidence []Evidence
	// Source needs only the record's citation, flags and model.
	Source argument.Document
	// Terms are the words that tied the record to the target.
	Terms []string
}

// Quote is a finding and how far it has been checked.
type Quote struct {
	Text  string
	Score float64 // zero on a person's label
	// Verdict counts as unreviewed if it is zero.
	review.Verdict
}

// Evidence is a quote that supports or attacks a claim or, at a Depth above
// zero, the last one before it that is less deep.
type Evidence struct {
	Quote
	Relation argument.RelationType
	Depth    int
}

// Add adds a record's main claims, less any that a reviewer has rejected. It
// ignores a record whose SDG field lacks the brief's target.
func (b *Brief) Add(doc argument.Document) {
	tag := slices.IndexFunc(doc.SDG, func(t argument.SDGTag) bool { return t.Target == b.Target.ID })
	if tag < 0 {
		return
	}
	b.Records++
	source := argument.Document{
		ID: doc.ID, Title: doc.Title, Authors: doc.Authors, Year: doc.Year, Journal: doc.Journal,
		DOI: doc.DOI, PMID: doc.PMID, Source: doc.Source, Flags: doc.Flags, Model: doc.Model,
	}
	for _, n := range outline.New(&doc).Claims {
		if q := quote(n); n.Main && q.State != review.Rejected {
			evidence := appendEvidence(nil, n, 0, map[*outline.Node]bool{n: true})
			b.Claims = append(b.Claims, Claim{q, before(&doc, n.Start), evidence, source, doc.SDG[tag].Terms})
		}
	}
}

func quote(n *outline.Node) Quote { return Quote{n.Text, n.Score, review.VerdictOf(n.Unknown)} }

// appendEvidence lists all that leads to n, each quote once.
func appendEvidence(list []Evidence, n *outline.Node, depth int, listed map[*outline.Node]bool) []Evidence {
	var links []outline.Link
	for _, link := range n.In { // first, so that a quote is listed at its least depth
		if !listed[link.From] && quote(link.From).State != review.Rejected {
			listed[link.From], links = true, append(links, link)
		}
	}
	for _, link := range links {
		list = appendEvidence(append(list, Evidence{quote(link.From), link.Type, depth}), link.From, depth+1, listed)
	}
	return list
}

// before returns the text from the start of the previous sentence to the code point start, without headings.
func before(doc *argument.Document, start int) string {
	at := textpos.New(doc.Text).Byte(start)
	var previous, lead string
	for _, s := range segment.Split(doc).Sentences {
		if s.Body.Start >= at {
			break
		}
		if s.Body.End > at {
			lead = doc.Text[s.Body.Start:at]
		} else {
			previous = cmp.Or(doc.Text[s.Body.Start:s.Body.End], previous)
		}
	}
	if lead = strings.TrimSpace(lead); lead != "" {
		lead += " …"
	}
	return outline.Join(" ", previous, lead)
}
