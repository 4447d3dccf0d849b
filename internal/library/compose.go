package library

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/review"
)

type entry struct {
	id, text        int64
	size            int
	checked         bool // a person has labelled or corrected its text
	revised, reason string
	citation        argument.Document
}

func (t *txn) entries(record int64) []entry {
	return list(t, func(e *entry) []any {
		return []any{&e.id, &e.text, &e.size, &e.checked, &e.revised, &e.reason, fromJSON{&e.citation}}
	}, `SELECT e.id, e.text, size, state = 'given' OR EXISTS (SELECT 1 FROM steps WHERE text = e.text), revised, reason, citation
		FROM entries e JOIN texts ON texts.id = e.text WHERE record = ? ORDER BY e.id`, record)
}

// compose makes a record from its entries, and returns any warning.
func (t *txn) compose(record int64, vocabulary tagger) (warning string) {
	entries := t.entries(record)
	if len(entries) == 0 {
		return ""
	}
	entries, chosen := current(entries)
	doc := combine(entries, chosen)

	var before int64
	t.get("SELECT text FROM records WHERE id = ?", record)(&before)
	if before != chosen.text && !chosen.checked {
		warning = t.carrySteps(before, chosen.text)
	}
	doc.SDG = vocabulary.Tag(join(doc, t.body(chosen.text))).SDG
	t.exec("UPDATE records SET text = ?, withdrawn = ?, vocabulary = ?, citation = ? WHERE id = ?",
		chosen.text, t.isWithdrawn(keysOf(&doc).pmid), vocabulary.ID(), t.toJSON(doc), record)
	t.stale[record] = true
	return warning
}

// current drops the entries that PubMed has since revised, and picks the one whose
// text the record has: a revision, else one that a person has checked, else the fullest.
func current(entries []entry) (kept []entry, chosen entry) {
	latest := slices.MaxFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.revised, b.revised), cmp.Compare(a.id, b.id)) })
	kept = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.revised != "" && e.id != latest.id })
	if len(kept) < len(entries) {
		others := slices.DeleteFunc(slices.Clone(kept), func(e entry) bool { return e.id == latest.id })
		if kept = append([]entry{latest}, others...); latest.size > 0 {
			return kept, latest
		}
	}
	chosen = kept[0]
	for _, e := range kept {
		if e.checked && !chosen.checked || e.checked == chosen.checked && e.size > chosen.size {
			chosen = e
		}
	}
	return kept, chosen
}

// combine fills the gaps in the first entry's citation from the others. Of two
// values in one of the user's columns, the later is kept: it is the newer decision.
func combine(entries []entry, chosen entry) argument.Document {
	doc := entries[0].citation
	doc.Flags = chosen.citation.Flags // most of them describe the text
	for i, e := range entries {
		other := e.citation
		if other.HasFlag(argument.FlagRetracted) {
			doc.AddFlag(argument.FlagRetracted)
		}
		if i == 0 {
			continue
		}
		doc.Title, doc.Year, doc.Journal = cmp.Or(doc.Title, other.Title), cmp.Or(doc.Year, other.Year), cmp.Or(doc.Journal, other.Journal)
		doc.DOI, doc.PMID, doc.Language = cmp.Or(doc.DOI, other.DOI), cmp.Or(doc.PMID, other.PMID), cmp.Or(doc.Language, other.Language)
		if len(other.Authors) > len(doc.Authors) {
			doc.Authors = other.Authors
		}
		doc.Keywords = union(doc.Keywords, other.Keywords)
		doc.PublicationTypes = union(doc.PublicationTypes, other.PublicationTypes)
		doc.TrialRegistrations = union(doc.TrialRegistrations, other.TrialRegistrations)
		doc.Duplicates = union(doc.Duplicates, append(other.Duplicates, other.Source))
		for _, f := range other.Meta {
			if at := slices.IndexFunc(doc.Meta, func(g argument.Field) bool { return g.Name == f.Name }); at < 0 {
				doc.Meta = append(doc.Meta, f)
			} else if f.Value != "" {
				doc.Meta[at] = f
			}
		}
	}
	return doc
}

func union[T comparable](a, b []T) []T {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// carrySteps copies the corrections of a text to its revision, as far as their quotes survive.
func (t *txn) carrySteps(from, to int64) (warning string) {
	steps := t.steps(from)
	if len(steps) == 0 {
		return ""
	}
	old, revised, lost := t.body(from).Text, t.body(to).Text, 0
	for _, step := range steps {
		carried := review.Carry(step.Edits, old, revised)
		lost += len(step.Edits) - len(carried)
		if step.Edits = carried; len(carried) > 0 {
			t.addStep(to, step)
		}
	}
	if lost == 0 {
		return ""
	}
	return fmt.Sprintf("its abstract has changed, and %d of its corrections quote words that are gone: check it again", lost)
}
