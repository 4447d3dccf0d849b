package question

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/textpos"
)

// Query is a parsed question. The zero Query matches everything.
type Query struct{ root *node }

// node is a phrase, a choice of any, or all of some and none of others.
type node struct {
	phrase         []string // terms, which hold only letters and digits
	prefix         bool     // the last term is only the start of one
	any, all, none []*node
	label          string // as the user wrote it
}

func anyOf(choices []*node) *node {
	switch len(choices) {
	case 0:
		return nil
	case 1:
		return choices[0]
	}
	return &node{any: choices}
}

// Empty reports whether nothing was asked.
func (q *Query) Empty() bool { return q.root == nil }

// Match returns the query in the syntax of SQLite's FTS5, over the terms of [Analyzer.Index].
func (q *Query) Match() string {
	return q.root.format(func(n *node) string {
		switch {
		case n.prefix:
			return `"` + strings.Join(n.phrase, " ") + `"*`
		case n.phrase != nil:
			return `"` + strings.Join(n.phrase, " ") + `"`
		}
		return ""
	})
}

// String shows how the question was understood, synonyms included.
func (q *Query) String() string {
	if q.Empty() {
		return ""
	}
	s := q.root.format(func(n *node) string {
		if strings.Contains(n.label, " ") {
			return `"` + n.label + `"`
		}
		return n.label
	})
	if q.root.label == "" {
		s = s[1 : len(s)-1]
	}
	return s
}

// format writes a node in brackets, unless leaf has a text for it.
func (n *node) format(leaf func(*node) string) string {
	if s := leaf(n); s != "" {
		return s
	}
	join := func(nodes []*node, operator string) string {
		parts := make([]string, len(nodes))
		for i, child := range nodes {
			parts[i] = child.format(leaf)
		}
		return strings.Join(parts, operator)
	}
	s := join(n.any, " OR ") + join(n.all, " AND ")
	if len(n.none) > 0 {
		s += " NOT " + join(n.none, " NOT ")
	}
	return "(" + s + ")"
}

// Relaxed returns the query with any one of its three or more parts allowed to be
// missing, or nil if it has fewer.
func (q *Query) Relaxed() *Query {
	const mostParts = 12
	if q.Empty() || len(q.root.all) < 3 || len(q.root.all) > mostParts {
		return nil
	}
	relaxed := new(node)
	for i := range q.root.all {
		relaxed.any = append(relaxed.any, &node{all: slices.Delete(slices.Clone(q.root.all), i, i+1), none: q.root.none})
	}
	return &Query{relaxed}
}

// Matches returns the ranges of code points in text that the query's words match,
// in order and with no overlap.
func (q *Query) Matches(a *Analyzer, glossary Glossary, text string) [][2]int {
	ranges := [][2]int{}
	if q.Empty() {
		return ranges
	}
	p := a.read(text, glossary)
	var found []word
	for _, r := range append(p.variants, p.run) {
		found = q.root.find(found, r)
	}
	slices.SortFunc(found, func(a, b word) int { return cmp.Compare(a.start, b.start) })
	index := textpos.New(text)
	for _, w := range found {
		start, end := index.Point(w.start), index.Point(w.end)
		if last := len(ranges) - 1; last >= 0 && start <= ranges[last][1] {
			ranges[last][1] = max(ranges[last][1], end)
		} else {
			ranges = append(ranges, [2]int{start, end})
		}
	}
	return ranges
}

func (n *node) find(found []word, r run) []word {
	for _, child := range slices.Concat(n.any, n.all) {
		found = child.find(found, r)
	}
	last := len(n.phrase) - 1
	for i := 0; last >= 0 && i+last < len(r.terms); i++ {
		t := r.terms[i+last]
		if (t == n.phrase[last] || n.prefix && strings.HasPrefix(t, n.phrase[last])) && startsWith(r.terms[i:], n.phrase[:last]) {
			found = append(found, word{start: r.places[i].start, end: r.places[i+last].end})
		}
	}
	return found
}

// Synonyms maps the terms of a word or phrase to all that may stand for it, itself included.
type Synonyms map[string][]*node

// ParseSynonyms reads one group of equivalent words or phrases a line, separated
// by commas. A # starts a comment.
func ParseSynonyms(text string) (Synonyms, error) {
	var a Analyzer
	synonyms := Synonyms{}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line, _, _ = strings.Cut(line, "#")
		var group []*node
		for _, item := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;=\t", r) }) {
			if terms := a.terms(item); len(terms) > 0 {
				group = append(group, &node{phrase: terms, label: strings.Trim(item, " \r\"")})
			}
		}
		if len(group) == 1 {
			return nil, fmt.Errorf("line %d: %q has no synonym: separate the words with commas, as in: death, mortality", i+1, group[0].label)
		}
		for _, member := range group {
			key := strings.Join(member.phrase, " ")
			for _, other := range group {
				if !slices.ContainsFunc(synonyms[key], func(n *node) bool { return slices.Equal(n.phrase, other.phrase) }) {
					synonyms[key] = append(synonyms[key], other)
				}
			}
		}
	}
	return synonyms, nil
}
