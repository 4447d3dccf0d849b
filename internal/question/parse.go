package question

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Limits on a question, which bound the time that it takes to answer.
const (
	maxLength = 4000
	maxDepth  = 8
)

// stopWords are left out of a question, except in a phrase or in capitals.
var stopWords = set(`a about after among an any are as at be been between by can could did do does for from had has have
	how if in into is it its may might of on over s should than that the their there these this those to upon versus vs
	was were what when where whether which who why will with would`)

// framingWords ask for a finding and are rarely in it: "the effect of X on Y".
// They are left out unless the question holds nothing else.
var framingWords = set(`affect affected affects associated association compared effect effects evidence impact impacts
	influence influences known relation relationship role`)

func set(list string) map[string]bool {
	m := map[string]bool{}
	for w := range strings.FieldsSeq(list) {
		m[w] = true
	}
	return m
}

// Parse reads a question. All its words must occur, except those joined by "or".
// It may hold "a phrase", a prefix*, (brackets), and NOT or a leading minus.
// An error is fit to show to the person who asked.
func Parse(text string, synonyms Synonyms) (*Query, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the question is longer than %d characters", maxLength)
	}
	tokens, err := scan(text)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 0 {
		return new(Query), nil
	}
	var root *node
	for _, literal := range []bool{false, true} {
		p := parser{tokens: tokens, synonyms: synonyms, literal: literal}
		if root, err = p.all(0); err != nil {
			return nil, err
		}
		if len(p.tokens) > 0 {
			return nil, errors.New(`the question has a ")" with no "(" before it`)
		}
		if root != nil {
			return &Query{root}, nil
		}
	}
	return nil, errors.New("the question has no word to search for")
}

// token is a word, a quoted phrase, or one of ( ) | - for brackets, OR and NOT.
type token struct {
	text   string
	quoted bool
}

func (t token) is(operator string) bool { return !t.quoted && t.text == operator }

func scan(text string) (tokens []token, err error) {
	text = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`).Replace(text)
	for {
		switch text = strings.TrimLeftFunc(text, unicode.IsSpace); {
		case text == "":
			return tokens, nil
		case text[0] == '"':
			phrase, rest, closed := strings.Cut(text[1:], `"`)
			if !closed {
				return nil, errors.New(`the question has a " that is not closed`)
			}
			tokens, text = append(tokens, token{phrase, true}), rest
		case strings.IndexByte("()|", text[0]) >= 0, len(text) > 1 && text[0] == '-' && text[1] != ' ':
			tokens, text = append(tokens, token{text: text[:1]}), text[1:]
		default:
			end := strings.IndexFunc(text+" ", func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`()|"`, r) })
			switch w := text[:end]; {
			case strings.EqualFold(w, "or"), strings.EqualFold(w, "and/or"):
				tokens = append(tokens, token{text: "|"})
			case w == "NOT":
				tokens = append(tokens, token{text: "-"})
			case !strings.EqualFold(w, "and") && w != "-":
				tokens = append(tokens, token{text: w})
			}
			text = text[end:]
		}
	}
}

type parser struct {
	Analyzer
	tokens   []token
	synonyms Synonyms
	literal  bool // keep stop words and framing words
}

func (p *parser) take(operator string) bool {
	found := len(p.tokens) > 0 && p.tokens[0].is(operator)
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

// all parses up to a closing bracket. It returns nil if every word was left out.
func (p *parser) all(depth int) (*node, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("the question has brackets more than %d deep", maxDepth)
	}
	n := new(node)
	for len(p.tokens) > 0 && !p.tokens[0].is(")") {
		excluded := p.take("-")
		part, err := p.alternatives(depth)
		switch {
		case err != nil:
			return nil, err
		case part == nil:
		case excluded:
			n.none = append(n.none, part)
		default:
			n.all = append(n.all, part)
		}
	}
	switch {
	case len(n.all) == 0 && len(n.none) > 0:
		return nil, errors.New("NOT needs something to search for beside it, as in: aspirin NOT stroke")
	case len(n.all) == 0:
		return nil, nil
	case len(n.all) == 1 && len(n.none) == 0:
		return n.all[0], nil
	}
	return n, nil
}

