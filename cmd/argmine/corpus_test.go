package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/review"
)

func runLine(t *testing.T, line string) (output string, err error) {
	t.Helper()
	var out strings.Builder
	root := newRootCommand()
	root.SetArgs(strings.Fields(line)[1:])
	root.SetOut(&out)
	root.SetErr(&out)
	err = root.ExecuteContext(t.Context())
	return out.String(), err
}

func mustRunLine(t *testing.T, line string) string {
	t.Helper()
	out, err := runLine(t, line)
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return out
}

func mustWriteFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func mustReadJSON(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err := cmp.Or(err, json.Unmarshal(data, into)); err != nil {
		t.Fatal(err)
	}
}

// inventSearch writes search.csv. Each abstract is some filler, evidence and a claim.
func inventSearch(t *testing.T, count int) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 0))
	word := func() string {
		letters := make([]byte, 12)
		for i := range letters {
			letters[i] = byte('a' + rng.IntN(26))
		}
		return string(letters)
	}
	rows := "title,abstract,topic\n"
	for i := range count {
		rows += fmt.Sprintf("Study %d,We met %s. Of %s 9%% rose. So %s helps.,%s\n", i, word(), word(), word(), []string{"heat", "water"}[i%2])
	}
	mustWriteFile(t, "search.csv", rows)
}

// annotate stands in for work in brat. The annotator a4 guesses, and the others are right.
func annotate(t *testing.T) {
	t.Helper()
	rng := rand.New(rand.NewPCG(2, 0))
	files, _ := filepath.Glob("project/*/*/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		kinds, ann := []string{"", "Premise", "Claim"}, "R1\tSupport Arg1:T1 Arg2:T2\n"
		if strings.Contains(filepath.ToSlash(file), "/a4/") {
			rng.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
			ann = ""
		}
		for i, at := range regexp.MustCompile(`[A-Z][^.]+\.`).FindAllIndex(text, -1) {
			if kinds[i] != "" {
				ann += fmt.Sprintf("T%d\t%s %d %d\t%s\n", i, kinds[i], at[0], at[1], text[at[0]:at[1]])
			}
		}
		mustWriteFile(t, strings.TrimSuffix(file, ".txt")+".ann", ann)
	}
}

// The recipe starts from a tiny random encoder in place of "small", to take seconds.
func TestTheCorpusGuideRuns(t *testing.T) {
	guide, err := os.ReadFile("../../docs/building-a-corpus.md")
	encoder, absErr := filepath.Abs("../../internal/encoder/testdata/bert")
	if err := cmp.Or(err, absErr); err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	inventSearch(t, 40)
	var last string
	for _, block := range regexp.MustCompile("(?s)```(sh|toml)\r?\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		if block[1] == "toml" {
			mustWriteFile(t, "recipe.toml", strings.Replace(block[2], `model = "small"`, "epochs = 2\nencoder = '"+encoder+"'", 1))
			continue
		}
		for line := range strings.Lines(block[2]) {
			if last = mustRunLine(t, line); strings.Contains(line, "corpus assign") {
				annotate(t)
			}
		}
	}
	if !strings.Contains(last, "F1") {
		t.Errorf("the last command gave no scores:\n%s", last)
	}
	gold, err := corpus.Load("gold.jsonl", nil)
	if err != nil || len(gold) != 40 {
		t.Fatalf("%d gold texts, %v", len(gold), err)
	}
	for _, doc := range gold {
		if c := doc.Components; len(c) != 2 || !strings.HasPrefix(c[0].Text, "Of ") || c[1].Type != argument.Claim || len(doc.Relations) != 1 || doc.Title == "" {
			t.Errorf("gold labels are not the true ones: %+v", doc)
		}
	}
	mustRunLine(t, "argmine agree project -o agreement.json")
	var report struct {
		Annotators []struct{ Flagged bool }
		Groups     []struct{ Name string }
	}
	if mustReadJSON(t, "agreement.json", &report); fmt.Sprint(report) != "{[{false} {false} {false} {true}] [{heat} {water}]}" {
		t.Errorf("flags and groups: %v", report)
	}

	// The model just trained can pre-label the next project.
	mustRunLine(t, "argmine corpus assign search.csv --annotators b1,b2 --model my-model -o next")
	var manifest struct{ Model string }
	if mustReadJSON(t, "next/project.json", &manifest); !strings.HasPrefix(manifest.Model, "model@") {
		t.Errorf("pre-labelled by %q", manifest.Model)
	}
}

