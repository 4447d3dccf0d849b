package sdg

import (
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
// The services lack a general W/n and ignore case, so the query also finds some
// records that [Vocabulary.Tag] does not tag.
func (t Target) Query(service string) string {
	all := &node{op: opOr, children: t.clauses}
	switch service {
	case PubMed:
		return writer{pubMedTerm, true}.write(all, opOr)
	case EuropePMC:
		return "TITLE_ABS:(" + writer{europePMCTerm, true}.write(all, opOr) + ")"
	case OpenAlex: // it stems words itself
		return writer{openAlexTerm, false}.write(all, opOr)
	}
	return ""
}

// writer spells a query for one service.
type writer struct {
	term      func(words []string) string // a word may end in *
	singulars bool                        // whether a plural needs its singular beside it
}

// write returns n, in brackets unless it can stand as an operand of parent without.
func (w writer) write(n *node, parent operator) string {
	op := n.op
	var parts []string
	switch op {
	case opPhrase:
		op = opOr
		for _, words := range variants(n.words, w.singulars) {
			parts = append(parts, w.term(words))
		}
	case opNear:
		op = opAnd
	}
	for i, child := range n.children {
		// Widening what is excluded would lose records, so such an exclusion is left to Tag.
		if op == opNot && i > 0 && child.isWidened() {
			continue
		}
		if part := w.write(child, op); !slices.Contains(parts, part) || op == opNot {
			parts = append(parts, part)
		}
	}
	joined := strings.Join(parts, [...]string{opOr: " OR ", opAnd: " AND ", opNot: " NOT "}[op])
	if op == parent && op != opNot || len(parts) == 1 && n.op == opPhrase {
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
func variants(words []word, singulars bool) [][]string {
	var forms [][]string
	for _, one := range []bool{false, singulars} {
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
