package review

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
)

var (
	evidence = Span{Start: 0, End: 9, Type: argument.Evidence}
	claim    = Span{Start: 10, End: 21, Type: argument.Claim, Main: true}
)

func mined() argument.Document {
	return argument.Document{
		Text:      "CO₂ fell. Ferns help. Rooms were damp.",
		Sentences: []argument.Sentence{{End: 9, Role: "evidence", Score: 0.8}, {Start: 10, End: 21, Role: "claim", Score: 0.9}, {Start: 22, End: 38, Role: "none", Score: 0.7}},
		Components: []argument.Component{
			{ID: "T1", Type: argument.Evidence, End: 9, Text: "CO₂ fell.", Score: 0.8},
			{ID: "T2", Type: argument.Claim, Main: true, Start: 10, End: 21, Text: "Ferns help.", Score: 0.9},
		},
		Relations: []argument.Relation{{Source: "T1", Target: "T2", Type: argument.Support, Score: 0.7}},
	}
}

func describe(doc argument.Document) string {
	var parts []string
	for _, c := range doc.Components {
		parts = append(parts, c.Text+string(VerdictOf(c.Unknown).State[:1]))
	}
	for _, r := range doc.Relations {
		parts = append(parts, r.Source+string(r.Type[:1])+r.Target)
	}
	for _, s := range doc.Sentences {
		parts = append(parts, string(s.Role))
	}
	return strings.Join(parts, " ")
}

func TestApply(t *testing.T) {
	damp := Span{Start: 22, End: 38, Type: argument.Evidence}
	for want, edits := range map[string][]Edit{
		"CO₂ fell.u evidence none none":                            {{Action: Reject, Span: claim}},
		"CO₂ fell.u Ferns help.a T1sT2 evidence claim none":        {{Action: Reject, Span: claim}, {Action: Accept, Span: claim}},
		"CO₂ fell.u Ferns help.c T1sT2 evidence none none":         {{Action: Label, Span: Span{Start: 10, End: 21, Type: argument.Claim}}},
		"CO₂ fell.u Ferns help.u none claim none":                  {{Action: Unlink, Span: evidence, To: claim}},
		"Ferns help.u Rooms were damp.c T2sT1 none claim evidence": {{Action: Move, Span: evidence, To: damp}},
		"CO₂ fell.u Ferns help.u T1aT2 evidence claim none":        {{Action: Link, Span: evidence, To: claim, Relation: argument.Attack}},
	} {
		if doc, _ := Apply(mined(), []Step{{Reviewer: "A", Edits: edits}}); describe(doc) != want {
			t.Errorf("%+v gives %q, want %q", edits, describe(doc), want)
		}
	}
}

func TestAnyEditsLeaveAValidRecord(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	span := func() Span {
		start := random.IntN(40)
		return Span{start, start + random.IntN(14), []argument.ComponentType{argument.Claim, argument.Evidence}[random.IntN(2)], random.IntN(4) == 0}
	}
	for range 2000 {
		original, step := mined(), Step{Reviewer: "A"}
		for range 12 {
			if e := (Edit{[]Action{Accept, Reject, Label, Move, Link, Unlink}[random.IntN(6)], span(), span(), argument.Attack}); e.Check(original.Text) == nil {
				step.Edits = append(step.Edits, e)
			}
		}
		doc, _ := Apply(original, []Step{step})
		if err := doc.Validate(); err != nil || !reflect.DeepEqual(original, mined()) {
			t.Fatalf("%+v: %v, or the original changed", step.Edits, err)
		}
		for i := 1; i < len(doc.Components); i++ {
			if doc.Components[i].Start < doc.Components[i-1].End {
				t.Fatalf("%+v: components overlap", step.Edits)
			}
		}
	}
}
