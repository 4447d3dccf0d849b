package baseline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/score"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// text is a document as one system reads it.
type text struct {
	doc    *argument.Document
	layout segment.Layout
	index  textpos.Index
	units  []*unit
	links  map[[2]int]int // the gold label of each linked pair of units
}

// unit is a sentence or, for linking, a component. Offsets are bytes.
type unit struct {
	number int // in the document's sentences or components
	span   segment.Span
	text   string
	words  []segment.Span // within text

	features []float32 // of the frozen inputs: (words,width), or one row
	role     int       // the gold role or component type, in score.RoleLabels
}

func (u *unit) word(i int) string { return u.text[u.words[i].Start:u.words[i].End] }

// newText finds the units of a document, and their labels if it has any.
func newText(doc *argument.Document, task task, maxSentences int) *text {
	x := &text{doc: doc, layout: segment.Split(doc), index: textpos.New(doc.Text)}
	switch task {
	case tagging:
		for i, s := range x.layout.Sentences {
			x.add(i, s.Body, "")
		}
		x.units = slices.DeleteFunc(x.units, (*unit).empty)
	case linking:
		x.addComponents()
	case sentenceRoles:
		// The papers' sentences keep their headings, and one with no words still has a position.
		for i, s := range x.layout.Sentences {
			role := ""
			if i < len(doc.Sentences) {
				role = string(doc.Sentences[i].Role)
			}
			x.add(i, s.Span, role)
		}
		if maxSentences > 0 {
			x.units = x.units[max(0, len(x.units)-maxSentences):]
		}
	}
	return x
}

func (u *unit) empty() bool { return len(u.words) == 0 }

func (x *text) add(number int, span segment.Span, role string) {
	text := strings.TrimLeftFunc(x.doc.Text[span.Start:max(span.Start, span.End)], unicode.IsSpace)
	span.Start = span.End - len(text)
	x.units = append(x.units, &unit{number: number, span: span, text: text, words: segment.Words(text), role: slices.Index(score.RoleLabels, role)})
}

func (x *text) addComponents() {
	for i, c := range x.doc.Components {
		x.add(i, x.spanOf(c), string(c.Type))
	}
	x.units = slices.DeleteFunc(x.units, (*unit).empty)
	slices.SortStableFunc(x.units, func(a, b *unit) int { return cmp.Compare(a.span.Start, b.span.Start) })
	find := func(id string) int {
		return slices.IndexFunc(x.units, func(u *unit) bool { return x.doc.Components[u.number].ID == id })
	}
	x.links = map[[2]int]int{}
	for _, r := range x.doc.Relations {
		if source, target := find(r.Source), find(r.Target); source >= 0 && target >= 0 && source != target {
			x.links[[2]int{source, target}] = max(slices.Index(score.LinkLabels, string(r.Type)), score.NoLink)
		}
	}
}

func (x *text) spanOf(c argument.Component) segment.Span {
	return segment.Span{Start: x.index.Byte(c.Start), End: x.index.Byte(c.End)}
}

// maxDistance is how many components apart the ends of a link can be. It keeps
// the cost of a long text linear, and is more than any abstract in AbstRCT has.
const maxDistance = 32

// targets returns the units that one may link to.
func (x *text) targets(source int) (targets []int) {
	for i := max(0, source-maxDistance); i < min(len(x.units), source+maxDistance+1); i++ {
		if i != source {
			targets = append(targets, i)
		}
	}
	return targets
}

// pairs returns every ordered pair that may be linked.
func (x *text) pairs() (pairs []example) {
	for source, u := range x.units {
		for _, target := range x.targets(source) {
			pairs = append(pairs, example{x, source, target, len(u.words) + len(x.units[target].words)})
		}
	}
	return pairs
}

// eachUnit returns an example for each unit that passes a test.
func (x *text) eachUnit(keep func(*unit) bool) (examples []example) {
	for i, u := range x.units {
		if keep(u) {
			examples = append(examples, example{text: x, unit: i, size: len(u.words)})
		}
	}
	return examples
}

// whole returns the text as one example, if it has so many units.
func (x *text) whole(least int) []example {
	if len(x.units) < least {
		return nil
	}
	e := example{text: x}
	for _, u := range x.units {
		e.size += len(u.words)
	}
	return []example{e}
}

func unitsOf(batch []example) []*unit {
	units := make([]*unit, len(batch))
	for i, e := range batch {
		units[i] = e.units[e.unit]
	}
	return units
}

func rolesOf(units []*unit) []int {
	roles := make([]int, len(units))
	for i, u := range units {
		roles[i] = u.role
	}
	return roles
}
