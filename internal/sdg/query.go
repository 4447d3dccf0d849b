package sdg

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// dialect is a syntax of queries.
type dialect uint8

const (
	// native reads words side by side as a phrase and capitals as an acronym,
	// and wants brackets wherever operators mix.
	native dialect = iota
	// scopus reads words side by side as AND, ignores case, and binds operators in the order of their constants.
	scopus
)

type operator uint8

// The kinds of node, from the one that binds most tightly.
const (
	opPhrase operator = iota
	opOr
	opNear
	opAnd
	opNot // the first child, unless any other matches
)

// node is a phrase or an operator over two or more children.
type node struct {
	op       operator
	children []*node
	words    []word // opPhrase
	within   int    // opNear, which has two children: most words between them
	ordered  bool   // opNear: the first child comes first
}

// word is one word of a phrase.
type word struct {
	text    string // in lower case, unless an acronym
	prefix  bool   // written with a final *
	acronym bool   // matches capitals only
}

const (
	maxNesting  = 50
	maxDistance = 255
)

var (
	lexemePattern = regexp.MustCompile(`"[^"]*"|“[^”]*”|\{[^}]*\}|[^\s(),"{“]+|\S`)
	nearPattern   = regexp.MustCompile(`^(W|PRE)/(\d+)$`)
)

type parser struct {
	syntax dialect
	rest   []string // lexemes
	depth  int
}

func parse(query string, syntax dialect) (*node, error) {
	p := parser{syntax: syntax, rest: lexemePattern.FindAllString(query, -1)}
	n, _, err := p.expression(opNot)
	if err == nil && len(p.rest) > 0 {
		err = p.unexpected()
	}
	return n, err
}

func (p *parser) unexpected() error {
	if p.rest[0] == ")" {
		return errors.New("a bracket is closed that was not opened")
	}
	return fmt.Errorf("a comma, AND, NOT or W/n is missing before %.30q", p.rest[0])
}

// peek returns the operator that comes next, or opPhrase, and its number of lexemes.
func (p *parser) peek() (op operator, length int) {
	at := func(i int) string {
		switch {
		case i >= len(p.rest):
			return ""
		case p.syntax == scopus:
			return strings.ToUpper(p.rest[i])
		}
		return p.rest[i]
	}
	switch s := at(0); {
	case s == "OR" || s == ",":
		return opOr, 1
	case s == "AND" && at(1) == "NOT":
		return opNot, 2
	case s == "AND":
		return opAnd, 1
	case s == "NOT":
		return opNot, 1
	case nearPattern.MatchString(s):
		return opNear, 1
	}
	return opPhrase, 0
}

// expression reads operands joined by operators up to level. bare reports that
// it met an operator outside brackets.
func (p *parser) expression(level operator) (n *node, bare bool, err error) {
	if level == opPhrase {
		n, err = p.operand()
		return n, false, err
	}
	n, mixed, err := p.expression(level - 1)
	for err == nil && len(p.rest) > 0 {
		op, length := p.peek()
		if op == opPhrase && p.syntax == scopus && p.rest[0] != ")" {
			op = opAnd
		}
		if op != level {
			break
		}
		if !bare || op == opNear {
			n, bare = &node{op: op, children: []*node{n}}, true
		}
		if op == opNear {
			parts := nearPattern.FindStringSubmatch(strings.ToUpper(p.rest[0]))
			n.ordered = parts[1] == "PRE"
			if n.within, err = strconv.Atoi(parts[2]); err != nil || n.within > maxDistance {
				return nil, false, fmt.Errorf("%s is too far: the most is %d words", p.rest[0], maxDistance)
			}
		}
		p.rest = p.rest[length:]
		var next *node
		var nextBare bool
		next, nextBare, err = p.expression(level - 1)
		n.children = append(n.children, next)
		if err == nil && p.syntax == native && (mixed || nextBare) {
			err = errors.New("operators of two kinds stand side by side: add brackets, as in (a, b) AND c")
		}
	}
	return n, bare || mixed, err
}

func (p *parser) operand() (*node, error) {
	if op, _ := p.peek(); len(p.rest) == 0 || op != opPhrase || p.rest[0] == ")" {
		return nil, errors.New("a term is missing beside an operator or bracket")
	}
	first := p.rest[0]
	p.rest = p.rest[1:]
	switch {
	case first == "(":
		return p.group()
	case first == `"` || first == "{" || first == "“":
		return nil, errors.New("a quotation is not closed")
	case p.syntax == scopus && len(p.rest) > 0 && p.rest[0] == "(" && fieldPattern.MatchString(first):
		if err := checkField(first); err != nil {
			return nil, err
		}
		return p.operand()
	}
	for p.syntax == native && !isQuoted(first) && len(p.rest) > 0 {
		next := p.rest[0]
		if op, _ := p.peek(); op != opPhrase || next == "(" || next == ")" || isQuoted(next) {
			break
		}
		first, p.rest = first+" "+next, p.rest[1:]
	}
	return p.phrase(first)
}

func isQuoted(s string) bool { return s[0] == '"' || s[0] == '{' || strings.HasPrefix(s, "“") }

var fieldPattern = regexp.MustCompile(`^[A-Z][A-Z-]+$`)

// checkField refuses a Scopus field that would mean something else than title, abstract and keywords.
func checkField(name string) error {
	if name != "" && !strings.EqualFold(name, "TITLE-ABS-KEY") {
		return fmt.Errorf("the field %q is not supported: use TITLE-ABS-KEY", name)
	}
	return nil
}

func (p *parser) group() (*node, error) {
	if p.depth++; p.depth > maxNesting {
		return nil, fmt.Errorf("brackets are nested deeper than %d levels", maxNesting)
	}
	n, _, err := p.expression(opNot)
	switch {
	case err != nil:
		return nil, err
	case len(p.rest) == 0:
		return nil, errors.New("a bracket is not closed")
	case p.rest[0] != ")":
		return nil, p.unexpected()
	}
	p.rest = p.rest[1:]
	p.depth--
	return n, nil
}

func (p *parser) phrase(text string) (*node, error) {
	n := &node{op: opPhrase}
	for _, t := range appendTokens(nil, text) {
		w := word{text: text[t.start:t.end], prefix: strings.HasPrefix(text[t.end:], "*")}
		if t.start > 0 && strings.ContainsAny(text[t.start-1:t.start], "*?") {
			return nil, fmt.Errorf("%.30q has a wildcard before the end of a word: only a final * is supported", text)
		}
		if w.acronym = p.syntax == native && !w.prefix && isAcronym(w.text); !w.acronym {
			w.text = lower(w.text)
		}
		if w.text != "" {
			n.words = append(n.words, w)
		}
	}
	if len(n.words) == 0 {
		return nil, fmt.Errorf("%.30q has no letter or digit", text)
	}
	return n, nil
}

// eachPhrase visits the phrases under n.
func (n *node) eachPhrase(visit func(*node)) {
	if n.op == opPhrase {
		visit(n)
	}
	for _, c := range n.children {
		c.eachPhrase(visit)
	}
}
