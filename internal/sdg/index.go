package sdg

import (
	"slices"
	"strings"
)

// index finds all of a vocabulary's phrases in one pass over a text.
type index struct {
	// The numbers of the vocabulary's words, by folded form, by acronym and by prefix.
	folded, acronyms, prefixes map[string]int32
	prefixLengths              []int // ascending

	starting [][]phrase // by the number of their first word
}

type phrase struct {
	node   *node
	words  []int32
	target int
}

func newIndex(targets []Target) *index {
	x := &index{folded: map[string]int32{}, acronyms: map[string]int32{}, prefixes: map[string]int32{}}
	for i, t := range targets {
		for _, clause := range t.clauses {
			clause.eachPhrase(func(n *node) {
				p := phrase{node: n, target: i}
				for _, w := range n.words {
					p.words = append(p.words, x.number(w))
				}
				x.starting[p.words[0]] = append(x.starting[p.words[0]], p)
			})
		}
	}
	for prefix := range x.prefixes {
		x.prefixLengths = append(x.prefixLengths, len(prefix))
	}
	slices.Sort(x.prefixLengths)
	x.prefixLengths = slices.Compact(x.prefixLengths)
	return x
}

func (x *index) number(w word) int32 {
	table, key := x.folded, fold(w.text)
	if w.prefix {
		table, key = x.prefixes, w.text
	} else if w.acronym {
		table, key = x.acronyms, strings.TrimSuffix(w.text, "s")
	}
	n, ok := table[key]
	if !ok {
		n = int32(len(x.starting))
		table[key], x.starting = n, append(x.starting, nil)
	}
	return n
}

// appendNumbers appends the numbers of the vocabulary's words that a word of a text matches.
func (x *index) appendNumbers(numbers []int32, text string) []int32 {
	low := lower(text)
	if n, ok := x.folded[fold(low)]; ok {
		numbers = append(numbers, n)
	}
	if low != text {
		if n, ok := x.acronyms[strings.TrimSuffix(text, "s")]; ok {
			numbers = append(numbers, n)
		}
	}
	for _, length := range x.prefixLengths {
		if length > len(low) {
			break
		}
		if n, ok := x.prefixes[low[:length]]; ok {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// hit is an occurrence of a phrase, at the words [from, to) of a record.
type hit struct{ from, to int }

// place is where a hit stands in its field, in bytes.
type place struct {
	field      string
	start, end int
}

// scan is what the index found in one record. Positions skip ahead between
// fields, so that nothing in one field is near anything in another.
type scan struct {
	hits    map[*node][]hit // in order of position
	places  map[hit]place
	touched []bool // by target: whether any of its phrases occurs
}

func (x *index) scan(fields []string, targets int) *scan {
	s := &scan{hits: map[*node][]hit{}, places: map[hit]place{}, touched: make([]bool, targets)}
	var (
		tokens  []token
		numbers []int32
		bounds  []int // token i matches numbers[bounds[i]:bounds[i+1]]
		base    int
	)
	occurs := func(p phrase, at int) bool {
		for k, n := range p.words[1:] {
			i := at + 1 + k
			if i >= len(tokens) || !tokens[i].joined || !slices.Contains(numbers[bounds[i]:bounds[i+1]], n) {
				return false
			}
		}
		return true
	}
	for _, text := range fields {
		tokens, numbers, bounds = appendTokens(tokens[:0], text), numbers[:0], append(bounds[:0], 0)
		for _, t := range tokens {
			numbers = x.appendNumbers(numbers, text[t.start:t.end])
			bounds = append(bounds, len(numbers))
		}
		for i, t := range tokens {
			for _, n := range numbers[bounds[i]:bounds[i+1]] {
				for _, p := range x.starting[n] {
					if occurs(p, i) {
						h := hit{base + i, base + i + len(p.words)}
						s.hits[p.node] = append(s.hits[p.node], h)
						s.places[h] = place{text, t.start, tokens[i+len(p.words)-1].end}
						s.touched[p.target] = true
					}
				}
			}
		}
		base += len(tokens) + maxDistance + 1
	}
	return s
}
