package curate

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/group"
	"github.com/argmine/argmine/internal/testenv"
)

func load(t *testing.T, paths ...string) *Corpus {
	t.Helper()
	c, err := Load(paths, group.By{}, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// invented returns texts of three sentences in three SDGs. Every tenth is the one before it in capitals.
func invented(t *testing.T, count int) string {
	t.Helper()
	rng, docs := rand.New(rand.NewPCG(1, 0)), make([]argument.Document, count)
	for i := range docs {
		text := fmt.Sprintf("We met %020d. Of %020d, half fell. So %020d.", rng.Uint64(), rng.Uint64(), rng.Uint64())
		if i%10 == 9 {
			text = strings.ToUpper(docs[i-1].Text)
		}
		docs[i] = argument.Document{ID: fmt.Sprint(i), Text: text, Meta: argument.Meta{{Name: "SDG", Value: fmt.Sprint(3 + 5*(i%3))}}, Sentences: []argument.Sentence{
			{Start: 0, End: 28, Role: argument.RoleNone}, {Start: 29, End: 64, Role: argument.RoleEvidence}, {Start: 65, End: 89, Role: argument.RoleClaim},
		}}
		if i%4 == 0 {
			docs[i].Sentences[0].Role = argument.RoleClaim
		}
	}
	path := filepath.Join(t.TempDir(), "gold.jsonl")
	if err := corpus.Save(path, docs); err != nil {
		t.Fatal(err)
	}
	return path
}

// kinds checks paths, and counts the findings of each kind.
func kinds(t *testing.T, paths ...string) map[string]int {
	t.Helper()
	checkup, err := Check(paths)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, f := range checkup.Findings {
		counts[f.Kind]++
	}
	return counts
}

func TestCheckFindsEveryProblemOfAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const astral = "A 5 µg dose gave 𝑝 < 0.01. The dose works."
	for name, content := range map[string]string{
		"crlf.txt": "Cough fell by half.\r\nThe syrup works.\r\n", "crlf.ann": "T1\tPremise 0 19\tCough fell by half.\nT2\tClaim 20 36\tThe syrup works.\n",
		"points.txt": astral, "points.ann": "T2\tClaim 27 42\tThe dose works.\n",
		"units.txt": astral, "units.ann": "T2\tClaim 28 43\tThe dose works.\n",
		"links.txt": "It rose. It fell. It works.",
		"links.ann": "T1\tPremise 0 8\tIt rose.\nT2\tPremise 9 17\tIt fell.\nT3\tClaim 18 27\tIt works.\nT4\tClaim 0 2\tgone\nnonsense\n" +
			"R1\tSupport Arg1:T3 Arg2:T1\nR2\tSupport Arg1:T1 Arg2:T1\nR3\tSupport Arg1:T1 Arg2:T2\nR4\tAttack Arg1:T1 Arg2:T2\nR5\tSupport Arg1:T2 Arg2:T1\n",
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"crlf.ann": "map[offsets:1]", "points.ann": "map[]", "units.ann": "map[offsets:1]",
		"links.ann": "map[forbidden_link:3 offsets:1 remark:1 unreadable:1]",
	} {
		if got := fmt.Sprint(kinds(t, path)); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	if got := fmt.Sprint(kinds(t, "points.ann", "units.ann")); got != "map[leak:1 offsets:1]" {
		t.Errorf("two splits: got %s", got)
	}
	if _, err := Load([]string{"."}, group.By{}, func(string) {}); err == nil {
		t.Error("a corpus with an unreadable text was loaded")
	}
}

func TestSplitTestsEachTextOnceAndKeepsDuplicatesTogether(t *testing.T) {
	c := load(t, invented(t, 60))
	for folds, names := range map[int]string{0: "[test_3 test_8 test_13]", 4: "[fold1 fold2 fold3 fold4]"} {
		how, dir := Splitting{Folds: folds, Dev: 0.2, Seed: 1}, t.TempDir()
		s, err := c.Split(how)
		if err != nil || s.Write(dir) != nil || fmt.Sprint(s.names) != names {
			t.Fatal(err, s)
		}
		tested := map[string]int{}
		for f, fold := range s.folds {
			if got := fmt.Sprint(kinds(t, filepath.Join(dir, s.names[f]))); got != "map[duplicate:6]" || len(slices.Concat(fold[:]...)) != 60 {
				t.Errorf("%s has %s", s.names[f], got)
			}
			if folds > 0 && (len(fold[test]) != 15 || len(fold[dev]) < 8 || len(fold[dev]) > 9) {
				t.Errorf("%s tests on %d and develops on %d", s.names[f], len(fold[test]), len(fold[dev]))
			}
			for _, doc := range fold[test] {
				if tested[doc.ID]++; folds == 0 && !strings.HasSuffix(doc.ID, "9") && "test_"+doc.Meta.Get("SDG") != s.names[f] {
					t.Errorf("%s is in %s", doc.ID, s.names[f])
				}
			}
		}
		same, _ := c.Split(how)
		how.Seed++
		if other, _ := c.Split(how); len(tested) != 60 || !reflect.DeepEqual(s, same) || reflect.DeepEqual(s, other) {
			t.Errorf("%d texts are tested on, or the seed does not decide the folds", len(tested))
		}
	}
	if _, err := c.Split(Splitting{Folds: 55}); err == nil {
		t.Error("54 different texts made 55 folds")
	}
}

func TestStats(t *testing.T) {
	s := load(t, invented(t, 12)).Stats()
	want := Counts{
		Name: "Total", Abstracts: 12, Sentences: 36, Evidence: 12, Claims: 15, EvidenceFirst: 9, ClaimFirst: 3,
		ClaimPositions: [bins]int{0: 3, 9: 12}, EvidencePositions: [bins]int{5: 12},
	}
	if s.Total != want || len(s.Groups) != 3 || s.Groups[2].Name != "13" {
		t.Errorf("got %+v", s)
	}
	if err := xml.Unmarshal([]byte(s.Plot()), new(struct{})); err != nil || !strings.Contains(string(s.Plot()), "Claims, 0.9 to 1.0: 12 (80.0%)") {
		t.Errorf("%v in %s", err, s.Plot())
	}
}

// The figures are the papers' Tables 1 and 2.
func TestSciARK(t *testing.T) {
	path := testenv.Shared(t, "corpora/sciark/dataset/SciARK.json")
	var got []string
	for _, g := range load(t, path).Stats().Groups {
		got = append(got, fmt.Sprintf("%s:%d:%.2f", g.Name, g.Abstracts, 100*float64(g.EvidenceFirst)/float64(g.Abstracts)))
	}
	if want := "[3:300:99.67 5:255:95.29 7:61:88.52 10:70:90.00 12:52:86.54 13:262:88.17]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if got := fmt.Sprint(kinds(t, path)); got != "map[duplicate:14 remark:1]" {
		t.Errorf("got %s", got)
	}
}

func TestAbstRCT(t *testing.T) {
	data := testenv.Shared(t, "corpora/abstrct/AbstRCT_corpus/data")
	for disease, want := range map[string]string{"neoplasm": "2193 993 93 1763 298", "glaucoma": "404 183 7 334 33"} {
		folders, _ := filepath.Glob(filepath.Join(data, "*", disease+"_*"))
		n := load(t, folders...).Stats().Total
		if got := fmt.Sprint(n.Evidence, n.Claims, n.MajorClaims, n.Supports, n.Attacks); got != want {
			t.Errorf("%s: got %s, want %s", disease, got, want)
		}
	}
	if got := fmt.Sprint(kinds(t, data)); got != "map[forbidden_link:2 leak:31 remark:1]" {
		t.Errorf("got %s", got)
	}
}
