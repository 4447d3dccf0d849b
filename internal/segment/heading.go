package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxHeading is the length of the longest heading, in bytes.
const maxHeading = 80

// form says how sure a heading is.
type form uint8

const (
	formNone  form = iota
	formFaint      // "Design Thinking ...": a heading only in a text that has others
	formPlain      // "RESULTS:", or "Results" on a line of its own
)

type heading struct {
	label string
	topic topic
	form  form
	colon bool
}

// classify returns the topic of a heading that is known to be one.
func classify(label string) topic {
	t, _ := readLabel(label)
	return t
}

// readLabel returns the topic of a label, and how many of its words are not in the vocabulary.
func readLabel(label string) (t topic, unknown int) {
	label = plurals.Replace(strings.ToLower(label))
	words := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
	if t, ok := phrases[strings.Join(words, " ")]; ok {
		return t, 0
	}
	for _, word := range words {
		if topics[word] == topicUnknown {
			unknown++
		}
		t = max(t, topics[word])
	}
	if t.hides() && unknown > 0 && !strings.Contains(label, "trial registration") {
		t = topicOther // "Conflict resolution"
	}
	return t, unknown
}

// matchHeading reads the heading that s starts with, if any, and returns its
// size with the punctuation and space that follow it.
func matchHeading(s string) (heading, int) {
	lead := len(run(s, func(c byte) bool { return c == '#' || c == '*' || c == '[' || c == ' ' }))
	if !isLetter(at(s, lead)) {
		return heading{}, 0
	}
	var best heading
	size := 0
	for _, end := range labelEnds(s[lead:]) {
		label := s[lead : lead+end]
		rest := strings.TrimLeft(s[lead+end:], "*]")
		h, after := judgeHeading(label, rest)
		if h.form != formNone && (h.form >= best.form || best.topic != topicAbstract && !best.colon) {
			best, size = h, len(s)-len(after)
		}
		if best.topic == topicAbstract || best.topic == topicTitle {
			break // "Abstract Background:" is two headings
		}
	}
	return best, size
}

// labelEnds returns the offsets at which a label at the start of s could end,
// shortest first. It is nil for nearly every sentence.
func labelEnds(s string) []int {
	var ends []int
	unknown, shouted, core := 0, true, false
	for i := 0; i < min(len(s), maxHeading); {
		word := headingWord(s[i:])
		if word == "" {
			break
		}
		t, capitals := lookup(topics, word), all(word, isUpper)
		switch conjunction := strings.EqualFold(word, "and") || strings.EqualFold(word, "or"); {
		case t == topicJoiner && (i == 0 || capitalised(word) && !conjunction):
			return ends // "Results The ..."
		case i > 0 && t != topicJoiner && capitals != shouted && isUpper(word[0]) && (core || capitals && t > topicModifier):
			return ends // "RESULTS Patients ..."
		case t != topicJoiner:
			shouted, core = shouted && capitals, core || t > topicModifier
		}
		if t == topicUnknown {
			unknown++
		}
		i += len(word)
		for _, suffix := range [...]string{"(s)", "'s", "’s", "'", "’", ".gov"} {
			if hasPrefixFold(s[i:], suffix) {
				i += len(suffix)
				break
			}
		}
		// Words outside the vocabulary count only in capitals or in one of the phrases.
		next := at(strings.TrimLeft(s[i:min(len(s), i+3)], " "), 0)
		if t != topicJoiner && (unknown == 0 || shouted && len(word) > 2 && i > len(word) || next == ':' || next == 0 || next == '\n' || next == '\r') {
			ends = append(ends, i)
		}
		if unknown > 3 && !shouted {
			break
		}
		gap := run(s[i:], func(c byte) bool { return strings.IndexByte(" ,/&-", c) >= 0 })
		if gap == "" || len(gap) > 3 || gap == " - " {
			break
		}
		i += len(gap)
	}
	return ends
}

// headingWord returns the first word of s, which in "BackgroundSmoking" and
// "RESULTSThe" ends where the case changes.
func headingWord(s string) string {
	word := run(s, isLetter)
	for i := 3; i < len(word); i++ {
		if isUpper(word[i]) && (isLower(word[i-1]) || isLower(at(word, i+1)) || i == len(word)-1 && word[i] == 'A') &&
			lookup(topics, word[:i]) > topicJoiner {
			return word[:i]
		}
	}
	return word
}

