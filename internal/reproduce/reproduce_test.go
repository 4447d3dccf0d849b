package reproduce

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/fit/fittest"
	"github.com/argmine/argmine/internal/testenv"
)

// invented lays invented texts out as the two corpora are, with a tiny encoder for every row.
func invented(t *testing.T) Options {
	t.Helper()
	root, seed := t.TempDir(), uint64(0)
	write := func(dir string, paths ...string) {
		for _, path := range paths {
			path, seed = filepath.Join(root, dir, path), seed+1
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			fittest.Write(t, path, fittest.Invent(seed, 4))
		}
	}
	write("sciark/dataset", "SciARK.json")
	for _, s := range tenFolds(nil)[:2] {
		write("sciark/dataset", s.train, s.dev, s.tests[0].path)
	}
	write("abstrct", "train", "dev", "test/neoplasm_test", "test/glaucoma_test", "test/mixed_test")
	encoder, err := filepath.Abs("../encoder/testdata/bert")
	if err != nil {
		t.Fatal(err)
	}
	return Options{
		Options: fit.Options{Output: filepath.Join(root, "work"), Root: root, Threads: 2, CheckpointEvery: 1 << 62, Log: io.Discard},
		Corpus:  root, Encoder: encoder, Folds: 2, Set: map[string]any{"epochs": 1},
	}
}

func run(t *testing.T, table string, o Options, only ...string) (report *Report, log string) {
	t.Helper()
	var b strings.Builder
	o.Log, o.Only = &b, only
	report, err := Run(t.Context(), table, o)
	if err != nil {
		t.Fatal(err)
	}
	return report, b.String()
}

func statuses(r *Report) (all string) {
	for _, row := range r.Rows {
		all += fmt.Sprintf("%s %s%s;", row.Row, row.Status, row.Reason)
	}
	return all
}

func TestRunsResumeAndAreSharedBetweenTables(t *testing.T) {
	o, rows := invented(t), []string{"bilstm-bilstm", "scibert-bilstm", "argmine"}
	o.DryRun = true
	report, log := run(t, "fergadis-5", o, rows...)
	if got := statuses(report); got != "bilstm-bilstm not_runit needs --input glove=PATH;scibert-bilstm pending;argmine pending;" || !strings.Contains(log, "2 of 2 models left") {
		t.Errorf("a dry run: got %s\n%s", got, log)
	}
	o.DryRun, o.Only = false, rows
	if _, err := Run(fittest.Countdown(t.Context(), 25), "fergadis-5", o); err == nil {
		t.Error("the run was not interrupted")
	}
	want, _ := run(t, "fergadis-5", o, rows...)
	if l := want.Rows[2].Lines[0]; want.Rows[1].Status != Done || l.Set != "2 folds" || l.Figures["claim_f1"].Ours == nil {
		t.Fatalf("got %s, %+v", statuses(want), l)
	}
	if got, log := run(t, "fergadis-5", o, rows...); !reflect.DeepEqual(got, want) || strings.Contains(log, "training") {
		t.Errorf("a finished table was not read back:\n%s", log)
	}
	matrix, log := run(t, "fergadis-6", o)
	claims := 0.0
	for _, f := range matrix.Rows[0].Lines[0].Figures {
		claims += *f.Ours
	}
	if claims != 2*4 || strings.Contains(log, "training") {
		t.Errorf("the matrix has %g claims:\n%s", claims, log)
	}

	fittest.Write(t, filepath.Join(o.Corpus, "sciark/dataset/folds/fold2/train.json"), fittest.Invent(99, 4))
	if _, log := run(t, "fergadis-5", o, "scibert-bilstm"); !strings.Contains(log, "1 of 2 models left") {
		t.Errorf("changed data must be trained on again:\n%s", log)
	}
}

func TestRelationsUseTheTaggerOfTable2(t *testing.T) {
	o := invented(t)
	report, _ := run(t, "mayer-3", o, "tree-lstm", "bert-multichoice")
	var text strings.Builder
	if err := report.WriteText(&text); err != nil || report.Rows[1].Status != Done || !strings.Contains(text.String(), "(58)") || report.Rows[1].Changed["epochs"] != 1 {
		t.Errorf("%v:\n%s", err, &text)
	}
	if report, log := run(t, "mayer-2", o, "scibert-gru-crf"); report.Rows[0].Status != Done || strings.Contains(log, "training") {
		t.Errorf("%s\n%s", statuses(report), log)
	}
}

func TestAFailedRowDoesNotStopTheOthers(t *testing.T) {
	o := invented(t)
	o.Inputs = map[string]string{"glove": "sciark/dataset/SciARK.json"}
	report, _ := run(t, "fergadis-5", o, "bilstm-bilstm", "bert-bilstm")
	if report.Rows[0].Status != Failed || !strings.Contains(report.Rows[0].Reason, "SciARK.json: line 1") || report.Rows[1].Status != Done {
		t.Error(statuses(report))
	}
}

func TestMistakesAreUsageErrors(t *testing.T) {
	for want, change := range map[string]func(*Options){
		`no row "tree"`:    func(o *Options) { o.Only = []string{"tree"} },
		`the input "elmo"`: func(o *Options) { o.Inputs = map[string]string{"elmo": "x"} },
		"--set epoch:":     func(o *Options) { o.Set = map[string]any{"epoch": 1} },
		"epochs is 0":      func(o *Options) { o.Set = map[string]any{"epochs": 0} },
	} {
		o := invented(t)
		change(&o)
		if _, err := Run(t.Context(), "fergadis-5", o); !errors.As(err, new(Usage)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryRowHasAllItsPublishedFigures(t *testing.T) {
	for _, table := range tables {
		for _, r := range table.rows {
			if n := len(r.published); n != 0 && n != len(table.lineNames)*len(table.columns) {
				t.Errorf("%s, %s: %d figures", table.name, r.id, n)
			}
		}
	}
}

func TestPositionMatchesThePaper(t *testing.T) {
	o := Options{Options: fit.Options{Output: t.TempDir(), Threads: 2}, Corpus: testenv.Shared(t, "corpora/sciark"), Folds: Folds}
	report, _ := run(t, "fergadis-5", o, "position")
	for name, f := range report.Rows[0].Lines[0].Figures {
		if math.Round(10**f.Ours) != math.Round(10**f.Published) {
			t.Errorf("%s is %.2f, and %.1f in the paper", name, *f.Ours, *f.Published)
		}
	}
}
