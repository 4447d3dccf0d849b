package literaturetest

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

type indexed struct {
	Paper
	words string // in lower case, each between spaces
}

func words(text string) string {
	breaks := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), breaks), " ") + " "
}

type predicate func(indexed) bool

var (
	lexemePattern = regexp.MustCompile(`[A-Z_]+:\[[^\]]*\]|(?:[A-Z_]+:)?(?:"[^"]*"|[^\s()"\[]+)(?:\[[\w:~]+\])?|\S`)
	termPattern   = regexp.MustCompile(`^(?:([A-Z_]+):)?(.*?)(?:\[(\w+)(?::~(\d+))?\])?$`)
)

// compile reads the boolean syntax that the services share, with the fields of
// each. Operators apply from left to right, and terms side by side mean AND.
func compile(query string) (predicate, error) {
	rest := lexemePattern.FindAllString(strings.ReplaceAll(query, "TITLE_ABS:(", "("), -1)
	match, err := expression(&rest)
	if err == nil && len(rest) > 0 {
		err = errors.New("a bracket is closed that was not opened")
	}
	return match, err
}

func expression(rest *[]string) (predicate, error) {
	match, err := operand(rest)
	for err == nil && len(*rest) > 0 && (*rest)[0] != ")" {
		op := (*rest)[0]
		if isOperator(op) {
			*rest = (*rest)[1:]
		}
		var right predicate
		right, err = operand(rest)
		switch left := match; op {
		case "OR":
			match = func(p indexed) bool { return left(p) || right(p) }
		case "NOT":
			match = func(p indexed) bool { return left(p) && !right(p) }
		default:
			match = func(p indexed) bool { return left(p) && right(p) }
		}
	}
	return match, err
}

func isOperator(s string) bool { return s == "AND" || s == "OR" || s == "NOT" }

func operand(rest *[]string) (predicate, error) {
	if len(*rest) == 0 || isOperator((*rest)[0]) || (*rest)[0] == ")" || (*rest)[0] == `"` {
		return nil, errors.New("a term is missing")
	}
	first := (*rest)[0]
	if *rest = (*rest)[1:]; first != "(" {
		return term(first), nil
	}
	match, err := expression(rest)
	if err != nil {
		return nil, err
	}
	if len(*rest) == 0 {
		return nil, errors.New("a bracket is not closed")
	}
	*rest = (*rest)[1:]
	return match, nil
}

func term(lexeme string) predicate {
	parts := termPattern.FindStringSubmatch(strings.ReplaceAll(lexeme, "\n", " "))
	value := strings.Trim(parts[2], `"`)
	switch strings.ToLower(parts[1] + parts[3]) {
	case "doi":
		return func(p indexed) bool { return strings.EqualFold(p.DOI, value) }
	case "ext_id", "pmid":
		return func(p indexed) bool { return p.PMID == value }
	case "src":
		return func(indexed) bool { return value == "MED" }
	case "uid":
		from, to, _ := strings.Cut(value, ":")
		low, _ := strconv.Atoi(from)
		high, _ := strconv.Atoi(to)
		return func(p indexed) bool {
			pmid, _ := strconv.Atoi(p.PMID)
			return low <= pmid && pmid <= max(low, high)
		}
	case "first_idate":
		from, to, _ := strings.Cut(strings.Trim(value, "[]"), " TO ")
		return func(p indexed) bool { return p.within(time.DateOnly, from, to) }
	}
	phrase := words(value)
	if gap, err := strconv.Atoi(parts[4]); err == nil {
		return func(p indexed) bool { return near(strings.Fields(p.words), strings.Fields(phrase), gap) }
	}
	if strings.HasSuffix(value, "*") {
		phrase = strings.TrimSuffix(phrase, " ")
	}
	return func(p indexed) bool { return strings.Contains(p.words, phrase) }
}

// near reports whether text has all the wanted words, in any order, with at most gap others among them.
func near(text, wanted []string, gap int) bool {
	for i := range text {
		stretch := text[i:min(i+len(wanted)+gap, len(text))]
		if !slices.ContainsFunc(wanted, func(w string) bool { return !slices.Contains(stretch, w) }) {
			return true
		}
	}
	return false
}

// within reports whether the paper's day is between two days, inclusive, that are written in layout.
func (p Paper) within(layout, from, to string) bool {
	first, _ := time.Parse(layout, from)
	last, _ := time.Parse(layout, to)
	return !p.Date.Before(first) && p.Date.Before(last.AddDate(0, 0, 1))
}