// judgeHeading decides whether label is a heading, given the rest of its
// sentence, and returns what follows the heading.
func judgeHeading(label, rest string) (heading, string) {
	next := strings.TrimLeft(rest, " \t\u00a0")
	mark, markSize := utf8.DecodeRuneInString(next)
	after := trimLeft(strings.TrimLeft(next[markSize:], "*-–—"))
	shouted := !strings.ContainsFunc(strings.TrimSuffix(label, "(s)"), unicode.IsLower)
	first, _ := utf8.DecodeRuneInString(next)
	glued := len(next) == len(rest)
	if unicode.IsLower(first) && (!shouted || glued) {
		return heading{}, "" // "Results show that"
	}

	t, unknown := readLabel(label)
	h := heading{label: label, topic: t, form: formPlain, colon: mark == ':' || mark == '：'}
	if isLower(label[0]) && (!h.colon || t < topicObjective && !strings.HasPrefix(label, "method")) {
		return heading{}, ""
	}
	if unknown > 0 || t <= topicModifier {
		words := len(strings.Fields(label))
		switch {
		case h.colon && (hasPrefixFold(label, "implications for ") || hasPrefixFold(label, "relevance to ") || hasPrefixFold(label, "conclusions and ")):
		case !h.colon || !shouted:
			return heading{}, ""
		case t > topicModifier && len(label) > 10: // "ETHNOPHARMACOLOGICAL RELEVANCE:"
			if unknown > 1 {
				h.form = formFaint
			}
		case unknown == 0 || words > 2 && len(label) > 15:
			h.topic, h.form = topicOther, formFaint
		default: // "NSAID:"
			return heading{}, ""
		}
		return h, after
	}

	switch {
	case h.colon:
		return h, after
	case next == "" || mark == '\n' || mark == '\r':
		if isLower(at(trimLeft(next), 0)) && !shouted {
			return heading{}, "" // a hard-wrapped line
		}
		return h, trimLeft(next)
	case mark == '.' && (after == "" || len(after) < len(next)-1 || capitalised(after) || t == topicAbstract):
		if !shouted && (t == topicMethods || t == topicOther || t == topicDiscussion) && !hasPrefixFold(label, "method") {
			h.form = formFaint // "SETTING: Primary care. Patients."
		}
		return h, after
	case mark == '—' || mark == '–' || mark == '-':
		if mark != '—' && at(next, markSize) != '-' && glued && !isOpener(after) && at(next, markSize) != ' ' {
			if !capitalised(after) || t == topicMethods && !hasPrefixFold(label, "method") {
				return heading{}, "" // "Patient-Reported"
			}
			h.form = formFaint
		}
		return h, after
	case unicode.IsLower(first): // "OBJECTIVE to describe", but not "RESULTS were mixed"
		if word := run(next, isLetter); lookup(predicates, word) || strings.HasSuffix(word, "ed") && t == topicResults {
			return heading{}, ""
		}
		h.form = formFaint
	case !unicode.IsUpper(first) && !unicode.IsDigit(first) && !strings.ContainsRune(`"“‘'(•`, first):
		return heading{}, ""
	case shouted && !capitalised(next) && strings.ToUpper(next[:min(len(next), maxToken)]) == next[:min(len(next), maxToken)] && !glued && isUpper(next[0]):
		return heading{}, "" // a text all in capitals
	case first == '(' && !isEnumerator(run(next, notSpace)):
		return heading{}, "" // "Patients (n = 40) were"
	case t.hides() && t != topicKeywords && !shouted:
		h.form = formFaint
	case isOpener(next) && !titleCased(next) || (shouted || glued) && capitalised(next) || t == topicAbstract && !titleCased(next):
	case t == topicConclusions || t == topicKeywords:
	case (t == topicResults || t == topicBackground || hasPrefixFold(label, "method")) && capitalised(next) && next[1] != ' ' && !titleCased(next):
	case !shouted && (titleCased(next) && t != topicMethods || t == topicMethods && !hasPrefixFold(label, "method") && !capitalised(next) && !isUpper(next[0])):
		return heading{}, "" // "Patients 65 years or older"
	default:
		h.form = formFaint
	}
	return h, next
}

// predicates are words that carry on a sentence whose subject looks like a heading.
var predicates = setOf(`is are was were has have had show shows suggest suggests indicate indicates reveal reveals
	demonstrate confirm support provide highlight include also of from for on in with and that can may will should`)

func notCapital(r rune) bool { return unicode.IsLower(r) || unicode.IsDigit(r) || r == ')' }

// titleCased reports whether s goes on like a title, with its longer words capitalised.
func titleCased(s string) bool {
	long := 0
	for word := range strings.FieldsSeq(s[:min(len(s), maxHeading)]) {
		if len(word) > 4 {
			if isLower(word[0]) {
				return false
			}
			long++
		}
	}
	return long > 2
}

// headingInterrupts reports whether rest starts with a heading although the
// sentence before it has no full stop, as in "a teaching hospital PARTICIPANTS: ...".
func headingInterrupts(before, rest string) bool {
	last := before[len(before)-1]
	word := headingWord(rest)
	if isUpper(last) || last != ' ' && !isLower(last) && !isDigit(last) && last != ')' || lookup(topics, word) <= topicJoiner {
		return false
	}
	h, size := matchHeading(rest)
	if h.form != formPlain || size == len(rest) && !h.colon {
		return false
	}
	previous := lastToken(strings.TrimRight(before, " "))
	if previous == "" || isEnumerator(previous) && previous[0] == '(' && len(before) <= len(previous)+2 ||
		lookup(joiners, previous) || strings.ContainsAny(previous[len(previous)-1:], ",/&#*'.") {
		return false
	}
	if all(word, isUpper) {
		return len(h.label) > 3 && strings.ContainsFunc(previous, notCapital) && (h.colon || isOpener(rest[size:]))
	}
	core := h.topic >= topicObjective || h.topic == topicKeywords || h.topic == topicAbstract || hasPrefixFold(word, "method")
	return core && (h.colon || isOpener(rest[size:])) && !capitalised(previous)
}

var plurals = strings.NewReplacer("(s)", "s", "'s", "", "’s", "")
