// Package segment lays out scientific prose: it finds the sections, sentences
// and words of a text, and what in it is not the authors' prose, such as
// headings, funding statements and copyright lines.
//
// Offsets are bytes into the text unless a field says otherwise. The text is
// never changed, and the cost is linear in its length.
package segment

import (
	"cmp"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/textpos"
)

// Span is the half-open range of bytes [Start, End).
type Span struct{ Start, End int }

// Empty reports whether the span holds no text.
func (s Span) Empty() bool { return s.End <= s.Start }

// Kind is the purpose of a section, whatever the spelling of its heading.
type Kind uint8

// The kinds of section. Models store these numbers.
const (
	KindNone Kind = iota // under no heading
	KindBackground
	KindObjective
	KindMethods
	KindResults
	KindConclusions
	KindOther
)

// Kinds is the number of values of [Kind].
const Kinds = 7

// Sentence is one sentence of a text.
type Sentence struct {
	Span
	// Body is what the encoder sees and a quote may cover: the sentence without
	// heading, marker or outer space. It is empty for a hidden sentence. Bodies
	// never overlap.
	Body Span
	Kind Kind
}

// Layout is the structure of a text.
type Layout struct {
	Sections  []argument.Section // in code points; never nil
	Sentences []Sentence
	Truncated bool // the text says that it was cut short
}

// Split lays out doc.Text.
//
// doc.Sentences, if there are any, are kept one for one, with offsets clamped
// to the text; only their Body is trimmed or hidden. doc.Sections, if there are
// any, are kept, give each sentence its Kind, and end the sentences that Split
// finds itself.
func Split(doc *argument.Document) Layout {
	text, index := doc.Text, textpos.New(doc.Text)
	toBytes := func(start, end int) Span { return Span{index.Byte(start), index.Byte(max(start, end))} }

	sentences := make([]Span, len(doc.Sentences))
	for i, s := range doc.Sentences {
		sentences[i] = toBytes(s.Start, s.End)
	}
	sections := make([]section, len(doc.Sections))
	for i, s := range doc.Sections {
		sections[i] = section{toBytes(s.Start, s.End), s.Label, classify(s.Label)}
	}
	slices.SortStableFunc(sections, func(a, b section) int { return cmp.Compare(a.Start, b.Start) })

	pieces := cutPieces(text, sentences, sections)
	peelHeadings(text, pieces)
	found := groupSections(text, pieces)
	applySections(pieces, sections)
	layout := Layout{Sections: slices.Clone(doc.Sections), Truncated: hideNotices(text, pieces)}

	if len(doc.Sections) == 0 {
		layout.Sections = make([]argument.Section, len(found))
		for i, s := range found {
			layout.Sections[i] = argument.Section{Label: s.label, Start: index.Point(s.Start), End: index.Point(s.End)}
		}
	}
	if len(sentences) > 0 {
		layout.Sentences = givenSentences(sentences, pieces)
	} else {
		layout.Sentences = foundSentences(pieces)
	}
	return layout
}

// piece is a sentence as the splitter sees it, before any given sentences are
// put back together.
type piece struct {
	Span              // without outer space and, once they are peeled, headings
	owner   int       // index of the given sentence that holds it, or -1
	newPara bool      // a blank line comes before it
	heads   []heading // the headings that came before its text
	kind    Kind
	hidden  bool
}

// cutPieces splits the whole text, in order, never across the edge of a given
// sentence or, if there are none, of a given section. Where given sentences
// overlap, the text belongs to the one that starts first.
func cutPieces(text string, sentences []Span, sections []section) []piece {
	s := splitter{text: text, pieces: make([]piece, 0, len(text)/100+2)}
	done := 0
	upTo := func(end, owner int) {
		if end > done {
			s.split(Span{done, end}, owner)
			done = end
		}
	}
	order := make([]int, len(sentences))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sentences[a].Start, sentences[b].Start) })
	for _, i := range order {
		if !sentences[i].Empty() {
			upTo(sentences[i].Start, -1)
			upTo(sentences[i].End, i)
		}
	}
	if len(sentences) == 0 {
		for _, given := range sections {
			upTo(given.Start, -1)
			upTo(given.End, -1)
		}
	}
	upTo(len(text), -1)
	return s.pieces
}

func foundSentences(pieces []piece) []Sentence {
	sentences := make([]Sentence, 0, len(pieces))
	for _, p := range pieces {
		switch {
		case p.Empty():
		case p.hidden:
			sentences = append(sentences, Sentence{p.Span, Span{p.Start, p.Start}, p.kind})
		default:
			sentences = append(sentences, Sentence{p.Span, p.Span, p.kind})
		}
	}
	return sentences
}

// givenSentences gives each sentence the Body that runs from its first visible
// piece to its last.
func givenSentences(given []Span, pieces []piece) []Sentence {
	sentences := make([]Sentence, len(given))
	for i, span := range given {
		sentences[i] = Sentence{Span: span, Body: Span{span.Start, span.Start}}
	}
	for _, p := range pieces {
		if p.owner < 0 {
			continue
		}
		s := &sentences[p.owner]
		visible := !p.hidden && !p.Empty()
		if s.Body.Empty() {
			s.Kind = p.kind
			if visible {
				s.Body = p.Span
			}
		} else if visible {
			s.Body.End = p.End
		}
	}
	return sentences
}
