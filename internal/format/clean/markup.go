// Package clean tidies the values that exports hold: it removes markup and
// stray white space from text, and brings identifiers to one spelling.
package clean

import (
	"html"
	"regexp"
	"strings"
)

// Entities decodes character references. Unlike a browser, it needs their
// semicolon, so that "R&D&notes" stays as it is.
func Entities(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for {
		at := strings.IndexByte(s, '&')
		if at < 0 {
			b.WriteString(s)
			return b.String()
		}
		b.WriteString(s[:at])
		s = s[at:]
		ref := s[:strings.IndexByte(s[:min(len(s), 34)], ';')+1]
		decoded := html.UnescapeString(ref)
		if ref == "" || strings.ContainsAny(ref[1:], "& ") || len(decoded) > 1 && strings.HasSuffix(decoded, ";") {
			ref, decoded = "&", "&"
		}
		b.WriteString(decoded)
		s = s[len(ref):]
	}
}

// Element says how an HTML, JATS or MathML element affects the text in it.
type Element uint8

// The kinds of element.
const (
	NotElement Element = iota
	Inline
	Superscript
	Block
	Heading
	Hidden // holds no prose
)

var elements = func() map[string]Element {
	m := map[string]Element{"sup": Superscript}
	for kind, names := range map[Element]string{
		Inline: `a abbr b big bold cite code del em email ext-link font i img inf inline-formula inline-graphic ins italic
			mark math mfenced mfrac mi mn mo mover mrow mspace msqrt mstyle msub msubsup msup mtext munder monospace named-content
			sc scp semantics small small-caps span strike strong styled-content sub tex-math tt u underline uri xref alternatives`,
		Block: `abstract abstracttext blockquote body br break center dd def def-item div dl dt head hr html li list list-item ol p para pre
			sec section simple-para table tbody td term th thead tr ul disp-formula disp-quote`,
		Heading: `h1 h2 h3 h4 h5 h6 title section-title`,
		Hidden:  `script style annotation`,
	} {
		for name := range strings.FieldsSeq(names) {
			m[name] = kind
		}
	}
	return m
}()

// Classify returns the kind of the element with a local name.
func Classify(name string) Element { return elements[name] }

// Exponent returns the caret that keeps 10<sup>6</sup> from becoming 106, or ""
// where the superscript is not a number after a number.
func Exponent(before, superscript string) string {
	superscript = strings.TrimLeft(superscript, "-−–+")
	if before != "" && isDigit(before[len(before)-1]) && superscript != "" && isDigit(superscript[0]) {
		return "^"
	}
	return ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// tagPattern needs every attribute to have a value, so "a<b and c>d" is no tag.
var tagPattern = regexp.MustCompile(`^<(/?)(?:([a-zA-Z][a-zA-Z0-9]*):)?([a-zA-Z][a-zA-Z0-9-]*)` +
	`(?:\s+[a-zA-Z][\w:.-]*\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>=]+))*\s*/?>`)

// readTag reads the tag or comment that s starts with. size is 0 if there is none.
func readTag(s string) (kind Element, closing bool, size int) {
	s = s[:min(len(s), 1000)]
	if strings.HasPrefix(s, "<!--") {
		if end := strings.Index(s, "-->"); end > 0 {
			return Inline, false, end + len("-->")
		}
	}
	if len(s) < len("<p>") || s[1] < 'A' && s[1] != '/' {
		return NotElement, false, 0
	}
	m := tagPattern.FindStringSubmatch(s)
	if m == nil {
		return NotElement, false, 0
	}
	if kind = elements[strings.ToLower(m[3])]; kind == NotElement {
		if m[2] == "" {
			return NotElement, false, 0
		}
		kind = Inline // any name with a namespace, as in <mml:mtable>
	}
	return kind, m[1] != "" || strings.HasSuffix(m[0], "/>"), len(m[0])
}

// Part is a piece of text under a heading, which may be empty.
type Part struct{ Label, Text string }

// splitMarkup removes tags and entities and cuts s at its heading elements.
// Blocks end in a blank line.
func splitMarkup(s string) []Part {
	// Twice, for exports that escape what was escaped already.
	s = Entities(Entities(s))
	if !strings.Contains(s, "<") {
		return []Part{{Text: s}}
	}
	var parts []Part
	var b strings.Builder
	label, hidden := "", false
	for {
		at := strings.IndexByte(s, '<')
		if at < 0 {
			b.WriteString(s)
			return append(parts, Part{label, b.String()})
		}
		kind, closing, size := readTag(s[at:])
		if size == 0 {
			at++
		}
		if !hidden {
			b.WriteString(s[:at])
		}
		s = s[at+size:]
		switch {
		case kind == Hidden:
			hidden = !closing
		case kind == Block:
			b.WriteString("\n\n")
		case kind == Superscript && !closing:
			b.WriteString(Exponent(b.String(), s))
		case kind == Heading && closing && label == "" && b.Len() <= maxLabel:
			label = b.String()
			b.Reset()
		case kind == Heading:
			parts, label = append(parts, Part{label, b.String()}), ""
			b.Reset()
		}
	}
}

// maxLabel is the length in bytes beyond which a heading element is taken for prose.
const maxLabel = 120

// StripMarkup removes real tags and decodes entities, and changes nothing else:
// "p<0.05 and age>65" stays. Headings become paragraphs.
func StripMarkup(s string) string {
	if strings.IndexByte(s, '<') < 0 && strings.IndexByte(s, '&') < 0 {
		return s
	}
	var pieces []string
	for _, p := range splitMarkup(s) {
		for _, piece := range []string{p.Label, p.Text} {
			if piece != "" {
				pieces = append(pieces, piece)
			}
		}
	}
	return strings.Join(pieces, "\n\n")
}
