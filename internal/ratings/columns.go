package ratings

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// kind is what a column holds, as far as its name tells.
type kind uint8

const (
	unknown kind = iota
	itemColumn
	annotatorColumn // who rated, in a long table
	personColumn    // one annotator's labels, in a wide table
	labelColumn
	textColumn
	groupColumn
	targetColumn   // the item that a link points at
	relationColumn // that link's type
	asideColumn    // neither an item's name nor a rating
)

const (
	people = `annotator|rater|coder|reviewer|judge|observer|worker|labell?er|assessor|screener|user`
	things = `item|unit|subject|document|doc|sentence|sent|record|case|task|paper|article|study|file|question|token|segment|adu`
)

// labelNames are in order of preference. "aty" is SciARG's type of unit.
var labelNames = strings.Fields("label labels rating category annotation code decision judgement judgment answer response class role tag value score aty type")

func kindOf(name string) kind {
	name = plain(name)
	if slices.Contains(labelNames, name) {
		return labelColumn
	}
	for _, rule := range columnRules() {
		if rule.pattern.MatchString(name) {
			return rule.kind
		}
	}
	return unknown
}

type columnRule struct {
	kind    kind
	pattern *regexp.Regexp
}

var columnRules = sync.OnceValue(func() []columnRule {
	rule := func(k kind, pattern string) columnRule {
		return columnRule{k, regexp.MustCompile("^(" + pattern + ")$")}
	}
	return []columnRule{
		rule(annotatorColumn, `(`+people+`)(s|id|name)?`),
		rule(asideColumn, `.*(comment|note|remark)s?|date|time|timestamp|gold.*|consensus|final.*|majority|total|sum|agree(ment)?|match`),
		rule(personColumn, `(`+people+`).+`),
		rule(itemColumn, `(`+things+`)(s|id|no|nr|num|number|pos|index|idx|name)?|(abstract|text)(id|no|number)|id|pmid|doi|no|number|index|row|key|position|unnamed0`),
		rule(textColumn, `(`+things+`)?text|abstract|title|content|quote`),
		rule(groupColumn, `group|sdg`),
		rule(targetColumn, `(parent|target)(pos|id)?`),
		rule(relationColumn, `relation(type)?|afu`),
	}
})

// plain lets "Doc ID", "doc_id" and "docId" agree.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
