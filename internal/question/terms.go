// Package question turns what a person asks into a full-text query, and text
// into the terms that such a query matches. Both sides fold case, accents and
// British spellings, and reduce English words to their stems.
package question

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// word is a run of letters and digits, at the bytes [start, end) of its text.
type word struct {
	text       string
	start, end int
}

func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		start := -1
		for i, r := range text {
			inside := unicode.IsLetter(r) || unicode.IsNumber(r) || start >= 0 && unicode.IsMark(r)
			if inside && start < 0 {
				start = i
			} else if !inside && start >= 0 {
				if !yield(word{text[start:i], start, i}) {
					return
				}
				start = -1
			}
		}
		if start >= 0 {
			yield(word{text[start:], start, len(text)})
		}
	}
}

// greek spells out the letters that abstracts write both ways, as in β-blocker.
var greek = map[rune]string{'α': "alpha", 'β': "beta", 'γ': "gamma", 'δ': "delta", 'κ': "kappa", 'ω': "omega"}

// american rewrites pieces of British words. It also changes some words that have
// one spelling only, which is harmless, as it changes them in the question too.
var american = strings.NewReplacer(
	"ae", "e", "oed", "ed", "oes", "es", "oea", "ea", "foet", "fet", "coel", "cel", "sulph", "sulf", "ageing", "aging",
	"umour", "umor", "viour", "vior", "bour", "bor", "vour", "vor", "lour", "lor",
	"centre", "center", "fibre", "fiber", "programme", "program", "isation", "ization", "lyse", "lyze",
)

// fold returns a word without capitals, accents or British spelling.
func fold(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		var plain strings.Builder
		for _, r := range norm.NFKD.String(s) {
			if r = unicode.ToLower(r); greek[r] != "" {
				plain.WriteString(greek[r])
			} else if unicode.IsLetter(r) || unicode.IsNumber(r) {
				plain.WriteRune(r)
			}
		}
		s = plain.String()
	}
	if s = strings.ToLower(s); len(s) < 5 {
		return s
	}
	s = american.Replace(s)
	for _, ending := range [...]string{"e", "es", "ed", "ing", "er", "ers"} {
		if root, ok := strings.CutSuffix(s, "is"+ending); ok && len(root) > 3 {
			return root + "iz" + ending
		}
	}
	return s
}

var irregular = map[string]string{"women": "woman", "men": "man", "children": "child", "mice": "mouse"}

func stem(s string) string {
	if singular, ok := irregular[s]; ok {
		s = singular
	}
	env := snowballstem.NewEnv(s)
	english.Stem(env)
	return env.Current()
}

func term(s string) string {
	// The stemmer leaves the plural of an abbreviation with no vowel, such as RCTs.
	if root, ok := strings.CutSuffix(s, "s"); ok && len(root) > 1 && root == strings.ToUpper(root) {
		s = root
	}
	return stem(fold(s))
}

// Analyzer turns text into terms, and remembers the words that it has met.
// Its zero value is ready. It is not safe for concurrent use.
type Analyzer struct{ known map[string]string }

const maxKnownWords = 50_000

func (a *Analyzer) term(s string) string {
	t, ok := a.known[s]
	if !ok {
		if a.known == nil || len(a.known) >= maxKnownWords {
			a.known = map[string]string{}
		}
		s = strings.Clone(s) // so that the map does not hold on to whole texts
		t = term(s)
		a.known[s] = t
	}
	return t
}

func (a *Analyzer) terms(text string) (terms []string) {
	for w := range words(text) {
		if t := a.term(w.text); t != "" {
			terms = append(terms, t)
		}
	}
	return terms
}

// gap is a term that no question holds. It keeps a phrase from matching across two quotes.
const gap = " \ue000 "

// Index returns the terms of some quotes, separated by spaces. After each quote
// come its abbreviations spelt out and its long forms abbreviated, each between
// its neighbours, so that a phrase matches in either form.
func (a *Analyzer) Index(glossary Glossary, quotes ...string) string {
	var pieces []string
	for _, quote := range quotes {
		passage := a.read(quote, glossary)
		pieces = append(pieces, strings.Join(passage.terms, " "))
		for _, v := range passage.variants {
			pieces = append(pieces, strings.Join(v.terms, " "))
		}
	}
	return strings.Join(pieces, gap)
}
