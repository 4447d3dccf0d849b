package annotation

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
)

func TestAssignmentIsBalanced(t *testing.T) {
	for _, c := range []struct{ texts, people, overlap int }{{1000, 20, 3}, {300, 6, 3}, {61, 3, 3}, {50, 7, 2}, {2, 5, 1}} {
		d := Design{Annotators: make([]string, c.people), Overlap: c.overlap, BatchSize: 25, Seed: 1}
		docs, groups := make([]argument.Document, c.texts), make([]string, c.texts)
		for i := range groups {
			groups[i] = fmt.Sprint(i % 7 % 3)
		}
		plan := d.Assign(docs, "topic", groups)
		teams, loads := make([][]int, c.texts), map[string][]int{}
		for g, batches := range plan.batches {
			for _, batch := range batches {
				if len(batch) == 0 || len(batch) > d.BatchSize {
					t.Errorf("%v: a batch has %d texts", c, len(batch))
				}
				for _, i := range batch {
					teams[i] = append(teams[i], g)
					for _, group := range []string{"all", groups[i]} {
						if loads[group] == nil {
							loads[group] = make([]int, c.people)
						}
						loads[group][g]++
					}
				}
			}
		}
		for group, load := range loads {
			if slices.Max(load)-slices.Min(load) > 1 {
				t.Errorf("%v: the loads in %s are %v", c, group, load)
			}
		}
		met := make([]int, c.people*(c.people-1)/2)
		for _, team := range teams {
			if len(slices.Compact(slices.Clone(team))) != c.overlap {
				t.Fatalf("%v: a text has the team %v", c, team)
			}
			for i, a := range team {
				for _, b := range team[:i] {
					met[a*(a-1)/2+b]++
				}
			}
		}
		if spread := slices.Max(met) - slices.Min(met); spread > 2 {
			t.Errorf("%v: pairs meet %v times", c, met)
		}
		if !reflect.DeepEqual(plan, d.Assign(docs, "topic", groups)) {
			t.Errorf("%v: the same seed gave another plan", c)
		}
	}
}

// lastIsClaim is a model that finds the claim of [sample].
type lastIsClaim struct{}

func (lastIsClaim) ID() string { return "fake@1" }

func (lastIsClaim) Predict(_ context.Context, doc argument.Document) (argument.Document, error) {
	doc.Components = []argument.Component{{ID: "T1", Type: argument.Claim, Start: 44, End: 56, Text: doc.Slice(44, 56)}}
	doc.Sentences = []argument.Sentence{{Start: 0, End: 43, Role: argument.RoleNone}, {Start: 44, End: 56, Role: argument.RoleClaim}}
	return doc, nil
}

func TestAProjectReadsBack(t *testing.T) {
	for _, scheme := range []string{Spans, Sentences} {
		d, dir := Design{Scheme: scheme, Annotators: []string{"A", "B"}, Overlap: 2, BatchSize: 1}, t.TempDir()
		plan := d.Assign([]argument.Document{{ID: "pmid:1", Title: "Tea", Text: sample}}, "topic", []string{"drinks"})
		if err := cmp.Or(plan.Prelabel(t.Context(), lastIsClaim{}, func() {}), plan.Write(dir)); err != nil {
			t.Fatal(err)
		}
		for _, paths := range [][]string{{dir}, {filepath.Join(dir, "A"), filepath.Join(dir, "B")}} {
			set, err := Load(paths, Options{})
			if err != nil {
				t.Fatal(err)
			}
			docs, study := set.Merge(vote)
			if doc := docs[0]; doc.ID != "pmid:1" || doc.Title != "Tea" || doc.Meta.Get("topic") != "drinks" || doc.Model != "" || set.Scheme != scheme {
				t.Errorf("got %+v under %s", doc, set.Scheme)
			}
			if got := spellGold(docs[0]); got != map[string]string{Spans: "claim[Tea is good.]", Sentences: "none none none claim"}[scheme] {
				t.Errorf("%s: got %s", scheme, got)
			}
			if !strings.Contains(fmt.Sprint(study.Warnings), "exactly the model's labels") {
				t.Errorf("warnings: %q", study.Warnings)
			}
		}
	}
}
