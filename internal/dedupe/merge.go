package dedupe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/spool"
)

// Merger takes all records, keeping them on disk, and gives each paper once.
// Its zero value is empty and ready.
type Merger struct {
	index     Index
	records   spool.Records
	positions []int64
}

// Add adds the next record.
func (m *Merger) Add(doc argument.Document) error {
	position, err := m.records.Add(doc)
	m.index.Add(&doc)
	m.positions = append(m.positions, position)
	return err
}

// Close frees the disk space.
func (m *Merger) Close() error { return m.records.Close() }

// Each visits the papers in order of their first record, with the share of all
// papers that is then done. It tells report of each record that it merges away.
func (m *Merger) Each(report func(string), visit func(doc argument.Document, share float64) error) error {
	firsts := m.index.firsts()
	later := map[int32][]int32{}
	papers, done := len(firsts), 0
	for i, first := range firsts {
		if int(first) != i {
			later[first] = append(later[first], int32(i))
			papers--
		}
	}
	for i, first := range firsts {
		if int(first) != i {
			continue
		}
		doc, err := m.paper(append([]int32{first}, later[first]...), report)
		if done++; err == nil {
			err = visit(doc, float64(done)/float64(papers))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// paper merges the members into the one with the fullest abstract.
func (m *Merger) paper(members []int32, report func(string)) (kept argument.Document, err error) {
	best := 0
	for i, member := range members {
		doc, _, err := m.records.At(m.positions[member])
		if err != nil {
			return kept, err
		}
		if i == 0 || fullness(&doc) > fullness(&kept) {
			kept, best = doc, i
		}
	}
	if len(members) == 1 {
		return kept, nil
	}
	derived := kept.ID == record.DeriveID(&kept)
	for i, member := range members {
		if i == best {
			continue
		}
		doc, _, err := m.records.At(m.positions[member])
		if err != nil {
			return kept, err
		}
		absorb(&kept, &doc)
		report(fmt.Sprintf("merged %s into %s (%s): %.80s", record.Place(doc.Source.File, doc.Source.Line),
			record.Place(kept.Source.File, kept.Source.Line), m.reason(member, members[best]), cmp.Or(kept.Title, kept.ID)))
	}
	if derived {
		kept.ID = record.DeriveID(&kept)
	}
	return kept, nil
}

func (m *Merger) reason(a, b int32) string {
	for key, value := range m.index.prints[a] {
		if value != 0 && value == m.index.prints[b][key] {
			return reasons[key]
		}
	}
	return "both match a third record"
}

// fullness is an abstract's length, where a note that it was cut counts for nothing.
func fullness(doc *argument.Document) int {
	n := utf8.RuneCountInString(strings.TrimSpace(doc.Text))
	if doc.HasFlag(argument.FlagTruncated) {
		return max(n-len("(ABSTRACT TRUNCATED AT 250 WORDS)"), 1)
	}
	return n
}

// absorb adds to kept what only other has. The text and its findings stay.
func absorb(kept, other *argument.Document) {
	kept.Title = cmp.Or(kept.Title, other.Title)
	kept.Year = cmp.Or(kept.Year, other.Year)
	kept.Journal = cmp.Or(kept.Journal, other.Journal)
	kept.DOI = cmp.Or(kept.DOI, other.DOI)
	kept.PMID = cmp.Or(kept.PMID, other.PMID)
	kept.Language = cmp.Or(kept.Language, other.Language)
	kept.Unknown = cmp.Or(kept.Unknown, other.Unknown)
	if len(kept.Authors) == 0 {
		kept.Authors = other.Authors
	}
	kept.Keywords = union(kept.Keywords, other.Keywords)
	kept.PublicationTypes = union(kept.PublicationTypes, other.PublicationTypes)
	kept.TrialRegistrations = union(kept.TrialRegistrations, other.TrialRegistrations)
	kept.Duplicates = append(append(kept.Duplicates, other.Source), other.Duplicates...)
	if other.HasFlag(argument.FlagRetracted) {
		kept.AddFlag(argument.FlagRetracted)
	}
	// Two screeners' labels may differ, and neither may be lost.
	const separator = " | "
	for _, f := range other.Meta {
		i := slices.IndexFunc(kept.Meta, func(g argument.Field) bool { return g.Name == f.Name })
		switch {
		case i < 0:
			kept.Meta = append(kept.Meta, f)
		case kept.Meta[i].Value == "":
			kept.Meta[i] = f
		case f.Value != "" && !strings.Contains(separator+kept.Meta[i].Value+separator, separator+f.Value+separator):
			kept.Meta[i] = argument.Field{Name: f.Name, Value: kept.Meta[i].Value + separator + f.Value}
		}
	}
}

func union(list, more []string) []string {
	for _, item := range more {
		if !slices.ContainsFunc(list, func(have string) bool { return strings.EqualFold(have, item) }) {
			list = append(list, item)
		}
	}
	return list
}
