package model

import (
	"fmt"
	"slices"
	"testing"

	"github.com/argmine/argmine/argument"
)

func TestMergeFollowsEachRule(t *testing.T) {
	var doc argument.Document
	add := func(text string, role argument.Role, spanType argument.ComponentType) {
		start := len([]rune(doc.Text))
		end := start + len([]rune(text))
		doc.Text += text + " "
		doc.Sentences = append(doc.Sentences, argument.Sentence{Start: start, End: end, Role: role, Score: 0.5})
		if spanType != "" {
			doc.Components = append(doc.Components, argument.Component{
				ID: ComponentID(len(doc.Components)), Type: spanType, Start: start, End: end, Text: text, Origin: argument.OriginSpan,
			})
		}
	}
	add("Ferns are green.", argument.RoleNone, argument.Claim)
	add("RESULTS: Dust fell by 5 µg.", argument.RoleEvidence, "")
	add("Mould grew.", argument.RoleEvidence, argument.Evidence)
	add("Noise fell.", argument.RoleClaim, argument.Evidence)
	add("Ferns clean air.", argument.RoleClaim, argument.Claim)
	add("Staff smiled.", argument.RoleEvidence, argument.Evidence)
	add("Ferns cheer.", argument.RoleClaim, "")
	add("We thank nobody.", argument.RoleNone, "")
	doc.Relations = []argument.Relation{{Source: "T2", Target: "T4", Type: argument.Attack, Origin: argument.OriginSpan}}

	merged := Merge(doc)
	var got []string
	for _, c := range merged.Components {
		got = append(got, fmt.Sprintln(c.ID, c.Type, c.Main, c.Origin, merged.Slice(c.Start, c.End)))
	}
	for _, r := range merged.Relations {
		got = append(got, fmt.Sprintln(r.Source, r.Type, r.Target, r.Origin))
	}
	want := []string{
		"T1 claim false span Ferns are green.\n",
		"T2 evidence false sentence Dust fell by 5 µg.\n", // without its heading
		"T3 evidence false span Mould grew.\n",
		"T4 evidence false span Noise fell.\n", // the span's type wins
		"T5 claim true span Ferns clean air.\n",
		"T6 evidence false span Staff smiled.\n",
		"T7 claim true sentence Ferns cheer.\n",
		"T3 attack T5 span\n",
		"T2 support T5 sentence\n",
		"T6 support T7 sentence\n", // the later of two equally near claims
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if doc.Components[1].ID != "T2" || doc.Relations[0].Source != "T2" {
		t.Error("Merge changed its argument")
	}
}
