package main

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
)

// evalIn runs the command in a folder with gold labels, and predictions that miss one of the two spans.
func evalIn(t *testing.T, args string) (stdout, stderr string, err error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"gold.txt":   "It rose. It works.",
		"gold.ann":   "T1\tPremise 0 8\tIt rose.\nT2\tClaim 9 18\tIt works.\nR1\tSupport Arg1:T1 Arg2:T2\n",
		"pred.jsonl": `{"text": "It rose. It works.", "components": [{"id": "T1", "type": "claim", "start": 9, "end": 18}], "relations": []}`,
	} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var out, log strings.Builder
	root := newRootCommand()
	root.SetArgs(strings.Fields("eval " + args))
	root.SetOut(&out)
	root.SetErr(&log)
	err = root.ExecuteContext(t.Context())
	return out.String(), log.String(), err
}

func TestEvalComparesPredictions(t *testing.T) {
	stdout, stderr, err := evalIn(t, "gold.ann --predictions pred.jsonl --against . -o report.json")
	if err != nil || stdout != "" || !strings.Contains(stderr, "not scored") {
		t.Fatalf("error %v, output %q, warnings %q", err, stdout, stderr)
	}
	data, err := os.ReadFile("report.json")
	if err != nil {
		t.Fatal(err)
	}
	var report struct {
		Sets []struct {
			Figures map[string]struct {
				Value   float64
				Against struct{ Value float64 }
			}
		}
	}
	if err := json.Unmarshal(data, &report); err != nil {
		t.Fatal(err)
	}
	if f := report.Sets[0].Figures["components.span_f1"]; f.Value != 200./3 || f.Against.Value != 100 {
		t.Errorf("span F1 is %+v", f)
	}
}

func TestEvalWritesTextsWithoutLabels(t *testing.T) {
	stdout, _, err := evalIn(t, "gold.txt --write-texts -")
	if err != nil || !strings.Contains(stdout, `"It rose. It works."`) || strings.Contains(stdout, "components") {
		t.Errorf("error %v, output %q", err, stdout)
	}
}

func TestEvalRefusesWrongUsage(t *testing.T) {
	for _, flags := range []string{
		"--format xml", "--without spaces", "--threads 0", "--resamples -1", "--model a --model b", "--predictions pred.jsonl -o pred.jsonl",
	} {
		if _, _, err := evalIn(t, "gold.txt "+flags); !errors.As(err, new(usageError)) {
			t.Errorf("%s: got %v", flags, err)
		}
	}
}
