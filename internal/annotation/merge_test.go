package annotation

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/ratings"
)

const sample = "We met. Then café use fell. Sleep rose too. Tea is good."

// ann spells labels such as "Premise=Sleep rose" and "Support 1 2" as brat's.
func ann(text string, labels ...string) (lines string) {
	for i, label := range labels {
		if kind, quote, ok := strings.Cut(label, "="); ok {
			before, _, _ := strings.Cut(text, quote)
			start := utf8.RuneCountInString(before)
			lines += fmt.Sprintf("T%d\t%s %d %d\t%s\n", i+1, kind, start, start+utf8.RuneCountInString(quote), quote)
		} else {
			f := strings.Fields(label)
			lines += fmt.Sprintf("R%d\t%s Arg1:T%s Arg2:T%s\n", i+1, f[0], f[1], f[2])
		}
	}
	return lines
}

func write(t *testing.T, stem, text, ann string) {
	t.Helper()
	err := cmp.Or(os.MkdirAll(filepath.Dir(stem), 0o700), os.WriteFile(stem+".txt", []byte(text), 0o600), os.WriteFile(stem+".ann", []byte(ann), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

// load gives annotators A, B and so on a copy of the sample each.
func load(t *testing.T, copies ...[]string) *Set {
	t.Helper()
	dir := t.TempDir()
	for i, labels := range copies {
		write(t, filepath.Join(dir, string(rune('A'+i)), "d"), sample, ann(sample, labels...))
	}
	set, err := Load([]string{dir}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func vote(layer *ratings.Layer) (map[string]string, func(string) float64) {
	labels := map[string]string{}
	for _, d := range layer.Table.Vote() {
		labels[d.Item] = d.Label
	}
	return labels, func(string) float64 { return 1 }
}

func spellGold(doc argument.Document) string {
	var parts []string
	for _, s := range doc.Sentences {
		parts = append(parts, string(s.Role))
	}
	for _, c := range doc.Components {
		parts = append(parts, fmt.Sprintf("%s%s[%s]", map[bool]string{true: "main "}[c.Main], c.Type, c.Text))
	}
	for _, r := range doc.Relations {
		parts = append(parts, fmt.Sprint(r.Source, "-", r.Type, "-", r.Target))
	}
	return strings.Join(parts, " ")
}

const (
	fell, rose = "Premise=café use fell.", "Premise=Sleep rose too."
	both       = "Premise=café use fell. Sleep rose too."
	good       = "Claim=Tea is good."
)

func TestMergeSpans(t *testing.T) {
	for want, copies := range map[string][][]string{
		"evidence[café use fell.]":                           {{fell}, {"Premise=Then café use fell"}, {"Premise=café use fell. Sleep"}},
		"evidence[café use fell.] evidence[Sleep rose too.]": {{fell, rose}, {both}, {fell, rose}},
		"evidence[café use fell. Sleep rose too.]":           {{both}, {fell, rose}, {both}},
		"evidence[Sleep rose too]":                           {{"Premise=Sleep rose too"}, {"Premise=Sleep rose too", good}, {rose}},
		"main claim[Tea is good.]":                           {{good}, {"MajorClaim=Tea is good."}, {"MajorClaim=Tea is good."}},
		"evidence[café use fell.] evidence[Sleep rose too.] claim[Tea is good.] T1-support-T3": {
			{fell, rose, good, "Support 1 3", "Attack 2 3"}, {"Premise=use fell", rose, good, "Support 1 3"}, {fell, rose, good},
		},
		// The one link that was allowed as it was drawn is not once the types are settled.
		"claim[Sleep rose too.] evidence[Tea is good.]": {
			{rose, good, "Support 1 2"}, {"Claim=Sleep rose too.", "Premise=Tea is good.", "Support 1 2"}, {"Claim=Sleep rose too.", "Premise=Tea is good."},
		},
	} {
		if docs, _ := load(t, copies...).Merge(vote); spellGold(docs[0]) != want {
			t.Errorf("got %s, want %s", spellGold(docs[0]), want)
		}
	}
}

func TestRandomCopiesMergeToValidRecords(t *testing.T) {
	words := strings.Fields(sample)
	for seed := range uint64(40) {
		rng, copies := rand.New(rand.NewPCG(seed, 0)), make([][]string, 3)
		for c := range copies {
			for range 3 {
				from := rng.IntN(len(words))
				copies[c] = append(copies[c], []string{"Premise=", "Claim="}[rng.IntN(2)]+strings.Join(words[from:from+1+rng.IntN(len(words)-from)], " "))
			}
			copies[c] = append(copies[c], fmt.Sprint("Support 1 ", 2+rng.IntN(2)))
		}
		set := load(t, copies...)
		docs, _ := set.Merge(vote)
		if err := docs[0].Validate(); err != nil || len(set.Study().Layers) != 3 {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for i, c := range docs[0].Components[min(1, len(docs[0].Components)):] {
			if c.Start < docs[0].Components[i].End {
				t.Fatalf("seed %d: spans overlap in %s", seed, spellGold(docs[0]))
			}
		}
	}
}

func TestStudyRatesSentencesTokensAndRelations(t *testing.T) {
	layers := load(t, []string{fell, rose, good, "Support 1 3", "Support 2 3"}, []string{"Premise=Then café use fell.", good, "Attack 1 2"}).Study().Layers
	for i, want := range []string{
		"4 map[claim:2 evidence:3 none:3] []",
		"16 map[claim:8 evidence:13 none:11] [0.80 0.40]",
		"2 map[attack:1 none:5 support:2] [0.00]",
	} {
		scores := []string{}
		for _, o := range layers[i].Overlap {
			scores = append(scores, fmt.Sprintf("%.2f", o.F1))
		}
		if got := fmt.Sprint(layers[i].Table.Size().Shared, layers[i].Table.Labels(), scores); got != want {
			t.Errorf("%s: got %s, want %s", layers[i].Name, got, want)
		}
	}
}

func TestCopiesAreMatchedByTheirWords(t *testing.T) {
	t.Chdir(t.TempDir())
	windows, edited := "\ufeff"+strings.ReplaceAll(sample, ". ", ".\r\n"), "Tea is good. So we say."
	write(t, "A/one", sample, ann(sample, good))
	write(t, "B/renamed", windows, ann(windows, good))
	write(t, "C/one", edited, ann(edited, good))
	write(t, "D/one", sample, "T1\tClaim 0 3\tnowhere\n")
	write(t, "E/one", sample, "")
	for skip, want := range map[bool]int{false: 3, true: 2} {
		set, err := Load([]string{"."}, Options{SkipEmpty: skip})
		if err != nil {
			t.Fatal(err)
		}
		study := set.Study()
		if table := study.Layers[1].Table; table.Size().Annotators != want || table.Labels()["claim"] != 8 {
			t.Errorf("got %+v with %v", table.Size(), table.Labels())
		}
		if said := fmt.Sprint(study.Complaints()); len(study.Faults) != 1 || !strings.Contains(said, "its text is not that of") || !strings.Contains(said, "no labels") {
			t.Errorf("complaints: %s", said)
		}
	}
}
