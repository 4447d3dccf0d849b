package segment

import (
	"strings"
	"unicode/utf8"
)

// maxBracket is the longest bracketed aside, in bytes, that is kept in one sentence.
const maxBracket = 300

// splitter cuts ranges of a text into pieces.
type splitter struct {
	text    string
	pieces  []piece
	owner   int
	start   int // where the piece being read began
	newPara bool
}

// cut ends the current piece at end.
func (s *splitter) cut(end int) {
	if span := trim(s.text, Span{s.start, end}); !span.Empty() {
		s.pieces = append(s.pieces, piece{Span: span, owner: s.owner, newPara: s.newPara})
		s.newPara = false
	}
	s.start = end
}

// split appends the pieces of block.
func (s *splitter) split(block Span, owner int) {
	s.start, s.owner = block.Start, owner
	text := s.text[:block.End]
	line := block.Start // where the current line began
	aside := 0          // where the bracket that is open now closes
	for i := block.Start; i < len(text); i++ {
		switch c := text[i]; {
		case isLower(c) || c == ' ':
		case c == '.' || c == '?' || c == '!':
			if i < aside && (i+2 != aside || !opensAside(text[s.start:i])) {
				continue
			}
			if end := sentenceEnd(text, s.start, i); end > 0 {
				s.cut(end)
				i = end - 1
			}
		case c == '(' || c == '[':
			size := bracketSize(text[i:])
			switch {
			case size > 0 && isMarker(text[i:i+size]):
				s.cut(i)
				i += size + len(run(text[i+size:], func(c byte) bool { return c == '.' }))
				s.cut(i)
				i--
			case i >= aside && startsCopyright(text[i:]):
				s.cutNotice(i)
			case i >= aside && size == len("(1)") && isDigit(text[i+1]) && hasColonHeading(text[i+size:]):
				s.cut(i) // "(2) Methods:"
			case i >= aside:
				aside = i + size
			}
		case c == '\n' || c == '\r' && at(text, i+1) != '\n':
			rest := trimLeft(text[i:])
			next := len(text) - len(rest)
			gap := text[i:next]
			blank := strings.Count(gap, "\n") > 1 || strings.Count(gap, "\r") > 1
			if blank || lineEndsSentence(text[line:i], rest) {
				s.cut(i)
				s.newPara = s.newPara || blank
				aside = 0
			}
			line, i = next, next-1
		case isUpper(c):
			if i >= aside && i > s.start && headingInterrupts(text[s.start:i], text[i:]) {
				s.cut(i)
			} else if c == 'C' && i >= aside && startsCopyright(text[i:]) {
				s.cutNotice(i)
			}
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(text[i:])
			switch {
			case r == '©' && i >= aside && startsCopyright(text[i:]):
				s.cutNotice(i)
			case r == '•' && (i == s.start || !notSpace(text[i-1]) || text[i-1] == '.' || text[i-1] == ':') && startsItem(text[i+size:]):
				s.cut(i)
				s.start = i + size
			case r == '。' || r == '！' || r == '？' || r == '\u2029':
				s.cut(i + size)
			}
			i += size - 1
		}
	}
	s.cut(len(text))
}

// cutNotice starts a piece at a copyright sign, unless "Copyright" or "Crown" has just started one.
func (s *splitter) cutNotice(i int) {
	if before := s.text[s.start:i]; len(before) > maxToken || !lookup(noticeLeads, strings.TrimSpace(before)) {
		s.cut(i)
	}
}

var noticeLeads = map[string]bool{"copyright": true, "copyright:": true, "crown": true, "crown copyright": true}

func hasColonHeading(s string) bool {
	h, _ := matchHeading(s)
	return h.form == formPlain && h.colon
}

// startsItem tells a bullet from a multiplication sign, as in "ml • min".
func startsItem(rest string) bool { return isUpper(at(strings.TrimLeft(rest, " \t"), 0)) }

// opensAside reports whether a sentence is itself in brackets.
func opensAside(sentence string) bool {
	c := at(trimLeft(sentence[:min(len(sentence), maxToken)]), 0)
	return c == '(' || c == '['
}

// bracketSize returns the length of the bracketed text that s starts with, or 0
// if it does not close soon. Intervals such as "(0, 1]" mix the two shapes.
func bracketSize(s string) int {
	depth := 0
	for i := range min(len(s), maxBracket) {
		switch s[i] {
		case '(', '[':
			depth++
		case ')', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// maxWrap is the widest line, in bytes, that is taken to be hard-wrapped.
const maxWrap = 135

// lineEndsSentence tells the end of a title, heading or list item from a
// hard-wrapped line. rest starts with the next line.
func lineEndsSentence(line, rest string) bool {
	line = strings.TrimSpace(line)
	next := rest[:min(len(rest), 2*maxWrap)]
	if end := strings.IndexAny(next, "\r\n"); end >= 0 {
		next = next[:end]
	}
	if h, _ := matchHeading(next); h.form == formPlain && !isLower(next[0]) && (h.colon || !lookup(joiners, lastToken(line))) {
		return true
	}
	if h, size := matchHeading(line); h.form == formPlain && size == len(line) && !isLower(at(next, 0)) {
		return true
	}
	if at(next, 1) == ' ' && (next[0] == '-' || next[0] == '*') && capitalised(next[2:]) {
		return true
	}
	if !capitalised(next) || strings.HasSuffix(line, ",") || strings.HasSuffix(line, "-") || strings.HasSuffix(line, ".") ||
		lookup(joiners, lastToken(line)) {
		return false
	}
	wouldHaveFitted := len(line)+len(run(next, notSpace))+15 < len(next)
	return wouldHaveFitted || len(line) > maxWrap || isOpener(next)
}

// joiners are words that no sentence ends with.
var joiners = setOf("a an the and or of in on at to by for from with than between versus as that")