func TestAgreeReadsALibrarysReviewers(t *testing.T) {
	t.Chdir(t.TempDir())
	lib, err := library.Create(t.Context(), "review.db")
	if err != nil {
		t.Fatal(err)
	}
	doc := argument.Document{ID: "d", Title: "Tea", Text: "We met. It rose. It fell. It works.", Model: "m@1", Relations: []argument.Relation{}}
	doc.Components = []argument.Component{{ID: "T1", Type: argument.Claim, Start: 26, End: 35, Text: "It works.", Score: 0.9}}
	receipts, err := lib.Add(t.Context(), "m@1", []library.Incoming{{Document: doc}})
	if err != nil {
		t.Fatal(err)
	}
	label := func(start, end int) review.Edit {
		return review.Edit{Action: review.Label, Span: review.Span{Start: start, End: end, Type: argument.Evidence}}
	}
	err = errors.Join(
		lib.Correct(t.Context(), receipts[0].Record, "A", []review.Edit{label(8, 16)}),
		lib.Correct(t.Context(), receipts[0].Record, "B", []review.Edit{label(8, 16), label(17, 25)}),
		lib.Close())
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{"review.db", "--library review.db"} {
		warnings := mustRunLine(t, "argmine agree -o report.json "+source)
		var report struct {
			Cohen         struct{ Value float64 }
			Disagreements []struct{ Text string }
		}
		// Three of four sentences agree, and chance gives 5/16.
		if mustReadJSON(t, "report.json", &report); fmt.Sprintf("%.4f %v", report.Cohen.Value, report.Disagreements) != "0.6364 [{It fell.}]" {
			t.Errorf("got %+v", report)
		}
		if !strings.Contains(warnings, "2 of the reviewers' 5 findings") {
			t.Errorf("warnings: %s", warnings)
		}
	}
}

func TestCorpusCommandsRefuseMistakes(t *testing.T) {
	t.Chdir(t.TempDir())
	inventSearch(t, 4)
	mustWriteFile(t, "r.csv", "item,rater,label\n1,A,x\n1,B,y\n2,A,y\n2,B,y\n3,,y\n")
	mustRunLine(t, "argmine corpus assign search.csv --annotators A,B -o project")
	for line, want := range map[string]string{
		"corpus assign search.csv --annotators A,B -o project":         "not empty",
		"corpus assign search.csv --annotators A,../B -o new":          "letters",
		"corpus assign search.csv --annotators A,B --overlap 3 -o new": "--overlap",
		"corpus merge r.csv -o r.csv":                                  "among the input",
		"corpus merge r.csv -o gold.jsonl":                             "FILE.csv",
		"corpus merge project -o project":                              "among the input",
		"corpus merge project -o project/abstracts.jsonl":              "among the input",
		"agree":                         "name the tables",
		"agree project --label x":       "only for tables",
		"agree r.csv --format markdown": "text, json or html",
	} {
		if _, err := runLine(t, "argmine "+line); !errors.As(err, new(usageError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a usage error with %q", line, err, want)
		}
	}
	if out, err := runLine(t, "argmine agree r.csv"); !errors.Is(err, errReported) || !strings.Contains(out, "r.csv:6") || !strings.Contains(out, "4 ratings") {
		t.Errorf("a bad row gave %v and:\n%s", err, out)
	}
}
