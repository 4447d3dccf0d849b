package question

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Glossary holds the abbreviations that one record defines.
type Glossary []definition

type definition struct {
	spelling    string   // the first word of the abbreviation as written, without a plural s
	short, long []string // terms
}

// Glossary finds definitions of the form "long form (LF)" or "long form [LF]", by
// the method of Schwartz and Hearst: the abbreviation's letters occur in order in
// the words before it, the first at the start of a word.
func (a *Analyzer) Glossary(texts ...string) (g Glossary) {
	const longest = 200 // bytes before the bracket that may hold the long form
	for _, text := range texts {
		for at := range len(text) {
			if text[at] != '(' && text[at] != '[' {
				continue
			}
			inside := text[at+1 : min(at+16, len(text))]
			end := strings.IndexAny(inside, ")],;")
			if end < 0 || !isAbbreviation(inside[:end]) {
				continue
			}
			short := inside[:end]
			long := longForm(short, text[max(at-longest, 0):at])
			d := definition{short: a.terms(short), long: a.terms(long)}
			for w := range words(short) {
				d.spelling = strings.TrimSuffix(w.text, "s")
				break
			}
			known := slices.ContainsFunc(g, func(e definition) bool { return e.spelling == d.spelling && slices.Equal(e.short, d.short) })
			if len(d.short) > 0 && len(d.long) > 0 && !slices.Equal(d.short, d.long) && !known && len(g) < maxDefinitions {
				g = append(g, d)
			}
		}
	}
	return g
}

const maxDefinitions = 100

func isAbbreviation(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return (unicode.IsLetter(first) || unicode.IsDigit(first)) && strings.ContainsFunc(s, unicode.IsUpper) &&
		utf8.RuneCountInString(s) <= 10 && strings.Count(s, " ") <= 1 && !strings.ContainsAny(s, "=<>%")
}

// longForm returns the shortest end of before that short abbreviates, or "".
func longForm(short, before string) string {
	if i := strings.LastIndexAny(before, ".;:()[]"); i >= 0 {
		before = before[i+1:]
	}
	alphanumeric := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	letters := slices.DeleteFunc([]rune(strings.ToLower(short)), func(r rune) bool { return !alphanumeric(r) })
	text := []rune(before)
	at := len(text)
	for i, letter := range slices.Backward(letters) {
		for at--; at >= 0; at-- {
			if unicode.ToLower(text[at]) == letter && (i > 0 || at == 0 || !alphanumeric(text[at-1])) {
				break
			}
		}
		if at < 0 {
			return ""
		}
	}
	long := strings.TrimSpace(string(text[at:]))
	if len(strings.Fields(long)) > min(len(letters)+5, 2*len(letters)) {
		return ""
	}
	return long
}

// run is a sequence of terms, and the bytes of the text that each stands for.
type run struct {
	terms  []string
	places []word
}

// passage is a text as terms, and the stretches of it that its glossary can reword.
type passage struct {
	run
	variants []run
}

func (a *Analyzer) read(text string, glossary Glossary) (p passage) {
	for w := range words(text) {
		if t := a.term(w.text); t != "" {
			p.terms, p.places = append(p.terms, t), append(p.places, w)
		}
	}
	for i := range p.terms {
		for _, d := range glossary {
			// Case tells the abbreviation "AS" from the word "as".
			if startsWith(p.terms[i:], d.short) && strings.TrimSuffix(p.places[i].text, "s") == d.spelling {
				p.variants = append(p.variants, p.reword(i, i+len(d.short), d.long))
			} else if startsWith(p.terms[i:], d.long) && !stopWords[strings.ToLower(d.spelling)] {
				p.variants = append(p.variants, p.reword(i, i+len(d.long), d.short))
			}
		}
	}
	return p
}

func startsWith(terms, prefix []string) bool {
	return len(terms) >= len(prefix) && slices.Equal(terms[:len(prefix)], prefix)
}

// reword replaces the terms [from, to), and keeps a few neighbours on each side.
func (r run) reword(from, to int, other []string) run {
	const neighbours = 2
	left, right := max(from-neighbours, 0), min(to+neighbours, len(r.terms))
	place := word{start: r.places[from].start, end: r.places[to-1].end}
	return run{
		terms:  slices.Concat(r.terms[left:from], other, r.terms[to:right]),
		places: slices.Concat(r.places[left:from], slices.Repeat([]word{place}, len(other)), r.places[to:right]),
	}
}
