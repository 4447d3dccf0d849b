package baseline

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/fit/fittest"
	"github.com/argmine/argmine/internal/hub"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/score"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/weights"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tiny(name string) string {
	return must(filepath.Abs(filepath.Join("..", "encoder", "testdata", name)))
}

var testTexts = fittest.Invent(3, 10)

// writeFeatures gives each word of some texts a vector that says how its sentence begins.
func writeFeatures(path string, docs []argument.Document) {
	set := weights.Set{}
	for _, doc := range docs {
		var vectors, spans []float32
		for _, s := range doc.Sentences {
			for i, w := range segment.Words(doc.Text[s.Start:s.End]) {
				vectors = append(vectors, float32(strings.IndexByte("WOS", doc.Text[s.Start])-1), float32(min(i, 1)))
				spans = append(spans, float32(s.Start+w.Start), float32(s.Start+w.End))
			}
		}
		name := fmt.Sprintf("%x", sha256.Sum256([]byte(doc.Text)))
		set.Put(name, len(spans)/2, 2, vectors)
		set.Put(name+spansSuffix, len(spans)/2, 2, spans)
	}
	must(model.WriteTensors(path, tensorfile.File{Tensors: set}))
}

// setUp writes a corpus and the inputs that recipes name.
func setUp(t *testing.T) fit.Options {
	t.Helper()
	root, train, dev := t.TempDir(), fittest.Invent(1, 16), fittest.Invent(2, 4)
	fittest.Write(t, filepath.Join(root, "train.jsonl"), train)
	fittest.Write(t, filepath.Join(root, "dev.jsonl"), dev)
	writeFeatures(filepath.Join(root, "features.safetensors"), slices.Concat(train, dev, testTexts))
	vectors := "we 1 0 0 0\nmet 1 1 0 0\nof 0 1 0 0\n9 0 1 1 0\n% 0 1 0 1\nso 0 0 1 0\n. 0 0 0 1\n"
	if err := os.WriteFile(filepath.Join(root, "vectors.txt"), []byte(vectors), 0o600); err != nil {
		t.Fatal(err)
	}
	return fit.Options{Output: filepath.Join(root, "out"), Root: root, Threads: 2, CheckpointEvery: 1 << 62, Log: io.Discard}
}

func recipe(system, settings string) Recipe {
	settings = strings.NewReplacer("BERT", "'"+tiny("bert")+"'", "LEGACY", "'"+tiny("bert-legacy")+"'", "ROB", "'"+tiny("roberta")+"'", "; ", "\n").Replace(settings)
	return must(ParseRecipe(fmt.Appendf(nil, "version = 1\nsystem = %q\n%s\n[[data]]\ntrain = 'train.jsonl'\ndev = 'dev.jsonl'", system, settings)))
}

func train(ctx context.Context, r Recipe, o fit.Options) error {
	return (&Shelf{Fetch: hub.Encoder}).Train(ctx, r, o)
}

func mustTrain(t *testing.T, r Recipe, o fit.Options) Predictor {
	t.Helper()
	if err := train(t.Context(), r, o); err != nil {
		t.Fatal(err)
	}
	return must(Open(os.DirFS(o.Output)))
}

const quickTagger = "vectors = ['vectors.txt']; search = 0; hidden = 8; batch = 4; epochs = 8"

func TestEverySystemLearnsAndMines(t *testing.T) {
	o := setUp(t)
	finder := o
	finder.Output = filepath.Join(o.Root, "finder")
	mustTrain(t, recipe("rnn-tagger", quickTagger), finder)
	const tuned, rnn, linked = "rate = 1e-2; epochs = 12; batch = 4; ", "search = 0; hidden = 12; batch = 4; epochs = 25; dropout = 0.0; ", "components = 'finder'; "
	tested := map[string]bool{"position": true}
	for i, c := range [][2]string{
		{"rnn-tagger", rnn + "vectors = ['vectors.txt']; rnn = 'lstm'; layers = 2; bidirectional = false"},
		{"rnn-tagger", rnn + "features = ['features.safetensors']; crf = false; rate = 0.5"},
		{"rnn-tagger", rnn + "encoder = LEGACY; vectors = ['vectors.txt']; precision = 'int8'"},
		{"encoder-tagger", tuned + "encoder = BERT"},
		{"encoder-tagger", tuned + "encoder = ROB; rnn = 'none'"},
		{"encoder-tagger", tuned + "encoder = BERT; rnn = 'none'; crf = false"},
		{"sentclf", tuned + linked + "encoder = BERT; precision = 'int8'"},
		{"multichoice", tuned + linked + "encoder = ROB"},
		{"residual", linked + "vectors = ['vectors.txt']; hidden = 6; batch = 4; epochs = 15"},
		{"encoder-alone", tuned + "encoder = LEGACY; warmup_steps = 5"},
		{"sentence-tagger", tuned + "encoder = BERT"},
		{"encoder-bilstm", "encoder = ROB; rate = 2e-2; batch = 4; hidden = 8; dropout = 0.1"},
		{"bilstm-bilstm", "vectors = ['vectors.txt']; rate = 2e-2; batch = 4; hidden = 8; vocabulary = 8"},
	} {
		tested[c[0]] = true
		t.Run(fmt.Sprint(c[0], i), func(t *testing.T) {
			o := o
			o.Output = t.TempDir()
			m := mustTrain(t, recipe(c[0], c[1]), o)
			pred := make([]argument.Document, len(testTexts))
			for i, doc := range testTexts {
				pred[i] = must(m.Predict(t.Context(), argument.Document{Text: doc.Text, Sentences: doc.Sentences}))
			}
			roles := score.Roles(testTexts, pred)
			f1 := []float64{score.Components(testTexts, pred).SpanF1, score.Relations(testTexts, pred).Micro, min(roles.Claim.F1, roles.Evidence.F1)}[systems[c[0]].task]
			if f1 < 90 {
				t.Errorf("F1 on new texts is %.0f", f1)
			}
			if !m.TrainedOn(fittest.Invent(1, 1)[0].Text) || m.TrainedOn(testTexts[0].Text) {
				t.Error("the model must know its training texts, and no others")
			}
			checkAwkwardTexts(t, m, strings.Contains(c[1], "features"))
		})
	}
	if len(tested) != len(systems) {
		t.Errorf("only %v are tested", tested)
	}
}

