package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// abbreviation says what may follow the full stop of a shortened word.
type abbreviation uint8

const (
	notAbbreviated abbreviation = iota
	leadsOn                     // never ends a sentence: "vs."
	leadsToNumber               // ends one unless a number follows: "no."
	leadsToName                 // ends one only before a word such as "The": "et al."
	trails                      // ends one before any capital: "etc."
	unit                        // ends one before a capital or a number, never before "kg-1"
)

var abbreviations = tableOf(map[abbreviation]string{
	leadsOn:       "vs v.s e.g eg i.e ie cf c.f viz versus approx appr incl excl esp dr drs prof mrs mt mts",
	leadsToNumber: "no nos nr fig figs tab eq eqs ref refs vol pp ca sect sec ch art suppl max ave avg est jan feb mar apr jun jul aug sep sept oct nov dec",
	leadsToName:   "al st mr jr sr inc ltd co corp univ dept natl ph.d",
	trails:        "etc sp spp subsp ssp var gen nov cv syn resp wt conc vol% pts ed eds",
	unit: "mg kg ng pg ug mcg µg μg microg microgram micrograms ml dl mol mmol nmol pmol micromol mumol meq iu " +
		"mm cm km hg mmhg min hr hrs wk wks mo yr yrs oz lb lbs beats dyn dyne dynes kcal liter liters litre litres",
})

// openers are words that, capitalised, nearly always start a sentence.
var openers = setOf(`a an the this these those that there their they it its we our in on at of for from to by with
	within without after before during among between over under as although though while whereas when if because since
	despite however thus therefore hence moreover furthermore further additionally also finally overall here both all
	each no none neither most many some such only other several but and yet one two three four five six seven eight nine
	ten twenty thirty forty fifty patients participants subjects results data findings compared using based similarly
	consequently nevertheless conversely mean median`)

// labelled are words that a lone capital names one of, as in "Group B".
var labelled = setOf("group groups arm arms vitamin hepatitis type phase stage grade class part study trial protein factor site model cohort regimen treatment appendix table figure")

func isOpener(s string) bool {
	return capitalised(s) && lookup(openers, run(s, isLetter)) && at(s, 1) != '.'
}

// sentenceEnd returns where the sentence that began at start ends, if the
// punctuation at text[stop] ends it, and otherwise 0.
func sentenceEnd(text string, start, stop int) int {
	end := stop + 1
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !strings.ContainsRune(`)]"'”’»`, r) {
			break
		}
		end += size
	}
	before := text[start:stop]
	if c := at(before, len(before)-1); isLower(c) || c == ')' {
		end += citationSize(text[end:], lastToken(before))
	}
	rest := trimLeft(text[end:])
	spaced := len(rest) < len(text)-end
	var ends bool
	switch {
	case rest == "" || strings.IndexByte(".,;:?!", rest[0]) >= 0:
	case !spaced:
		ends = gluedEnd(lastToken(before), rest)
	case text[stop] == '.':
		ends = fullStopEnds(before, rest, end > stop+1)
	default:
		first, _ := utf8.DecodeRuneInString(rest)
		ends = !unicode.IsLower(first)
	}
	if !ends {
		return 0
	}
	return end
}

// citationSize returns the length of the reference numbers in "reported.1,2 The" or "reported.[3] The".
func citationSize(s, word string) int {
	marks := run(s, func(c byte) bool { return isDigit(c) || strings.IndexByte("[],-", c) >= 0 })
	if marks == "" || marks[0] == ',' || marks[0] == '-' || len(word) < 4 && marks[0] != '[' || lookup(abbreviations, word) != notAbbreviated ||
		at(s, len(marks)) != ' ' || !capitalised(s[len(marks)+1:]) {
		return 0
	}
	return len(marks)
}

// gluedEnd decides a stop with no space after it, as in "improved.The".
func gluedEnd(token, rest string) bool {
	last := at(token, len(token)-1)
	if !isLetter(last) && !isDigit(last) && last != ')' && last != '%' && last != ']' {
		return false
	}
	if h, _ := matchHeading(rest); h.form == formPlain && (h.colon || h.topic >= topicMethods) {
		return true
	}
	word := strings.TrimLeft(token, "([")
	if !capitalised(rest) || strings.Contains(token, "://") || strings.Contains(token, "www.") || strings.Contains(token, "@") {
		return false
	}
	if lookup(abbreviations, word) == leadsOn || len(word) < 2 {
		return false
	}
	if isOpener(rest) {
		return true
	}
	next := run(rest, isLetter)
	after := at(rest, len(next))
	return len(word) > 3 && (all(word, isLower) || last == ')') && lookup(abbreviations, word) == notAbbreviated &&
		len(next) > 2 && (after == ' ' || after == ',' || after == '-' || isUpper(at(next, len(next)-1)) || len(next) > 8)
}

