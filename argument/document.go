package argument

import "slices"

// Document is one record: a citation, its text and what was found in it.
type Document struct {
	// ID may repeat within a run; Source names the occurrence.
	ID      string   `json:"id,omitempty"`
	Title   string   `json:"title,omitempty"`
	Authors []string `json:"authors,omitzero"`
	Year    int      `json:"year,omitempty"`
	Journal string   `json:"journal,omitempty"`
	// DOI is bare and in lower case, such as "10.5555/demo.7".
	DOI  string `json:"doi,omitempty"`
	PMID string `json:"pmid,omitempty"`
	// Language is the language of the paper, as its export spells it.
	Language         string   `json:"language,omitempty"`
	Keywords         []string `json:"keywords,omitzero"`
	PublicationTypes []string `json:"publication_types,omitzero"`
	// TrialRegistrations holds registry numbers, such as "NCT00000000".
	TrialRegistrations []string `json:"trial_registrations,omitzero"`

	Source Source `json:"source,omitzero"`
	// Duplicates names the other occurrences that were merged into this record.
	Duplicates []Source `json:"duplicates,omitzero"`
	// Flags holds warnings about the record, such as [FlagTruncated].
	Flags []string `json:"flags,omitzero"`
	Meta  Meta     `json:"meta,omitzero"`

	// Text is the abstract or body. It excludes the title.
	Text       string      `json:"text"`
	Sections   []Section   `json:"sections,omitzero"`
	Sentences  []Sentence  `json:"sentences,omitzero"`
	Components []Component `json:"components,omitzero"`
	Relations  []Relation  `json:"relations,omitzero"`
	// SDG holds the Sustainable Development Goal targets that the record is about.
	SDG []SDGTag `json:"sdg,omitzero"`

	// Model names the model that made the findings, as name@hash.
	Model string `json:"model,omitempty"`

	Unknown Unknown `json:"-"`
}

// Source is the place where a record was read.
type Source struct {
	File string `json:"file"`
	// Line counts from 1. It is the row in a workbook, and 0 in a PDF.
	Line int `json:"line,omitempty"`
	// Index counts the file's records from 0.
	Index int `json:"index"`
}

// Unknown carries the members of a JSON object that this version does not
// define, so that they survive a round trip. It is empty or a JSON object.
type Unknown string

// Flags that a [Document] can carry.
const (
	FlagNoAbstract = "no_abstract"
	FlagTruncated  = "truncated"
	FlagNotEnglish = "not_english"
	FlagRetracted  = "retracted"
)

// HasFlag reports whether the record carries flag.
func (d *Document) HasFlag(flag string) bool { return slices.Contains(d.Flags, flag) }

// AddFlag adds flag unless it is there. Copies of the document are not affected.
func (d *Document) AddFlag(flag string) {
	if !d.HasFlag(flag) {
		d.Flags = append(slices.Clip(d.Flags), flag)
	}
}

// Slice returns the code points [start, end) of the text. Offsets outside the
// text are clamped to it.
func (d *Document) Slice(start, end int) string {
	if end <= max(start, 0) {
		return ""
	}
	from, point := len(d.Text), 0
	for i := range d.Text {
		if point == max(start, 0) {
			from = i
		}
		if point == end {
			return d.Text[from:i]
		}
		point++
	}
	return d.Text[from:]
}
