package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/score"
)

// tally is everything counted in one text, or the sum over many. A part that
// the gold labels or the system do not allow stays zero.
type tally struct {
	components                         score.ComponentCounts
	goldSpan, paperLinks, endToEnd     score.RelationCounts
	roles                              score.RoleCounts
	spanScores, linkScores, roleScores score.Calibration
	nonFindings, openings              share // those that hold a main claim
}

type share struct{ part, whole int }

func (s *share) count(holds bool) {
	s.whole++
	if holds {
		s.part++
	}
}

func (s *share) add(o share) { s.part, s.whole = s.part+o.part, s.whole+o.whole }

func (t *tally) add(o *tally) {
	t.components.Add(&o.components)
	t.goldSpan.Add(&o.goldSpan)
	t.paperLinks.Add(&o.paperLinks)
	t.endToEnd.Add(&o.endToEnd)
	t.roles.Add(&o.roles)
	t.spanScores.Add(&o.spanScores)
	t.linkScores.Add(&o.linkScores)
	t.roleScores.Add(&o.roleScores)
	t.nonFindings.add(o.nonFindings)
	t.openings.add(o.openings)
}

// answer is all that a system said about one gold text.
type answer struct {
	whole, opening *prediction         // nil where it said nothing
	goldLinks      []argument.Relation // between the gold components; nil if it cannot say
	trainedOn      bool
}

// tasks says what a system does on a set. A text on which it fails to is scored as finding nothing.
type tasks struct{ spans, links, goldLinks, roles, main bool }

// trial is one system on one set.
type trial struct {
	set     *Set
	system  System
	answers []answer
	does    tasks
	tallies []tally // one for each text
	total   tally
}

func runTrial(ctx context.Context, set *Set, system System, threads int) (*trial, error) {
	n := len(set.docs)
	t := &trial{set: set, system: system, answers: make([]answer, n), tallies: make([]tally, n)}
	failures := make([]error, n)
	parallel.For(threads, n, func(i int) {
		if failures[i] = ctx.Err(); failures[i] != nil {
			return
		}
		if err := t.ask(ctx, i); err != nil {
			failures[i] = fmt.Errorf("%s: text %q: %w", set.name, set.docs[i].ID, err)
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}

	// The gold-span figure needs every text, or it would cover only the easy ones.
	t.does.goldLinks = true
	for i, a := range t.answers {
		if gold := &set.docs[i]; gold.Relations != nil && len(gold.Components) > 1 && a.goldLinks == nil {
			t.does.goldLinks = false
		}
		if a.whole != nil {
			t.does.spans = t.does.spans || a.whole.heads.Components != nil
			t.does.links = t.does.links || a.whole.heads.Relations != nil
			t.does.roles = t.does.roles || corpus.HasRoles(&a.whole.heads)
		}
		t.does.main = t.does.main || a.whole.knowsMain()
	}
	parallel.For(threads, n, t.count)
	for i := range t.tallies {
		t.total.add(&t.tallies[i])
	}
	return t, nil
}

func (t *trial) ask(ctx context.Context, i int) (err error) {
	a, gold := &t.answers[i], &t.set.docs[i]
	a.trainedOn = t.system.trainedOn(gold.Text)
	if a.whole, err = t.system.predict(ctx, t.set.unlabelled(i)); err != nil {
		return err
	}
	if doc, ok := opening(gold); ok && t.system.mayFindMain(a.whole) {
		if a.opening, err = t.system.predict(ctx, doc); err != nil {
			return err
		}
	}
	if gold.Relations != nil && len(gold.Components) > 1 {
		a.goldLinks, err = t.system.link(ctx, gold)
	}
	return err
}

// heads returns the findings in text i before merging, which are none if the system said nothing.
func (t *trial) heads(i int) *argument.Document {
	if t.answers[i].whole == nil {
		return &argument.Document{}
	}
	return &t.answers[i].whole.heads
}

func (t *trial) count(i int) {
	c, a, gold, pred := &t.tallies[i], &t.answers[i], &t.set.docs[i], t.heads(i)
	golds, preds := t.set.docs[i:i+1], []argument.Document{*pred}
	if gold.Components != nil && t.does.spans {
		c.components = score.CountComponents(gold, pred, t.system.pieces(gold.Text))
		c.spanScores = score.Calibrate(score.ComponentOutcomes(golds, preds))
	}
	if gold.Relations != nil && t.does.links {
		c.endToEnd = score.CountRelations(gold, pred)
		c.linkScores = score.Calibrate(score.RelationOutcomes(golds, preds))
	}
	if gold.Relations != nil && t.does.goldLinks {
		linked, paper := *gold, *gold
		linked.Relations, paper.Relations = a.goldLinks, score.LastLinks(gold.Relations)
		c.goldSpan, c.paperLinks = score.CountRelations(gold, &linked), score.CountRelations(&paper, &linked)
	}
	if t.does.roles {
		c.roles = score.CountRoles(gold, pred)
		c.roleScores = score.Calibrate(score.RoleOutcomes(golds, preds))
	}
	// To say nothing would flatter these two, so only answered texts count.
	if t.does.main && a.opening != nil {
		c.openings.count(len(a.opening.main) > 0)
	}
	if t.does.main && a.whole != nil && t.set.kind == kindDiscourse {
		for s, purpose := range t.set.purposes[i] {
			if statesNoFinding(purpose) {
				c.nonFindings.count(holdsAny(gold.Sentences[s], a.whole.main))
			}
		}
	}
}

func statesNoFinding(purpose string) bool {
	return purpose == "background" || purpose == "objective" || purpose == "method"
}

func holdsAny(s argument.Sentence, claims []argument.Component) bool {
	return slices.ContainsFunc(claims, func(c argument.Component) bool { return c.Start < s.End && s.Start < c.End })
}