func checkAwkwardTexts(t *testing.T, m Predictor, imported bool) {
	t.Helper()
	for _, text := range []string{
		"", " \n", "RESULTS: Of é\u200b, 9%. © 2020 Ferns Ltd.", "So " + strings.Repeat("x ", 300), strings.Repeat("Of a, 9%. So b. ", 20), "\x00",
	} {
		mined, err := m.Mine(t.Context(), argument.Document{Text: text})
		if err == nil {
			err = mined.Validate()
		}
		if err != nil && (!imported || !strings.Contains(err.Error(), "no features were imported")) {
			t.Errorf("%.30q: %v", text, err)
		}
	}
}

func TestFeaturesCanBeAddedToAModel(t *testing.T) {
	o, doc := setUp(t), fittest.Invent(4, 1)
	m := mustTrain(t, recipe("rnn-tagger", "features = ['features.safetensors']; search = 0; hidden = 8; batch = 4; epochs = 8"), o)
	if _, err := m.Mine(t.Context(), doc[0]); err == nil {
		t.Error("a text with no features was mined")
	}
	writeFeatures(filepath.Join(o.Output, "input-1", "more.safetensors"), doc)
	if mined := must(must(Open(os.DirFS(o.Output))).Mine(t.Context(), doc[0])); len(mined.Components) != 2 {
		t.Errorf("got %v", mined.Components)
	}
}

func TestSearchIgnoresThreadsAndInterruptions(t *testing.T) {
	o := setUp(t)
	r := recipe("rnn-tagger", "encoder = BERT; search = 3; epochs = 4; batch = 2; anneal = 1; grid = {hidden = [3, 5], rate = [0.0, 0.1]}")
	var log strings.Builder
	o.Log = &log
	want := mustTrain(t, r, o).ID()
	if !strings.Contains(log.String(), "trial 3/3") || !strings.Contains(log.String(), "rate = 0.1), with a development score") {
		t.Errorf("the search did not choose a trial that learned:\n%s", &log)
	}
	o.Output, o.Threads = o.Output+"2", 1
	for _, checks := range []int{9, 45, 200} { // among the features, within a trial, and within a later one
		if err := train(fittest.Countdown(t.Context(), checks), r, o); !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d checks: got %v, want an interruption", checks, err)
		}
	}
	if got := mustTrain(t, r, o).ID(); got != want {
		t.Errorf("the resumed search made %s, and the whole one %s", got, want)
	}
	if got := must(fs.Glob(os.DirFS(o.Output), "*")); !slices.Equal(got, []string{"input-1.safetensors", model.ConfigFile, model.WeightsFile}) {
		t.Errorf("the folder holds %q", got)
	}
	if err := train(t.Context(), r, o); err == nil || !strings.Contains(err.Error(), "already holds a model") {
		t.Errorf("training over a finished model: got %v", err)
	}
}

func TestFrozenFeaturesAreMadeOnce(t *testing.T) {
	o, dir := setUp(t), t.TempDir()
	o.Restart = true
	run := func() (id string, files []string) {
		if err := (&Shelf{Dir: dir, Fetch: hub.Encoder}).Train(t.Context(), recipe("encoder-bilstm", "encoder = BERT; epochs = 1"), o); err != nil {
			t.Fatal(err)
		}
		return must(Open(os.DirFS(o.Output))).ID(), must(filepath.Glob(filepath.Join(dir, "*", "*")))
	}
	want, files := run()
	moved := filepath.Join(filepath.Dir(files[0]), "moved.safetensors")
	if err := os.Rename(files[0], moved); err != nil {
		t.Fatal(err)
	}
	if got, files := run(); got != want || !slices.Equal(files, []string{moved}) {
		t.Errorf("from the cache: got %s, want %s; the cache holds %q", got, want, files)
	}
	if err := os.Truncate(moved, 100); err != nil {
		t.Fatal(err)
	}
	if got, _ := run(); got != want {
		t.Errorf("from a damaged cache: got %s, want %s", got, want)
	}
}

func TestDamagedModelsAreRefused(t *testing.T) {
	o := setUp(t)
	mustTrain(t, recipe("rnn-tagger", quickTagger), o)
	path := filepath.Join(o.Output, model.ConfigFile)
	whole := string(must(os.ReadFile(path)))
	for _, c := range [][3]string{
		{`"format": 1`, `"format": 2`, "upgrade argmine"},
		{`"system": "rnn-tagger"`, `"system": "tree-lstm"`, `system "tree-lstm" is not one`},
		{`"system": "rnn-tagger"`, `"system": "encoder-tagger"`, "encoder does not fit"},
		{`"hidden": 8`, `"hidden": 9`, "does not fit model.json"},
		{`"rnn": "gru"`, `"rnn": "elman"`, `rnn is "elman"`},
		{`"sha256": "`, `"sha256": "0`, "input-1.safetensors is damaged"},
	} {
		if err := os.WriteFile(path, []byte(strings.Replace(whole, c[0], c[1], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(os.DirFS(o.Output)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
}
