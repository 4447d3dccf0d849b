package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/review"
	"github.com/argmine/argmine/internal/sdg"
)

// page is a brief put into words. Both templates read it, so that they say the same.
type page struct {
	Title, Subtitle string
	Summary         []string
	Items           []item
	Method          []string
	Query           []string
}

type item struct {
	N                      int
	Heading, Claim, Before string
	State, StateWords      string
	Warnings               []string
	Evidence               []line
	Source, Terms          string
	Links                  []link
}

// line is a piece of evidence.
type line struct {
	Label, Text, Note string
	Attack            bool
	Depth             int
}

type link struct{ Text, URL string }

const deepest = 2 // levels of indentation

func newPage(b Brief) page {
	p := page{
		Title:   outline.Join(": ", "SDG target "+b.Target.ID, b.Target.Title),
		Summary: summary(b),
		Method:  method(b),
		Query:   b.Target.Lines,
	}
	p.Subtitle = fmt.Sprintf("Policy brief · Goal %d, %s", b.Target.Goal, sdg.GoalTitle(b.Target.Goal))
	if !b.Date.IsZero() {
		p.Subtitle += " · " + b.Date.Format("2 January 2006")
	}
	for i, c := range b.Claims {
		p.Items = append(p.Items, newItem(i+1, c))
	}
	return p
}

func newItem(n int, c Claim) item {
	doc := &c.Source
	it := item{
		N: n, Heading: cmp.Or(outline.Citation(doc), outline.Heading(doc), "Unnamed record"), Claim: c.Text, Before: c.Before,
		State: string(cmp.Or(c.State, review.Unreviewed)), StateWords: stateWords(c.Quote),
		Source: reference(doc), Terms: strings.Join(c.Terms, "; "),
	}
	if len(doc.Authors) == 0 && doc.Title != "" {
		it.Heading = outline.Join(", ", strings.TrimSuffix(doc.Title, "."), outline.Year(doc))
	}
	for i, words := range outline.Flags(doc) {
		if doc.Flags[i] == argument.FlagRetracted {
			words = "this paper has been retracted"
		}
		it.Warnings = append(it.Warnings, "Warning: "+words+".")
	}
	for _, e := range c.Evidence {
		l := line{Label: "Supports", Text: e.Text, Attack: e.Relation == argument.Attack, Depth: min(e.Depth, deepest)}
		if l.Attack {
			l.Label = "Attacks"
		}
		if e.Depth > 0 {
			l.Label += " the above"
		}
		if e.checked() {
			l.Note = stateWords(e.Quote)
		}
		it.Evidence = append(it.Evidence, l)
	}
	if address := outline.DOILink(doc); address != "" {
		it.Links = append(it.Links, link{"doi:" + doc.DOI, address})
	}
	if address := outline.PubMedLink(doc); address != "" {
		it.Links = append(it.Links, link{"PMID " + doc.PMID, address})
	}
	return it
}

func (q Quote) checked() bool { return q.State != "" && q.State != review.Unreviewed }

func stateWords(q Quote) string {
	switch {
	case q.checked():
		return outline.Join(" by ", strings.ToUpper(string(q.State[:1]))+string(q.State[1:]), q.Reviewer)
	case q.Score > 0:
		return "Not reviewed; model score " + outline.Score(q.Score)
	}
	return "Not reviewed"
}

// reference cites a record or, if it has no citation, says where it was read.
func reference(doc *argument.Document) string {
	const mostAuthors = 3
	authors := strings.Join(doc.Authors[:min(len(doc.Authors), mostAuthors)], "; ")
	if len(doc.Authors) > mostAuthors {
		authors += " et al."
	}
	parts := []string{authors, doc.Title, outline.Join(", ", doc.Journal, outline.Year(doc))}
	if doc.DOI == "" && doc.PMID == "" {
		parts = append(parts, cmp.Or(outline.Place(doc.Source), doc.ID))
	}
	for i, part := range parts {
		if part != "" && !strings.ContainsAny(part[len(part)-1:], ".?!") {
			parts[i] += "."
		}
	}
	return outline.Join(" ", parts...)
}

func summary(b Brief) []string {
	type record struct {
		id    string
		place argument.Source
	}
	var (
		records                      = map[record]bool{}
		years                        []int
		checked, attacked, retracted int
	)
	for _, c := range b.Claims {
		records[record{c.Source.ID + c.Source.Title, c.Source.Source}] = true
		if c.Source.Year != 0 {
			years = append(years, c.Source.Year)
		}
		if c.checked() {
			checked++
		}
		if slices.ContainsFunc(c.Evidence, func(e Evidence) bool { return e.Relation == argument.Attack }) {
			attacked++
		}
		if c.Source.HasFlag(argument.FlagRetracted) {
			retracted++
		}
	}
	matched := "Records that match this target: " + outline.Number(max(b.Records, len(records))) + "."
	if len(b.Claims) == 0 {
		return []string{outline.Join(" ", b.Scope, matched, "There is no main claim to report.")}
	}
	found := fmt.Sprintf("This brief quotes %s from %s", outline.Plural(len(b.Claims), "main claim"), outline.Plural(len(records), "record"))
	if len(years) > 0 {
		first, last := slices.Min(years), slices.Max(years)
		if first == last {
			found += fmt.Sprintf(", published in %d", first)
		} else {
			found += fmt.Sprintf(", published from %d to %d", first, last)
		}
	}
	of := func(what string, n int) string {
		return fmt.Sprintf("%s: %s of %s.", what, outline.Number(n), outline.Number(len(b.Claims)))
	}
	counts := of("Checked by a reviewer", checked) + " " + of("Qualified or contradicted in the same paper, directly or through the evidence", attacked)
	if retracted > 0 {
		counts += " " + of("From a retracted paper", retracted)
	}
	return []string{
		outline.Join(" ", b.Scope, matched, found+"."), counts,
		"Each claim is its authors' own, word for word. The studies have not been appraised or weighed against each other, " +
			"so read the source before you cite a claim.",
	}
}

func method(b Brief) []string {
	var models []string
	for _, c := range b.Claims {
		if c.Source.Model != "" && !slices.Contains(models, c.Source.Model) {
			models = append(models, c.Source.Model)
		}
	}
	found := ""
	if len(models) > 0 {
		found = "Claims and evidence were found by argmine (model " + strings.Join(models, ", ") + "), which makes mistakes. " + outline.ScoreNote
	}
	return []string{
		outline.Join(" ", found, outline.SupportNote, "An attack qualifies or contradicts."),
		"A record matches the target when its title, abstract or keywords match a line of the keyterm query below. " +
			"That shows what a paper is about, not that its claim bears on the target. " +
			"A comma means OR, and W/3 means within three words.",
	}
}
