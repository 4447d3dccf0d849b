package sdg

import (
	"fmt"
	"slices"
	"strings"
)

// The search services that a query can be written for. The names are those of package literature.
const (
	PubMed    = "pubmed"
	EuropePMC = "europepmc"
	OpenAlex  = "openalex"
)

// Query returns the target's query over titles and abstracts in the syntax of
// [PubMed], [EuropePMC] or [OpenAlex], or "" for any other service.
//
// The services ignore case, and W/n becomes AND where they have nothing like it,
// so the query also finds records that [Vocabulary.Tag] does not tag.
func (t Target) Query(service string) string {
	all := &node{op: opOr, children: t.clauses}
	switch service {
	case PubMed:
		return writer{term: pubMedTerm, pairs: pubMedPairs}.write(all, opOr)
	case EuropePMC:
		return "TITLE_ABS:(" + writer{term: europePMCTerm}.write(all, opOr) + ")"
	case OpenAlex:
		return writer{term: openAlexTerm}.write(all, opOr)
	}
	return ""
}

// writer spells a query for one service.
type writer struct {
	term func(words []string) string // a word may end in *
	// pairs, unless nil, spells W/n as a list of alternatives, or gives none.
	pairs func(*node) []string
}

// write returns n, in brackets unless it can stand as an operand of parent without.
func (w writer) write(n *node, parent operator) string {
	op, children := n.op, n.children
	var parts []string
	switch op {
	case opPhrase:
		op = opOr
		for _, words := range variants(n.words) {
			parts = append(parts, w.term(words))
		}
	case opNear:
		if op = opAnd; w.pairs != nil {
			if parts = w.pairs(n); parts != nil {
				op, children = opOr, nil
			}
		}
	}
	for i, child := range children {
		// Widening what is excluded would lose records, so such an exclusion is left to Tag.
		if op == opNot && i > 0 && child.isWidened() {
			continue
		}
		if part := w.write(child, op); !slices.Contains(parts, part) || op == opNot {
			parts = append(parts, part)
		}
	}
	joined := strings.Join(parts, [...]string{opOr: " OR ", opAnd: " AND ", opNot: " NOT "}[op])
	if op == parent && op != opNot || len(parts) == 1 && children == nil {
		return joined
	}
	return "(" + joined + ")"
}

// isWidened reports whether some service would match more than n does.
func (n *node) isWidened() bool {
	return n.op == opNear || slices.ContainsFunc(n.children, (*node).isWidened) ||
		slices.ContainsFunc(n.words, func(w word) bool { return w.acronym || w.prefix && len(n.words) > 1 })
}

// variants returns a phrase as written and in American spelling, and likewise with its last word in the singular.
func variants(words []word) [][]string {
	var forms [][]string
	for _, one := range []bool{false, true} {
		for _, respell := range []bool{false, true} {
			form := make([]string, len(words))
			for i, w := range words {
				form[i] = w.form(one && i == len(words)-1, respell)
			}
			if !slices.ContainsFunc(forms, func(f []string) bool { return slices.Equal(f, form) }) {
				forms = append(forms, form)
			}
		}
	}
	return forms
}

func (w word) form(one, respell bool) string {
	text := w.text
	switch {
	case w.prefix:
		return text + "*"
	case w.acronym && one:
		return strings.TrimSuffix(text, "s")
	case w.acronym:
		return text
	case one:
		text = singular(text)
	}
	if respell {
		return american(text)
	}
	return text
}

func quote(words []string) string { return `"` + strings.Join(words, " ") + `"` }

func pubMedTerm(words []string) string { return quote(words) + "[tiab]" }

// pubMedPairs spells W/n by PubMed's proximity search, which takes only plain
// words and so needs a term for each pair. It gives up if they would be too many.
func pubMedPairs(n *node) []string {
	const most = 200
	var sides [2][][]string
	for i, side := range n.children {
		phrases := []*node{side}
		if side.op == opOr {
			phrases = side.children
		}
		for _, p := range phrases {
			if p.op != opPhrase || slices.ContainsFunc(p.words, func(w word) bool { return w.prefix }) {
				return nil
			}
			sides[i] = append(sides[i], variants(p.words)...)
		}
	}
	if len(sides[0])*len(sides[1]) > most {
		return nil
	}
	var terms []string
	for _, a := range sides[0] {
		for _, b := range sides[1] {
			terms = append(terms, fmt.Sprintf("%s[tiab:~%d]", quote(slices.Concat(a, b)), n.within))
		}
	}
	return terms
}

// europePMCTerm asks for each word of a phrase that has a wildcard, as quotes would disable it.
func europePMCTerm(words []string) string {
	switch {
	case !strings.Contains(quote(words), "*"):
		return quote(words)
	case len(words) == 1:
		return words[0]
	}
	parts := make([]string, len(words))
	for i := range words {
		parts[i] = europePMCTerm(words[i : i+1])
	}
	return "(" + strings.Join(parts, " AND ") + ")"
}

// openAlexTerm drops wildcards, and leaves the endings to the service's stemmer.
func openAlexTerm(words []string) string { return strings.ReplaceAll(quote(words), "*", "") }
