package review

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/argmine/argmine/argument"
)

// State tells how far a person has checked a finding.
type State string

// The states of a finding.
const (
	Unreviewed State = "unreviewed"
	Accepted   State = "accepted"
	Corrected  State = "corrected"
	Rejected   State = "rejected"
)

// Verdict is the last word on a finding. In a record's JSON, its members are
// among those of the component or relation.
type Verdict struct {
	State    State  `json:"review"`
	Reviewer string `json:"reviewer,omitempty"`
}

// VerdictOf reads the verdict in the Unknown of a component or relation.
func VerdictOf(members argument.Unknown) Verdict {
	var v Verdict
	if members == "" || json.Unmarshal([]byte(members), &v) != nil || !slices.Contains([]State{Accepted, Corrected, Rejected}, v.State) {
		return Verdict{State: Unreviewed}
	}
	return v
}

func (v Verdict) members() argument.Unknown {
	data, _ := json.Marshal(v) // cannot fail: it holds two strings
	return argument.Unknown(data)
}

// Apply returns doc as the steps leave it, and the components that they rejected,
// which are named R1, R2 and so on. What a person has checked has a [Verdict] and
// no score. Where two steps disagree, the later wins. doc is not changed.
func Apply(doc argument.Document, steps []Step) (corrected argument.Document, rejected []argument.Component) {
	if len(steps) == 0 {
		return doc, nil
	}
	doc.Components = append([]argument.Component{}, doc.Components...)
	doc.Relations = append([]argument.Relation{}, doc.Relations...)
	d := draft{Document: doc}
	for _, step := range steps {
		d.reviewer = step.Reviewer
		for _, e := range step.Edits {
			d.apply(e)
		}
	}
	d.deriveRoles()
	d.rename()
	return d.Document, d.rejected
}

// draft is a document on its way through the edits.
type draft struct {
	argument.Document
	rejected []argument.Component
	touched  []Span
	reviewer string
	made     int
}

func (d *draft) apply(e Edit) {
	for _, s := range e.spans() {
		d.touched = append(d.touched, *s)
	}
	switch e.Action {
	case Accept:
		d.put(e.Span, Accepted)
	case Label:
		d.put(e.Span, Corrected)
	case Move:
		if i := d.find(e.Span); i >= 0 {
			d.Components[i].Start, d.Components[i].End = e.To.Start, e.To.End
		}
		d.put(e.To, Corrected)
	case Reject:
		gone := d.component(e.Span, Rejected) // it keeps the links, which return if it does
		for i := d.find(e.Span); i >= 0; i = d.find(e.Span) {
			d.relink(map[string]string{d.Components[i].ID: gone.ID})
			d.Components = slices.Delete(d.Components, i, i+1)
		}
		d.replaceRejected(gone)
		d.rejected = append(d.rejected, gone)
	case Link:
		source, target := d.ensure(e.Span), d.ensure(e.To)
		d.unlink(source, target)
		d.Relations = append(d.Relations, argument.Relation{
			Source: source, Target: target, Type: e.Relation, Origin: argument.OriginSpan,
			Unknown: Verdict{Corrected, d.reviewer}.members(),
		})
	case Unlink:
		if i, j := d.find(e.Span), d.find(e.To); i >= 0 && j >= 0 {
			d.unlink(d.Components[i].ID, d.Components[j].ID)
		}
	}
}

// find returns a component that is the same finding as s, or -1. Two models rarely
// agree on every word, so it is enough that they share half of the shorter.
func (d *draft) find(s Span) int {
	return slices.IndexFunc(d.Components, func(c argument.Component) bool {
		return 2*s.overlap(c.Start, c.End) >= min(s.End-s.Start, c.End-c.Start)
	})
}

func (d *draft) component(s Span, state State) argument.Component {
	d.made++
	return argument.Component{
		ID: "\x00" + strconv.Itoa(d.made), Type: s.Type, Main: s.Main, Start: s.Start, End: s.End,
		Text: d.Slice(s.Start, s.End), Origin: argument.OriginSpan, Unknown: Verdict{state, d.reviewer}.members(),
	}
}

