package sdg

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
)

// Tag returns doc with its SDG field replaced by the targets whose queries match
// its title, text and keywords. The field is empty, not nil, if none does.
func (v *Vocabulary) Tag(doc argument.Document) argument.Document {
	s := v.index.scan(append([]string{doc.Title, doc.Text}, doc.Keywords...), len(v.targets))
	doc.SDG = []argument.SDGTag{}
	for i, touched := range s.touched {
		if !touched {
			continue
		}
		t := &v.targets[i]
		if hits := s.union(t.clauses); len(hits) > 0 {
			doc.SDG = append(doc.SDG, argument.SDGTag{Goal: t.Goal, Target: t.ID, Terms: s.terms(hits)})
		}
	}
	return doc
}

// match returns the occurrences that make n true, in order, or none if it is false.
func (s *scan) match(n *node) []hit {
	switch n.op {
	case opPhrase:
		return s.hits[n]
	case opOr:
		return s.union(n.children)
	}
	hits := s.match(n.children[0])
	for _, child := range n.children[1:] {
		if len(hits) == 0 {
			break
		}
		switch others := s.match(child); {
		case n.op == opNear:
			hits = near(hits, others, n.within, n.ordered)
		case n.op == opAnd && len(others) > 0:
			hits = inOrder(slices.Concat(hits, others))
		case n.op == opAnd || len(others) > 0:
			return nil
		}
	}
	return hits
}

func (s *scan) union(nodes []*node) []hit {
	var hits []hit
	for _, n := range nodes {
		hits = append(hits, s.match(n)...)
	}
	return inOrder(hits)
}

// inOrder sorts hits by start, the longer first, and drops repeats.
func inOrder(hits []hit) []hit {
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	return slices.Compact(hits)
}

// near returns the hits of either list that have one of the other at most within words away.
func near(first, second []hit, within int, ordered bool) []hit {
	hits := appendFollowed(nil, first, second, within)
	if !ordered {
		hits = appendFollowed(hits, second, first, within)
	}
	return inOrder(hits)
}

func appendFollowed(hits, before, after []hit, within int) []hit {
	for _, a := range before {
		i, _ := slices.BinarySearchFunc(after, a.to, func(b hit, from int) int { return b.from - from })
		for ; i < len(after) && after[i].from-a.to <= within; i++ {
			hits = append(hits, a, after[i])
		}
	}
	return hits
}

// terms returns the words of hits, once each. Hits that overlap or stand side by side make one term.
func (s *scan) terms(hits []hit) []string {
	var terms []string
	seen := map[string]bool{}
	for len(hits) > 0 {
		p, to := s.places[hits[0]], hits[0].to
		for ; len(hits) > 0 && hits[0].from <= to; hits = hits[1:] {
			next := s.places[hits[0]]
			if hits[0].from == to && strings.Trim(p.field[p.end:next.start], " -") != "" {
				break
			}
			p.end, to = max(p.end, next.end), max(to, hits[0].to)
		}
		term := oneLine(p.field[p.start:p.end])
		if key := fold(strings.ReplaceAll(lower(term), "-", " ")); !seen[key] {
			seen[key], terms = true, append(terms, term)
		}
	}
	return terms
}