// alternatives parses neighbours that are joined by OR, as in "a, b or c".
func (p *parser) alternatives(depth int) (*node, error) {
	var choices []*node
	for {
		listed := p.inList()
		part, err := p.operand(depth)
		if err != nil {
			return nil, err
		}
		if part != nil {
			choices = append(choices, part)
		}
		if !p.take("|") && !listed {
			return anyOf(choices), nil
		}
		for !p.literal && len(p.tokens) > 1 && !p.tokens[0].quoted && stopWords[p.tokens[0].text] { // "on death or on stroke"
			p.tokens = p.tokens[1:]
		}
	}
}

// inList reports whether the next word starts a list with commas that ends in OR.
func (p *parser) inList() bool {
	n := slices.IndexFunc(p.tokens, func(t token) bool { return t.quoted || !strings.HasSuffix(t.text, ",") })
	return n > 0 && (p.tokens[n].is("|") || n+1 < len(p.tokens) && p.tokens[n+1].is("|"))
}

func (p *parser) operand(depth int) (*node, error) {
	if len(p.tokens) == 0 || p.tokens[0].is(")") || p.tokens[0].is("|") {
		return nil, nil
	}
	if p.take("(") {
		n, err := p.all(depth + 1)
		if err == nil && !p.take(")") {
			err = errors.New(`the question has a "(" that is not closed`)
		}
		return n, err
	}
	if n := p.synonym(); n != nil {
		return n, nil
	}
	t := p.tokens[0]
	p.tokens = p.tokens[1:]
	bare := strings.TrimRight(t.text, "?!.,;:")
	if !t.quoted {
		bare = strings.TrimSuffix(strings.TrimSuffix(bare, "'s"), "’s")
	}
	terms, lower := p.terms(bare), strings.ToLower(bare)
	capitals := len(bare) > 1 && bare == strings.ToUpper(bare)
	switch {
	case len(terms) == 0, !t.quoted && !p.literal && !capitals && (stopWords[lower] || framingWords[lower]):
		return nil, nil
	case strings.HasSuffix(bare, "*"):
		return prefixed(bare, terms)
	}
	return &node{phrase: terms, label: bare}, nil
}

// synonym takes the most words that the user has synonyms for.
func (p *parser) synonym() *node {
	var texts []string
	var best []*node
	taken := 0
	for i, t := range p.tokens[:min(len(p.tokens), 6)] {
		if len(p.terms(t.text)) == 0 || strings.Contains(t.text, "*") || i > 0 && (t.quoted || p.tokens[0].quoted) {
			break
		}
		texts = append(texts, t.text)
		if group := p.synonyms[strings.Join(p.terms(strings.Join(texts, " ")), " ")]; group != nil {
			best, taken = group, i+1
		}
	}
	p.tokens = p.tokens[taken:]
	return anyOf(best)
}

// prefixed matches the words that start with the last word of text. The index
// holds stems, which can be shorter than a prefix: mortalit* must find "mortal".
func prefixed(text string, terms []string) (*node, error) {
	var prefix string
	for w := range words(text) {
		prefix = fold(w.text)
	}
	if len(prefix) < 3 {
		return nil, fmt.Errorf("%s is too short: give at least three letters before the *", text)
	}
	before := terms[:len(terms)-1]
	n := &node{label: text, any: []*node{{phrase: slices.Concat(before, []string{prefix}), prefix: true}}}
	seen := map[string]bool{}
	for _, ending := range [...]string{"", "e", "y", "ed", "on", "ion", "ty", "ity", "ve", "ic", "al", "ation"} {
		if s := stem(prefix + ending); !strings.HasPrefix(s, prefix) && !seen[s] {
			seen[s] = true
			n.any = append(n.any, &node{phrase: slices.Concat(before, []string{s})})
		}
	}
	return n, nil
}