// fullStopEnds decides a full stop between before and rest, which space parts.
// closed says that a bracket or quotation mark came straight after the stop.
func fullStopEnds(before, rest string, closed bool) bool {
	token := lastToken(before)
	earlier := strings.TrimRight(before[:len(before)-len(token)], " \t\r\n")
	word := token[strings.LastIndexAny(token, "([/-,;=\"")+1:]
	if i := strings.LastIndexAny(word, "—–“"); i >= 0 {
		word = word[i+len("—"):]
	}
	if marker := run(rest, notSpace); !isEnumerator(marker) || marker[len(marker)-1] == '.' {
		rest = strings.TrimLeft(rest, `"'“‘`)
	} else if item := trimLeft(rest[len(marker):]); isUpper(at(item, 0)) {
		rest = item
	}
	first, _ := utf8.DecodeRuneInString(rest)
	upper := unicode.IsUpper(first) || first == '©' || first == '•'
	if first == '(' || first == '[' {
		upper = isUpper(at(rest, 1)) && at(rest, 2) != ' ' && at(rest, 2) != '=' && at(rest, 2) != '<' || startsCopyright(rest)
	}
	if closed {
		return upper || unicode.IsDigit(first)
	}
	if isEnumerator(token+".") && startsList(earlier) {
		return false
	}

	kind := lookup(abbreviations, word)
	if kind != leadsOn {
		if h, _ := matchHeading(rest); h.form == formPlain && (h.colon || h.topic >= topicObjective) || startsCopyright(rest) {
			return true
		}
	}
	switch {
	case (kind == leadsToName || isDotted(word)) && startsCopyright(trimLeft(before[:min(len(before), maxHeading)])):
		return upper // the publisher's name ends it
	case kind == leadsOn:
		return all(word, isUpper) && isOpener(rest) // an acronym after all, such as "DR"
	case kind == leadsToName && !all(word, isUpper):
		return isOpener(rest)
	case kind == leadsToNumber:
		return upper && (capitalised(rest) || !strings.ContainsAny(run(rest, notSpace), "0123456789"))
	case kind == trails:
		return upper && first != '('
	case isDotted(word):
		return isOpener(rest) || isLower(word[0]) && capitalised(rest)
	case len(word) == 1 && isLetter(word[0]):
		return letterEnds(earlier, token, rest, upper)
	case upper:
		return true
	case unicode.IsDigit(first):
		return numberStarts(token, word, rest)
	case kind == unit || token == "" || first == '(' && !isEnumerator(run(rest, notSpace)) || token[0] == '(' && isEnumerator(token):
		return false
	case unicode.IsLower(first):
		return lowerStarts(word, rest)
	}
	return unicode.IsLetter(first) || len(word) > 3 && all(word, isLetter)
}

// letterEnds tells "vitamin K. Neither" from "E. coli" and "John F. Kennedy".
func letterEnds(earlier, token, rest string, upper bool) bool {
	previous := lastToken(earlier)
	switch {
	case !upper:
		return lookup(labelled, previous) && isDigit(at(rest, 0))
	case token == "v":
		return false
	case isOpener(rest) || len(token) > 1 && token[0] != '(' || lookup(labelled, previous):
		return true
	case token[0] == '(' || previous == "" || previous == "by" || at(rest, 1) == '.' && !isLower(at(rest, 3)):
		return false
	}
	initial := isUpper(token[0]) && (capitalised(previous) || len(previous) == 2 && previous[1] == '.')
	return !initial
}

// numberStarts tells "in 2010. 45 patients" from the broken decimals "P =. 048" and "2. 5 mg".
func numberStarts(token, word, rest string) bool {
	if token == "" || strings.ContainsAny(token[len(token)-1:], "=<>(-") || strings.HasSuffix(token, "≤") || strings.HasSuffix(token, "≥") {
		return false
	}
	if rest[0] == '0' && isDigit(at(rest, 1)) {
		return false
	}
	word = word[strings.LastIndexAny(word, "<>")+1:]
	return len(word) > 3 || !all(word, isDigit)
}

// lowerStarts reports whether a sentence starts in lower case, as one about p53 or mRNA does.
func lowerStarts(word, rest string) bool {
	next := run(rest, notSpace)
	if lookup(abbreviations, run(next, isLetter)) == unit || at(next, 1) == '-' && isDigit(at(next, 2)) || at(next, 1) == '(' {
		return false
	}
	if next == "m2" || next == "m3" || word == "" {
		return false
	}
	name := strings.ContainsFunc(next, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) || unicode.Is(unicode.Greek, r) })
	if name {
		return true
	}
	// A short word may be an abbreviation that the tables lack.
	return len(word) > 4 && all(word, isLower) || word[len(word)-1] == ')' && len(run(next, isLetter)) > 3
}

// isDotted reports whether word is like "i.v" or "U.S".
func isDotted(word string) bool {
	if len(word) < 3 || len(word)%2 == 0 {
		return false
	}
	for i := range len(word) {
		if i%2 == 0 && !isLetter(word[i]) || i%2 == 1 && word[i] != '.' {
			return false
		}
	}
	return true
}

// isEnumerator reports whether token numbers a list item: "1.", "2)", "(b)", "(iv)".
func isEnumerator(token string) bool {
	if len(token) < 2 || len(token) > 6 || token[len(token)-1] != '.' && token[len(token)-1] != ')' {
		return false
	}
	name := strings.TrimPrefix(token[:len(token)-1], "(")
	return len(name) <= 2 && all(name, isDigit) || len(name) == 1 && isLower(name[0]) && token[len(token)-1] == ')' ||
		name != "" && (strings.Trim(name, "iv") == "" || strings.Trim(name, "IV") == "")
}

// startsList reports whether a list item can begin after the text earlier.
func startsList(earlier string) bool {
	token := lastToken(earlier)
	if token == "" || strings.HasSuffix(token, ":") || strings.HasSuffix(token, ";") {
		return true
	}
	h, size := matchHeading(trimLeft(earlier[max(0, len(earlier)-maxHeading):]))
	return h.form == formPlain && len(earlier) <= size+2
}
