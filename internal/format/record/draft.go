package record

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
)

// Draft collects the values of one record as an export spells them. Its Set
// methods keep the first usable value, so readers call them in order of trust.
type Draft struct {
	doc   argument.Document
	parts []clean.Part
	body  []clean.Part
}

func setLine(dst *string, s string) {
	if *dst == "" {
		*dst = clean.Line(s)
	}
}

// SetTitle sets the title.
func (d *Draft) SetTitle(s string) { setLine(&d.doc.Title, s) }

// SetJournal sets the journal, or the book that holds a chapter.
func (d *Draft) SetJournal(s string) { setLine(&d.doc.Journal, s) }

// SetLanguage sets the language.
func (d *Draft) SetLanguage(s string) { setLine(&d.doc.Language, s) }

// SetYear takes the year from a date, and reports whether it held one.
func (d *Draft) SetYear(date string) bool { return setFirst(&d.doc.Year, clean.Year(date)) }

// SetDOI takes the DOI from s, and reports whether it held one.
func (d *Draft) SetDOI(s string) bool { return setFirst(&d.doc.DOI, clean.DOI(s)) }

// SetPMID takes the PubMed ID from s, and reports whether it was one.
func (d *Draft) SetPMID(s string) bool { return setFirst(&d.doc.PMID, clean.PMID(s)) }

func setFirst[T comparable](dst *T, v T) bool {
	var zero T
	if *dst == zero {
		*dst = v
	}
	return v != zero
}

// AddLink takes the DOI or PubMed ID that an address leads to.
func (d *Draft) AddLink(url string) {
	setFirst(&d.doc.DOI, clean.LinkedDOI(url))
	setFirst(&d.doc.PMID, clean.LinkedPMID(url))
}

// AddNote takes the "PMID: 123" that reference managers keep in a note.
func (d *Draft) AddNote(note string) {
	if at := strings.Index(note, "PMID:"); at >= 0 {
		d.SetPMID(note[at:])
	}
}

// AddAuthors adds names.
func (d *Draft) AddAuthors(names ...string) {
	for _, name := range names {
		if name = clean.Line(name); name != "" {
			d.doc.Authors = append(d.doc.Authors, name)
		}
	}
}

// AddKeywords adds keywords.
func (d *Draft) AddKeywords(words ...string) { d.doc.Keywords = appendNew(d.doc.Keywords, words) }

// AddTypes adds publication types.
func (d *Draft) AddTypes(types ...string) {
	d.doc.PublicationTypes = appendNew(d.doc.PublicationTypes, types)
}

func appendNew(list, items []string) []string {
	const lookBack = 200 // bounds the cost of a very long list
	for _, item := range items {
		item = clean.Line(item)
		same := func(have string) bool { return len(have) == len(item) && strings.EqualFold(have, item) }
		if item != "" && !slices.ContainsFunc(list[max(0, len(list)-lookBack):], same) {
			list = append(list, item)
		}
	}
	return list
}

// AddTrials adds the registration numbers in s, and reports whether it held any.
func (d *Draft) AddTrials(s string) bool {
	before := len(d.doc.TrialRegistrations)
	if s != "" {
		d.doc.TrialRegistrations = clean.AppendTrials(d.doc.TrialRegistrations, s)
	}
	return len(d.doc.TrialRegistrations) > before
}

// Retract marks the paper as retracted.
func (d *Draft) Retract() { d.doc.AddFlag(argument.FlagRetracted) }

// AddColumn keeps one of the user's own columns, even an empty one, as it is.
func (d *Draft) AddColumn(f argument.Field) { d.doc.Meta = append(d.doc.Meta, f) }

// AddMeta keeps a value that has no field of its own. Repeats are joined.
func (d *Draft) AddMeta(name, value string) {
	if value = clean.Spaces(value); value == "" {
		return
	}
	if i := slices.IndexFunc(d.doc.Meta, func(f argument.Field) bool { return f.Name == name }); i >= 0 {
		d.doc.Meta[i].Value += "; " + value
	} else {
		d.AddColumn(argument.Field{Name: name, Value: value})
	}
}

// SetPlace keeps where in its journal the paper is, which a citation needs.
func (d *Draft) SetPlace(volume, issue, firstPage, lastPage string) {
	d.AddMeta("volume", volume)
	d.AddMeta("issue", issue)
	if firstPage != "" && lastPage != "" && lastPage != firstPage {
		firstPage += "-" + lastPage
	}
	d.AddMeta("pages", firstPage)
}

// AddAbstract adds the abstract, or its next section. label may be empty.
func (d *Draft) AddAbstract(label, text string) {
	parts := clean.Abstract(text)
	if len(parts) > 0 && parts[0].Label == "" {
		parts[0].Label = clean.Label(label)
	}
	d.parts = append(d.parts, parts...)
}

// LiftHeadings turns the abstract's inline headings into section labels.
func (d *Draft) LiftHeadings() { d.parts = splitInline(d.parts) }

// HasAbstract reports whether any abstract was added.
func (d *Draft) HasAbstract() bool { return len(d.parts) > 0 }

// AddBody adds a section of the full text, after the abstract.
func (d *Draft) AddBody(label string, paragraphs []string) {
	var kept []string
	for _, p := range paragraphs {
		if p = clean.Line(p); p != "" {
			kept = append(kept, p)
		}
	}
	if len(kept) > 0 {
		d.body = append(d.body, clean.Part{Label: clean.Label(label), Text: strings.Join(kept, "\n\n")})
	}
}

// HasBody reports whether any full text was added.
func (d *Draft) HasBody() bool { return len(d.body) > 0 }

// Document returns the record. Its text holds no heading that the export gave
// as data: these become Sections.
func (d *Draft) Document() argument.Document {
	doc := d.doc
	parts := d.parts
	if d.HasBody() {
		parts = slices.Concat(splitInline(parts), d.body)
	}
	doc.Text, doc.Sections = join(parts, len(parts)-len(d.body))
	if !d.HasBody() && !slices.ContainsFunc(parts, func(p clean.Part) bool { return p.Label != "" }) {
		doc.Sections = nil
	}
	return doc
}

// join lays parts end to end, with a blank line before each from firstBody on.
func join(parts []clean.Part, firstBody int) (string, []argument.Section) {
	if len(parts) == 1 && parts[0].Label == "" && firstBody == 1 {
		return parts[0].Text, nil
	}
	var text strings.Builder
	var sections []argument.Section
	at := 0
	for i, p := range parts {
		if i > 0 {
			gap := " "
			if i >= firstBody {
				gap = "\n\n"
			}
			text.WriteString(gap)
			at += len(gap)
		}
		text.WriteString(p.Text)
		end := at + utf8.RuneCountInString(p.Text)
		sections, at = append(sections, argument.Section{Label: p.Label, Start: at, End: end}), end
	}
	return text.String(), sections
}
