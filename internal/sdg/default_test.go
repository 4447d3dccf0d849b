package sdg_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/literature/literaturetest"
	"github.com/argmine/argmine/internal/sdg"
)

// examples returns an invented text for each target.
func examples(tb testing.TB) map[string]string {
	tb.Helper()
	data, err := os.ReadFile("testdata/examples.tsv")
	if err != nil {
		tb.Fatal(err)
	}
	texts := map[string]string{}
	for line := range strings.Lines(string(data)) {
		if id, text, _ := strings.Cut(strings.TrimSpace(line), "\t"); id != "#" {
			texts[id] = text
		}
	}
	return texts
}

func targetsOf(v *sdg.Vocabulary, text string) (ids []string) {
	for _, tag := range v.Tag(argument.Document{Text: text}).SDG {
		ids = append(ids, tag.Target)
	}
	return ids
}

func TestEveryTargetIsThere(t *testing.T) {
	// The numbered and lettered targets of each goal of the 2030 Agenda.
	numbered := [sdg.Goals]int{5, 5, 9, 7, 6, 6, 3, 10, 5, 7, 7, 8, 3, 7, 9, 10, 19}
	lettered := [sdg.Goals]int{2, 3, 4, 3, 3, 2, 2, 2, 3, 3, 3, 3, 2, 3, 3, 2, 0}
	var want, got []string
	for g := range sdg.Goals {
		for i := range numbered[g] {
			want = append(want, fmt.Sprintf("%d.%d", g+1, i+1))
		}
		for i := range lettered[g] {
			want = append(want, fmt.Sprintf("%d.%c", g+1, 'a'+i))
		}
	}
	for _, target := range sdg.Default().Targets() {
		if got = append(got, target.ID); target.Title == "" {
			t.Errorf("%s has no title", target.ID)
		}
	}
	if len(want) != 169 || !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestEachTargetMatchesItsExampleAndFewOthers(t *testing.T) {
	targets, texts := sdg.Default().Targets(), examples(t)
	matched := map[string][]string{}
	for id, text := range texts {
		matched[id] = targetsOf(sdg.Default(), text)
	}
	worst, worstID, total := 0.0, "", 0
	for _, target := range targets {
		if !slices.Contains(matched[target.ID], target.ID) {
			t.Errorf("%s does not match %q", target.ID, texts[target.ID])
		}
		others, crossed := 0, []string{}
		for _, other := range targets {
			if other.Goal == target.Goal {
				continue
			}
			if others++; slices.Contains(matched[other.ID], target.ID) {
				crossed = append(crossed, other.ID)
			}
		}
		share := 100 * float64(len(crossed)) / float64(others)
		if share > 5 {
			t.Errorf("%s matches %.1f%% of other goals' examples: %v", target.ID, share, crossed)
		}
		if total += len(crossed); share > worst {
			worst, worstID = share, target.ID
		}
	}
	t.Logf("%d matches across goals; the most is %.1f%%, by %s", total, worst, worstID)
}

func TestNoDefaultGoal(t *testing.T) {
	for _, text := range []string{
		"", "We prove that every planar graph has a four-colouring.",
		"Hearing aids were fitted to the right ear after a single stroke of the piston.",
		"An invasive procedure gave good discrimination between the two groups at the primary end point.",
		"Data corruption in the power supply of the cache was rare in a broadband optical link.",
	} {
		if tags := sdg.Default().Tag(argument.Document{Text: text}).SDG; tags == nil || len(tags) > 0 {
			t.Errorf("%q has tags %#v, want an empty list", text, tags)
		}
	}
}

// Each service's form of each query must parse, fit in a request and find the target's example.
func TestQueriesRunOnEachService(t *testing.T) {
	texts := examples(t)
	for _, service := range []literature.Service{literature.PubMed, literature.EuropePMC, literature.OpenAlex} {
		synctest.Test(t, func(t *testing.T) {
			for _, target := range sdg.Default().Targets() {
				paper := literaturetest.Paper{PMID: "1", Abstract: texts[target.ID]}
				server := literaturetest.NewInProcess(t, paper, literaturetest.Paper{PMID: "2", Abstract: "Ferns unfurl."})
				var found []string
				for doc, err := range literature.New(server.Config()).Fetch(t.Context(), literature.Request{Service: service, Query: target.Query(string(service))}) {
					if found = append(found, doc.PMID); err != nil {
						t.Errorf("%s: %v", target.ID, err)
					}
				}
				if !slices.Equal(found, []string{"1"}) {
					t.Errorf("%s: %s found %v", target.ID, service, found)
				}
			}
		})
	}
}

// BenchmarkTag tags a text of about an abstract's length, with far more matches than a real one.
func BenchmarkTag(b *testing.B) {
	texts, doc := examples(b), argument.Document{}
	for i, target := range sdg.Default().Targets() {
		if i%12 == 0 {
			doc.Text += texts[target.ID] + " "
		}
	}
	b.SetBytes(int64(len(doc.Text)))
	for b.Loop() {
		sdg.Default().Tag(doc)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "abstracts/s")
}
