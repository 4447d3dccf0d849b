package evaluate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/score"
	"github.com/argmine/argmine/internal/textpos"
)

// errorCase is one text in which a system erred, on one task.
type errorCase struct {
	ID         string
	Gold, Pred []stretch
	Errors     []mistake
}

// mistake is one error. Gold and Pred name the labels on each side, or are empty.
type mistake struct{ Kind, Gold, Pred string }

// stretch is a part of a text, which is plain if it has no label.
type stretch struct {
	Text, Class, Label string
	Wrong              bool
}

// mark is a labelled range of code points.
type mark struct {
	start, end   int
	class, label string
	wrong        bool
}

// comparison is a text's gold labels beside the predicted ones.
type comparison struct {
	gold, pred []mark
	errors     []mistake
}

// errorCases returns the texts with errors, the worst first, and the number of errors of each kind.
func (t *trial) errorCases() ([]errorCase, map[string]int) {
	var cases []errorCase
	counts := map[string]int{}
	add := func(doc *argument.Document, c comparison) {
		if len(c.errors) > 0 {
			cases = append(cases, errorCase{doc.ID, stretches(doc.Text, c.gold), stretches(doc.Text, c.pred), c.errors})
		}
		for _, m := range c.errors {
			counts[m.Kind]++
		}
	}
	for i, a := range t.answers {
		gold := &t.set.docs[i]
		if gold.Components != nil && t.does.spans {
			c := compareSpans(gold, t.heads(i))
			if gold.Relations != nil && t.does.links {
				c.errors = append(c.errors, linkErrors(gold, t.heads(i))...)
			}
			add(gold, c)
		}
		if corpus.HasRoles(gold) && t.does.roles {
			add(gold, compareRoles(gold, t.heads(i)))
		}
		if t.set.kind == kindDiscourse && a.whole != nil {
			add(gold, comparePurposes(gold, t.set.purposes[i], a.whole.main))
		}
		if doc, ok := opening(gold); ok && a.opening != nil && len(a.opening.main) > 0 {
			c := comparison{errors: []mistake{{"opening with a main claim", "no evidence yet", "main claim"}}}
			for _, claim := range a.opening.main {
				c.pred = append(c.pred, mainMark(claim, true))
			}
			add(&doc, c)
		}
	}
	slices.SortStableFunc(cases, func(a, b errorCase) int { return cmp.Compare(len(b.Errors), len(a.Errors)) })
	return cases, counts
}

func withScore(label string, p float64) string {
	if p == 0 {
		return label
	}
	return fmt.Sprintf("%s %.2f", label, p)
}

func mainMark(c argument.Component, wrong bool) mark {
	return mark{c.Start, c.End, string(argument.Claim), withScore("main claim", c.Score), wrong}
}

func compareSpans(gold, pred *argument.Document) comparison {
	marks := func(doc *argument.Document) []mark {
		marks := make([]mark, len(doc.Components))
		for i, c := range doc.Components {
			marks[i] = mark{c.Start, c.End, string(c.Type), withScore(c.ID+" "+string(c.Type), c.Score), true}
		}
		return marks
	}
	c := comparison{gold: marks(gold), pred: marks(pred)}
	for p, g := range score.Match(gold, pred) {
		if g >= 0 {
			c.gold[g].wrong, c.pred[p].wrong = false, false
		}
	}
	// nearest returns the mark that overlaps m most, or nil.
	nearest := func(m mark, others []mark) (best *mark) {
		most := 0
		for i, o := range others {
			if shared := min(m.end, o.end) - max(m.start, o.start); shared > most {
				most, best = shared, &others[i]
			}
		}
		return best
	}
	explained := map[*mark]bool{}
	for _, g := range c.gold {
		p := nearest(g, c.pred)
		switch {
		case !g.wrong:
			continue
		case p == nil:
			c.errors = append(c.errors, mistake{g.class + " missed", g.label, ""})
		case p.class != g.class:
			c.errors = append(c.errors, mistake{g.class + " taken for " + p.class, g.label, p.label})
		default:
			c.errors = append(c.errors, mistake{"span with wrong boundaries", g.label, p.label})
		}
		explained[p] = true
	}
	for i, p := range c.pred {
		if !p.wrong || explained[&c.pred[i]] {
			continue
		}
		if g := nearest(p, c.gold); g != nil {
			c.errors = append(c.errors, mistake{"span with wrong boundaries", g.label, p.label})
		} else {
			c.errors = append(c.errors, mistake{p.class + " not in gold", "", p.label})
		}
	}
	return c
}

func linkErrors(gold, pred *argument.Document) []mistake {
	name := func(r *argument.Relation) string {
		if r == nil {
			return ""
		}
		return withScore(fmt.Sprintf("%s %ss %s", r.Source, r.Type, r.Target), r.Score)
	}
	var mistakes []mistake
	for _, link := range score.Links(gold, pred) {
		var kind string
		switch {
		case link.Right():
			continue
		case !link.Matched:
			kind = "link with an unmatched span"
		case link.Pred == nil:
			kind = string(link.Gold.Type) + " missed"
		case link.Gold == nil:
			kind = string(link.Pred.Type) + " not in gold"
		default:
			kind = fmt.Sprintf("%s taken for %s", link.Gold.Type, link.Pred.Type)
		}
		mistakes = append(mistakes, mistake{kind, name(link.Gold), name(link.Pred)})
	}
	return mistakes
}

func compareRoles(gold, pred *argument.Document) comparison {
	var c comparison
	for i, p := range score.PredictedRoles(gold, pred) {
		g := gold.Sentences[i]
		wrong := g.Role != "" && g.Role != p.Role
		want, got := fmt.Sprintf("S%d %s", i+1, g.Role), withScore(fmt.Sprintf("S%d %s", i+1, p.Role), p.Score)
		if wrong || g.Role != argument.RoleNone && g.Role != "" {
			c.gold = append(c.gold, mark{g.Start, g.End, string(g.Role), want, wrong})
			c.pred = append(c.pred, mark{g.Start, g.End, string(p.Role), got, wrong})
		}
		if wrong {
			c.errors = append(c.errors, mistake{fmt.Sprintf("role %s taken for %s", g.Role, p.Role), want, got})
		}
	}
	return c
}

func comparePurposes(gold *argument.Document, purposes []string, main []argument.Component) comparison {
	var c comparison
	var invented []argument.Sentence
	for i, s := range gold.Sentences {
		label, wrong := fmt.Sprintf("S%d %s", i+1, purposes[i]), statesNoFinding(purposes[i]) && holdsAny(s, main)
		c.gold = append(c.gold, mark{s.Start, s.End, string(argument.RoleNone), label, wrong})
		if wrong {
			invented = append(invented, s)
			c.errors = append(c.errors, mistake{purposes[i] + " sentence with a main claim", label, "main claim"})
		}
	}
	for i, claim := range main {
		c.pred = append(c.pred, mainMark(claim, slices.ContainsFunc(invented, func(s argument.Sentence) bool { return holdsAny(s, main[i:i+1]) })))
	}
	return c
}

// stretches cuts a text at its marks. A mark that overlaps an earlier one starts where that ends.
func stretches(text string, marks []mark) []stretch {
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(a.start, b.start) })
	index, done := textpos.New(text), 0
	var out []stretch
	for _, m := range marks {
		start := max(done, index.Byte(m.start))
		end := max(start, index.Byte(m.end))
		out = append(out, stretch{Text: text[done:start]}, stretch{text[start:end], m.class, m.label, m.wrong})
		done = end
	}
	return append(out, stretch{Text: text[done:]})
}
