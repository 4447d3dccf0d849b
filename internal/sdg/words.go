package sdg

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is a word of a text.
type token struct {
	start, end int // bytes
	// joined means that only white space, hyphens and the like lie between
	// this word and the one before, so that a phrase may run across.
	joined bool
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || r == '\u00ad'
}

// appendTokens appends the runs of letters and digits in text, less any possessive s.
func appendTokens(tokens []token, text string) []token {
	start, last := -1, -1
	finish := func(end int) {
		gap := text[max(last, 0):start]
		if possessive := (gap == "'" || gap == "’") && last >= 0 && strings.EqualFold(text[start:end], "s"); !possessive {
			tokens = append(tokens, token{start, end, last >= 0 && joins(gap)})
		}
		start, last = -1, end
	}
	for i, r := range text {
		if word := isWordRune(r); word && start < 0 {
			start = i
		} else if !word && start >= 0 {
			finish(i)
		}
	}
	if start >= 0 {
		finish(len(text))
	}
	return tokens
}

// joins reports whether a phrase may run across gap. A bare full stop, as in PM2.5, is no break.
func joins(gap string) bool {
	return gap == " " || gap == "." || !strings.ContainsAny(gap, ".;:!?")
}

// lower returns a word in lower case and without accents.
func lower(word string) string {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return strings.Map(func(r rune) rune {
				if unicode.Is(unicode.Mn, r) || r == '\u00ad' {
					return -1
				}
				return unicode.ToLower(r)
			}, norm.NFKD.String(word))
		}
	}
	return strings.ToLower(word)
}

// fold returns what the spellings and numbers of a lower-case word have in common.
func fold(word string) string {
	word = american(singular(word))
	// No rule tells "calories" from "policies", so "calorie" moves to meet "calory".
	switch n := len(word); {
	case n < 5:
	case strings.HasSuffix(word, "ie"):
		return word[:n-2] + "y"
	case strings.HasSuffix(word, "che"), strings.HasSuffix(word, "oe"):
		return word[:n-1]
	}
	return word
}

// notPlurals end in s, but without it are another word or none.
var notPlurals = map[string]bool{
	"aids": true, "arms": true, "news": true, "species": true, "series": true, "diabetes": true, "rabies": true,
	"measles": true, "customs": true, "gas": true, "biogas": true, "bias": true, "overseas": true, "goods": true,
	"rights": true, "economics": true, "politics": true, "statistics": true, "remains": true,
}

var irregularPlurals = map[string]string{
	"women": "woman", "children": "child", "viruses": "virus", "gases": "gas", "biases": "bias", "crises": "crisis",
	"censuses": "census", "buses": "bus", "tsunamis": "tsunami", "analyses": "analysis", "midwives": "midwife",
}

func singular(word string) string {
	if s, ok := irregularPlurals[word]; ok {
		return s
	}
	n := len(word)
	if n < 4 || word[n-1] != 's' || notPlurals[word] {
		return word
	}
	switch ends := func(s string) bool { return strings.HasSuffix(word, s) }; {
	case ends("ss"), ends("us"), ends("is"):
		return word
	case ends("ies") && n > 4:
		return word[:n-3] + "y"
	case ends("sses"), ends("xes"), ends("ches"), ends("shes"), ends("oes") && n > 5:
		return word[:n-2]
	}
	return word[:n-1]
}

// spellings pairs pieces of British words with their American forms.
var spellings = [][2]string{
	{"labour", "labor"}, {"behaviour", "behavior"}, {"neighbour", "neighbor"}, {"honour", "honor"},
	{"programme", "program"}, {"centre", "center"}, {"ageing", "aging"}, {"licence", "license"},
	{"aemi", "emi"}, {"haem", "hem"}, {"paed", "ped"}, {"rrhoea", "rrhea"}, {"caesar", "cesar"}, {"foet", "fet"},
	{"tumour", "tumor"}, {"sulph", "sulf"}, {"enrolment", "enrollment"},
}

// american returns the American spelling of a lower-case word.
func american(word string) string {
	if len(word) < 5 {
		return word
	}
	for _, s := range spellings {
		if strings.Contains(word, s[0]) && !strings.HasPrefix(word, "programmed") {
			word = strings.Replace(word, s[0], s[1], 1)
		}
	}
	for _, ending := range [...]string{"isation", "isations", "isational", "ise", "ised", "ising", "iser", "isers"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && takesIze(stem) {
			return stem + "iz" + ending[2:]
		}
	}
	return word
}

// takesIze tells "organ" and "fertil" from the "enterpr" and "exerc" of words that only end in -ise.
func takesIze(stem string) bool {
	return len(stem) >= 4 && !strings.HasSuffix(stem, "pr") && !strings.HasSuffix(stem, "vert") &&
		!strings.HasSuffix(stem, "exerc") && !strings.ContainsAny(stem[len(stem)-1:], "aeiouvw")
}

// isAcronym reports whether word has two or more capitals and, but for a plural s, no small letter.
func isAcronym(word string) bool {
	capitals := 0
	for _, r := range strings.TrimSuffix(word, "s") {
		if unicode.IsLower(r) {
			return false
		}
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return capitals >= 2
}
