package argument

// Document is one record: a citation, its text and what was found in it.
type Document struct {
	ID    string `json:"id,omitempty"`
	Title string `json:"title,omitempty"`

	// Text is the abstract or body. It excludes the title.
	Text       string      `json:"text"`
	Sections   []Section   `json:"sections,omitzero"`
	Sentences  []Sentence  `json:"sentences,omitzero"`
	Components []Component `json:"components,omitzero"`
	Relations  []Relation  `json:"relations,omitzero"`

	// Flags holds warnings about the record, such as [FlagTruncated].
	Flags []string `json:"flags,omitzero"`
	// Model names the model that made the findings, as name@hash.
	Model string `json:"model,omitempty"`
}

// Flags that a [Document] can carry.
const (
	FlagNoAbstract = "no_abstract"
	FlagTruncated  = "truncated"
	FlagNotEnglish = "not_english"
	FlagRetracted  = "retracted"
)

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
