package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words returns the words that components are labelled and scored by: each run
// of letters, numbers and underscores, and each other character that is not space.
func Words(text string) []Span {
	words := make([]Span, 0, len(text)/4)
	inWord := false
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		joins := r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r)
		switch {
		case joins && inWord:
			words[len(words)-1].End = i + size
		case !unicode.IsSpace(r):
			words = append(words, Span{i, i + size})
		}
		inWord = joins
		i += size
	}
	return words
}

// isBlank reports whether r is space, or as invisible as a byte order mark.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func trimLeft(s string) string { return strings.TrimLeftFunc(s, isBlank) }

func trim(text string, s Span) Span {
	s.Start = s.End - len(trimLeft(text[s.Start:s.End]))
	s.End = s.Start + len(strings.TrimRightFunc(text[s.Start:s.End], isBlank))
	return s
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isUpper(c) || isLower(c) }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// at returns s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// maxToken bounds every look at a neighbouring token, which keeps the cost linear.
const maxToken = 40

// run returns the start of s for as long as its bytes pass the test.
func run(s string, test func(byte) bool) string {
	n := 0
	for n < min(len(s), maxToken) && test(s[n]) {
		n++
	}
	return s[:n]
}

func all(s string, test func(byte) bool) bool { return s != "" && len(run(s, test)) == len(s) }

func notSpace(c byte) bool { return c > ' ' }

// lastToken returns the end of s, back to the last space.
func lastToken(s string) string {
	i := len(s)
	for i > max(0, len(s)-maxToken) && notSpace(s[i-1]) {
		i--
	}
	token := s[i:]
	if j := strings.LastIndexFunc(token, isBlank); j >= 0 {
		return trimLeft(token[j:])
	}
	return token
}

// capitalised reports whether s starts with a word such as "Pain" or "A", as
// opposed to an acronym, a number or a word in lower case.
func capitalised(s string) bool {
	first, size := utf8.DecodeRuneInString(s)
	second, _ := utf8.DecodeRuneInString(s[size:])
	return unicode.IsUpper(first) && (unicode.IsLower(second) || first == 'A' && second == ' ')
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// lookup finds an ASCII word of any case in a table of lower-case keys, without allocating.
func lookup[V any](table map[string]V, word string) V {
	var lower [maxToken]byte
	n := copy(lower[:], word)
	for i, c := range lower[:n] {
		if isUpper(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return table[string(lower[:n])]
}

// tableOf maps each space-separated word of a list to the key of that list.
func tableOf[V comparable](lists map[V]string) map[string]V {
	table := map[string]V{}
	for value, list := range lists {
		for word := range strings.FieldsSeq(list) {
			table[word] = value
		}
	}
	return table
}

func setOf(list string) map[string]bool { return tableOf(map[bool]string{true: list}) }
