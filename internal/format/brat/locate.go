package brat

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/argmine/argmine/internal/textpos"
)

// fragment is one part of a span. brat splits a span at every line end.
type fragment struct{ start, end int }

// parseFragments reads "0 5" or "0 5;6 10".
func parseFragments(offsets string) ([]fragment, bool) {
	var parts []fragment
	last := 0
	for part := range strings.SplitSeq(offsets, ";") {
		f := strings.Fields(part)
		if len(f) != 2 {
			return nil, false
		}
		start, err1 := strconv.Atoi(f[0])
		end, err2 := strconv.Atoi(f[1])
		if err1 != nil || err2 != nil || start < last || end <= start {
			return nil, false
		}
		parts, last = append(parts, fragment{start, end}), end
	}
	return parts, true
}

// miscounts are the ways in which other tools count a text. Each gives the
// number of units that such a tool sees in r, given the code point before it.
var miscounts = []struct {
	name  string
	width func(prev, r rune) int
}{
	{"CRLF was counted as one character", func(prev, r rune) int { return 1 - count(prev == '\r' && r == '\n') }},
	{"a line end was counted as two characters", func(prev, r rune) int { return 1 + count(prev != '\r' && r == '\n') }},
	{"the byte order mark was not counted", func(_, r rune) int { return 1 - count(r == '\ufeff') }},
	{"UTF-16 units were counted", func(_, r rune) int { return utf16.RuneLen(r) }},
	{"bytes were counted", func(_, r rune) int { return utf8.RuneLen(r) }},
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// locator checks spans against their quotes.
type locator struct {
	text  string
	index textpos.Index
}

func newLocator(text string) locator { return locator{text, textpos.New(text)} }

func (l locator) slice(start, end int) string {
	return l.text[l.index.Byte(start):l.index.Byte(end)]
}

// fold removes the differences in white space that an .ann line cannot hold.
func fold(s string) string { return strings.Join(strings.Fields(s), " ") }

func (l locator) quote(parts []fragment) string {
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = l.slice(p.start, p.end)
	}
	return fold(strings.Join(texts, " "))
}

// find returns the code points that hold quote. If they are not parts as
// written, repair says why.
func (l locator) find(parts []fragment, quote string) (found []fragment, repair string, ok bool) {
	want := fold(quote)
	matches := func(parts []fragment) bool {
		return parts[len(parts)-1].end <= l.index.Len() && l.quote(parts) == want && want != ""
	}
	if matches(parts) {
		return parts, "", true
	}
	for _, m := range miscounts {
		if moved := l.recount(parts, m.width); matches(moved) {
			return moved, m.name, true
		}
	}
	if quote = strings.TrimSpace(quote); quote != "" && strings.Count(l.text, quote) == 1 {
		at := strings.Index(l.text, quote)
		return []fragment{{l.index.Point(at), l.index.Point(at + len(quote))}}, "the quote occurs once, elsewhere", true
	}
	return nil, "", false
}

// recount converts offsets in another tool's units to code points.
func (l locator) recount(parts []fragment, width func(prev, r rune) int) []fragment {
	units := make([]int, 1, l.index.Len()+1) // units[i] precede code point i
	var prev rune
	for _, r := range l.text {
		units = append(units, units[len(units)-1]+width(prev, r))
		prev = r
	}
	moved := make([]fragment, len(parts))
	for i, p := range parts {
		after, _ := slices.BinarySearch(units, p.start+1)
		end, _ := slices.BinarySearch(units, p.end)
		start := max(after-1, 0)
		moved[i] = fragment{start, max(start, end)}
	}
	return moved
}
