package annotation

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// none is the label of what an annotator left unmarked.
const none = "none"

// stretch is the words [first, end) of a text. Copies are compared in words,
// so their line ends and spacing may differ.
type stretch struct{ first, end int }

func (s stretch) size() int { return s.end - s.first }

func (s stretch) shared(o stretch) int { return max(0, min(s.end, o.end)-max(s.first, o.first)) }

// wording is a text's words.
type wording struct {
	text  string
	words []segment.Span
	index textpos.Index
}

func newWording(text string) wording {
	words := slices.DeleteFunc(segment.Words(text), func(w segment.Span) bool { return text[w.Start:w.End] == "\ufeff" })
	return wording{text, words, textpos.New(text)}
}

func (w *wording) hash() (sum [sha256.Size]byte) {
	var all []byte
	for _, word := range w.words {
		all = append(append(all, w.text[word.Start:word.End]...), ' ')
	}
	return sha256.Sum256(all)
}

// touched returns the words that a range of code points touches.
func (w *wording) touched(start, end int) stretch {
	from, to := w.index.Byte(start), w.index.Byte(end)
	first := sort.Search(len(w.words), func(i int) bool { return w.words[i].End > from })
	return stretch{first, max(first, sort.Search(len(w.words), func(i int) bool { return w.words[i].Start >= to }))}
}

// points returns the code points of a stretch that is not empty.
func (w *wording) points(s stretch) (start, end int) {
	return w.index.Point(w.words[s.first].Start), w.index.Point(w.words[s.end-1].End)
}

func (w *wording) quote(s stretch) string { return w.text[w.words[s.first].Start:w.words[s.end-1].End] }

// isPunctuation reports whether a stretch has no letter or digit.
func (w *wording) isPunctuation(s stretch) bool {
	return !strings.ContainsFunc(w.quote(s), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

// span is a claim or a piece of evidence.
type span struct {
	stretch
	kind argument.ComponentType
	main bool
}

// labelling is one annotator's copy of a text.
type labelling struct {
	annotator string
	id        string
	spans     []span                           // in order
	links     map[[2]int]argument.RelationType // by the source's and target's place in spans
	owners    []int                            // for each word, the span that it is in or -1
}

func newLabelling(annotator string, doc *argument.Document, w *wording) labelling {
	l := labelling{annotator: annotator, id: doc.ID, links: map[[2]int]argument.RelationType{}, owners: slices.Repeat([]int{-1}, len(w.words))}
	places := map[string]int{}
	for _, c := range slices.SortedStableFunc(slices.Values(doc.Components), func(a, b argument.Component) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }) {
		if s := w.touched(c.Start, c.End); s.size() > 0 {
			places[c.ID] = len(l.spans)
			for i := s.first; i < s.end; i++ {
				l.owners[i] = len(l.spans)
			}
			l.spans = append(l.spans, span{s, c.Type, c.Main})
		}
	}
	for _, r := range doc.Relations {
		source, hasSource := places[r.Source]
		if target, hasTarget := places[r.Target]; hasSource && hasTarget {
			l.links[[2]int{source, target}] = r.Type
		}
	}
	return l
}

func (l *labelling) wordLabel(word int) string {
	if l.owners[word] < 0 {
		return none
	}
	return string(l.spans[l.owners[word]].kind)
}

// sentenceLabel returns the type that has most of a sentence's words. A span
// counts if it covers half the sentence, or half of it is in the sentence.
func (l *labelling) sentenceLabel(sentence stretch) string {
	words := map[argument.ComponentType]int{}
	for _, s := range l.spans {
		if n := s.shared(sentence); 2*n >= min(s.size(), sentence.size()) {
			words[s.kind] += n
		}
	}
	switch {
	case words[argument.Evidence] > words[argument.Claim]:
		return string(argument.Evidence)
	case words[argument.Claim] > 0:
		return string(argument.Claim)
	}
	return none
}

// text is one text with every annotator's copy.
type text struct {
	wording
	doc    argument.Document // with no labels
	name   string            // its ID, made unique
	group  string
	copies []labelling
}

// sentence is one of a text's sentences. Its words are none for a heading or a notice.
type sentence struct {
	stretch
	from, to int // code points
}

// sentences returns those that the text came with, or else splits it.
func (t *text) sentences() []sentence {
	var all []sentence
	for _, s := range segment.Split(&t.doc).Sentences {
		one := sentence{from: t.index.Point(s.Start), to: t.index.Point(s.End)}
		if t.doc.Sentences != nil && s.Body.Empty() {
			s.Body = s.Span
		}
		if !s.Body.Empty() {
			one.stretch = t.touched(t.index.Point(s.Body.Start), t.index.Point(s.Body.End))
		}
		all = append(all, one)
	}
	return all
}

// document returns the text with some spans and links.
func (t *text) document(spans []span, links map[[2]int]argument.RelationType) argument.Document {
	doc := t.doc
	doc.Components, doc.Relations = make([]argument.Component, len(spans)), []argument.Relation{}
	for i, s := range spans {
		start, end := t.points(s.stretch)
		doc.Components[i] = argument.Component{ID: spanID(i), Type: s.kind, Main: s.main, Start: start, End: end, Text: t.quote(s.stretch)}
	}
	for _, ends := range slices.SortedFunc(maps.Keys(links), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		doc.Relations = append(doc.Relations, argument.Relation{Source: spanID(ends[0]), Target: spanID(ends[1]), Type: links[ends]})
	}
	return doc
}

func spanID(i int) string { return fmt.Sprint("T", i+1) }