// replaceRejected drops the rejected components that c overlaps, and gives c their links.
func (d *draft) replaceRejected(c argument.Component) {
	d.rejected = slices.DeleteFunc(d.rejected, func(old argument.Component) bool {
		overlaps := spanOf(c).overlap(old.Start, old.End) > 0
		if overlaps {
			d.relink(map[string]string{old.ID: c.ID})
		}
		return overlaps
	})
}

// put makes s a component in place of all that it overlaps, and gives it their links.
func (d *draft) put(s Span, state State) string {
	added := d.component(s, state)
	d.Components = slices.DeleteFunc(d.Components, func(c argument.Component) bool {
		if s.overlap(c.Start, c.End) <= 0 {
			return false
		}
		if spanOf(c) == s && VerdictOf(c.Unknown).State == Corrected { // accepting a correction does not hide it
			added.Unknown = Verdict{Corrected, d.reviewer}.members()
		}
		d.relink(map[string]string{c.ID: added.ID})
		return true
	})
	d.replaceRejected(added)
	d.Components = append(d.Components, added)
	return added.ID
}

// ensure returns the end of a person's link, and adds it if this model missed it.
func (d *draft) ensure(s Span) string {
	if i := slices.IndexFunc(d.Components, func(c argument.Component) bool {
		return c.Start == s.Start && c.End == s.End && c.Type == s.Type
	}); i >= 0 {
		return d.Components[i].ID
	}
	return d.put(s, Corrected)
}

func (d *draft) relink(names map[string]string) {
	for i, r := range d.Relations {
		d.Relations[i].Source, d.Relations[i].Target = cmp.Or(names[r.Source], r.Source), cmp.Or(names[r.Target], r.Target)
	}
}

func (d *draft) unlink(source, target string) {
	d.Relations = slices.DeleteFunc(d.Relations, func(r argument.Relation) bool { return r.Source == source && r.Target == target })
}

// deriveRoles gives each sentence that an edit touched the role that follows from
// its components: a main claim, or evidence for one.
func (d *draft) deriveRoles() {
	main, key := map[string]bool{}, map[string]bool{}
	for _, c := range d.Components {
		main[c.ID] = c.Main
	}
	for _, r := range d.Relations {
		key[r.Source] = key[r.Source] || main[r.Target]
	}
	d.Sentences = slices.Clone(d.Sentences)
	for i, s := range d.Sentences {
		within := func(span Span) bool { return span.overlap(s.Start, s.End) > 0 }
		if !slices.ContainsFunc(d.touched, within) {
			continue
		}
		role := argument.RoleNone
		for _, c := range d.Components {
			switch {
			case !within(spanOf(c)):
			case c.Main:
				role = argument.RoleClaim
			case c.Type == argument.Evidence && key[c.ID] && role == argument.RoleNone:
				role = argument.RoleEvidence
			}
		}
		d.Sentences[i].Role, d.Sentences[i].Score = role, 0
	}
}

// rename numbers the components in order, and drops the links that no longer hold:
// those with an end missing, repeats, and those from a claim to evidence.
func (d *draft) rename() {
	byStart := func(a, b argument.Component) int { return cmp.Compare(a.Start, b.Start) }
	slices.SortStableFunc(d.Components, byStart)
	slices.SortStableFunc(d.rejected, byStart)
	names, types := map[string]string{}, map[string]argument.ComponentType{}
	for i, c := range d.Components {
		d.Components[i].ID = "T" + strconv.Itoa(i+1)
		names[c.ID], types[c.ID] = d.Components[i].ID, c.Type
	}
	for i := range d.rejected {
		d.rejected[i].ID = "R" + strconv.Itoa(i+1)
	}
	seen := map[[2]string]bool{}
	slices.Reverse(d.Relations) // of two links between one pair, the later is a person's
	d.Relations = slices.DeleteFunc(d.Relations, func(r argument.Relation) bool {
		from, to, pair := types[r.Source], types[r.Target], [2]string{r.Source, r.Target}
		repeated := seen[pair]
		seen[pair] = true
		return repeated || from == "" || to == "" || r.Source == r.Target || from == argument.Claim && to == argument.Evidence
	})
	slices.Reverse(d.Relations)
	d.relink(names)
}
