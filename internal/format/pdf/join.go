package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

func newPaper(lines []line) paper {
	p := paper{lines, map[string]bool{}}
	cut := false
	for _, l := range lines {
		words := strings.Fields(strings.ToLower(l.text))
		for i, word := range words {
			if (i > 0 || !cut) && !strings.HasSuffix(word, "-") {
				p.words[strings.TrimFunc(word, notLetter)] = true
			}
		}
		cut = strings.HasSuffix(l.text, "-")
	}
	return p
}

// paragraphs joins lines. A paragraph ends at an empty line, at a heading in
// another type, and where a sentence ends before an indent or a gap.
func (p paper) paragraphs(lines []line) []string {
	var paragraphs []string
	var text []byte
	own := dominant(lines)
	heading := func(l line) bool { return l.style != own && isHeading(l.text) && strings.Count(l.text, " ") < 5 }
	for i, l := range lines {
		if len(text) > 0 {
			last := lines[i-1]
			indent, drop := l.left-last.left, l.top-last.top
			switch {
			case l.text == "", heading(last) && len(text) == len(last.text),
				endsSentence(last.text) && (heading(l) || indent > 0.5*l.size && indent < 5*l.size || drop > 1.9*l.size && drop < 4*l.size):
				paragraphs, text = append(paragraphs, string(text)), text[:0]
			case !strings.HasSuffix(last.text, "-") && !strings.HasSuffix(last.text, "–") || strings.HasSuffix(last.text, " -") || strings.HasSuffix(last.text, " –"):
				text = append(text, ' ')
			case p.isBroken(last.text, l.text):
				text = text[:len(text)-1]
			}
		}
		text = append(text, l.text...)
	}
	if len(text) > 0 {
		paragraphs = append(paragraphs, string(text))
	}
	return paragraphs
}

// prefixes keep their hyphen when the paper gives no other hint.
var prefixes = map[string]bool{
	"non": true, "self": true, "well": true, "long": true, "short": true, "high": true, "low": true, "double": true,
	"cross": true, "cost": true, "placebo": true, "first": true, "half": true, "twenty": true, "thirty": true,
}

// isBroken reports whether the hyphen that ends a line breaks one word, and
// does not join two. The paper's own spelling elsewhere decides first.
func (p paper) isBroken(before, after string) bool {
	before, ok := strings.CutSuffix(before, "-")
	head := strings.ToLower(before[len(strings.TrimRightFunc(before, unicode.IsLetter)):])
	tail := after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsLetter))]
	first, _ := utf8.DecodeRuneInString(tail)
	switch {
	case !ok || len(head) < 2 || !unicode.IsLower(first), p.words[head+"-"+tail]:
		return false
	case p.words[head+tail]:
		return true
	}
	return !prefixes[head] && tail != "based" && tail != "related" && tail != "up" && (len(head) < 4 || len(tail) < 4 || !p.words[head] || !p.words[tail])
}
