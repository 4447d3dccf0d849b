package curate

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/page"
	"github.com/argmine/argmine/internal/ratings"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// bins is the number of bars in the histogram of positions.
const bins = 10

// Stats describes a corpus.
type Stats struct {
	Schema  int      `json:"schema"`
	GroupBy string   `json:"group_by,omitempty"`
	Groups  []Counts `json:"groups"`
	Total   Counts   `json:"total"`
}

// Counts describes some texts. A text's claims and evidence are its components
// or, if it has only roles, its sentences.
type Counts struct {
	Name        string `json:"name"`
	Abstracts   int    `json:"abstracts"`
	Sentences   int    `json:"sentences"`
	Evidence    int    `json:"evidence"`
	Claims      int    `json:"claims"` // without the major ones
	MajorClaims int    `json:"major_claims"`
	// Supports and Attacks count links as they are written, and Repeated those that are written again.
	Supports int `json:"supports"`
	Attacks  int `json:"attacks"`
	Repeated int `json:"repeated_links"`

	// EvidenceFirst and ClaimFirst count the texts that have both, by which comes first.
	EvidenceFirst int `json:"evidence_first"`
	ClaimFirst    int `json:"claim_first"`

	// The positions count claims and evidence by the sentence that they start
	// in, in tenths from a text's first sentence (0) to its last (1).
	ClaimPositions    [bins]int `json:"claim_positions"`
	EvidencePositions [bins]int `json:"evidence_positions"`
}

// Stats counts the corpus, and each of its groups.
func (c *Corpus) Stats() *Stats {
	s := &Stats{Schema: schema, GroupBy: c.groupBy, Groups: []Counts{}, Total: Counts{Name: "Total"}}
	groups := map[string]*Counts{}
	for i := range c.entries {
		e := &c.entries[i]
		sentences := segment.Split(&e.Doc).Sentences
		if s.Total.add(e, sentences); c.Grouped() {
			groups[c.groups[i]] = cmp.Or(groups[c.groups[i]], &Counts{Name: c.groups[i]})
			groups[c.groups[i]].add(e, sentences)
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(groups), ratings.CompareNames) {
		s.Groups = append(s.Groups, *groups[name])
	}
	return s
}

// unit is a claim or a piece of evidence.
type unit struct {
	claim, major bool
	sentence     int
}

func units(doc *argument.Document, sentences []segment.Sentence) (all []unit) {
	if doc.Components == nil {
		for i, s := range doc.Sentences {
			if s.Role == argument.RoleClaim || s.Role == argument.RoleEvidence {
				all = append(all, unit{claim: s.Role == argument.RoleClaim, sentence: i})
			}
		}
		return all
	}
	index := textpos.New(doc.Text)
	for _, c := range slices.SortedStableFunc(slices.Values(doc.Components), func(a, b argument.Component) int { return a.Start - b.Start }) {
		at, _ := slices.BinarySearchFunc(sentences, index.Byte(c.Start)+1, func(s segment.Sentence, offset int) int { return s.End - offset })
		all = append(all, unit{c.Type == argument.Claim, c.Main, at})
	}
	return all
}

func (n *Counts) add(e *corpus.Entry, sentences []segment.Sentence) {
	n.Abstracts++
	n.Sentences += len(sentences)
	all := units(&e.Doc, sentences)
	for _, u := range all {
		bin := min(bins*u.sentence/max(1, len(sentences)-1), bins-1)
		switch {
		case u.major:
			n.MajorClaims++
			n.ClaimPositions[bin]++
		case u.claim:
			n.Claims++
			n.ClaimPositions[bin]++
		default:
			n.Evidence++
			n.EvidencePositions[bin]++
		}
	}
	if slices.ContainsFunc(all, func(u unit) bool { return u.claim != all[0].claim }) {
		if all[0].claim {
			n.ClaimFirst++
		} else {
			n.EvidenceFirst++
		}
	}
	for _, l := range e.Links {
		if l.Type == argument.Support {
			n.Supports++
		} else {
			n.Attacks++
		}
	}
	n.Repeated += len(e.Links) - len(e.Doc.Relations)
}

// Page lays the statistics out for people.
func (s *Stats) Page() *page.Page {
	p, rows, label := &page.Page{Title: "Corpus statistics"}, []Counts{s.Total}, cmp.Or(s.GroupBy, "Group")
	if len(s.Groups) > 1 {
		rows = append(slices.Clone(s.Groups), s.Total)
	}
	counts := page.Table{Head: []string{label, "Abstracts", "Sentences", "Evidence", "Claims", "Major claims", "Supports", "Attacks"}}
	if s.Total.MajorClaims+s.Total.Supports+s.Total.Attacks == 0 {
		counts.Head = counts.Head[:5]
	}
	order := page.Table{Head: []string{label, "With both", "Evidence first (%)", "Claim first (%)"}}
	for _, n := range rows {
		cells := []string{n.Name}
		for _, count := range []int{n.Abstracts, n.Sentences, n.Evidence, n.Claims, n.MajorClaims, n.Supports, n.Attacks} {
			cells = append(cells, strconv.Itoa(count))
		}
		counts.Add(cells[:len(counts.Head)]...)
		both := n.EvidenceFirst + n.ClaimFirst
		share := func(count int) string { return page.Fixed(100*float64(count)/float64(both), 2) }
		order.Add(n.Name, strconv.Itoa(both), share(n.EvidenceFirst), share(n.ClaimFirst))
	}
	p.Heading("Counts")
	if p.Table(counts); s.Total.Repeated > 0 {
		p.Notef("The counts include %s; argmine corpus check says where.", page.Count(s.Total.Repeated, "repeated link"))
	}
	p.Heading("Order")
	p.Notef("Whether an abstract's first evidence comes before its first claim.")
	p.Table(order)
	p.Heading("Position")
	p.Notef("Where claims and evidence start, from an abstract's first sentence (0) to its last (1).")
	p.Figure(page.Figure{SVG: s.Plot(), Lines: s.bars()})
	return p
}
