package train

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/fit/fittest"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/score"
)

// setUp writes a corpus, and returns a recipe for it with a tiny random encoder.
func setUp(t *testing.T, encoder, settings string) (Recipe, fit.Options) {
	t.Helper()
	root := t.TempDir()
	fittest.Write(t, filepath.Join(root, "train.jsonl"), fittest.Invent(1, 16))
	fittest.Write(t, filepath.Join(root, "dev.jsonl"), fittest.Invent(2, 4))
	recipe, err := ParseRecipe([]byte("version = 1\nencoder = 'x'\n" + settings + "\n[[data]]\ntrain = 'train.jsonl'\ndev = 'dev.jsonl'\nopenings = 0.5"))
	if err == nil {
		recipe.Encoder, err = filepath.Abs(filepath.Join("..", "encoder", "testdata", encoder))
	}
	if err != nil {
		t.Fatal(err)
	}
	return recipe, fit.Options{Output: filepath.Join(root, "out"), Root: root, Threads: 2, CheckpointEvery: 1 << 62, Log: io.Discard}
}

func mustTrain(t *testing.T, r Recipe, o fit.Options) *model.Model {
	t.Helper()
	if err := Run(t.Context(), r, o); err != nil {
		t.Fatal(err)
	}
	m, err := model.Load(os.DirFS(o.Output))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func checkLearned(t *testing.T, m *model.Model) {
	t.Helper()
	gold, pred := fittest.Invent(3, 10), make([]argument.Document, 10)
	for i := range gold {
		pred[i], _ = m.Predict(t.Context(), gold[i])
	}
	spans, links, roles := score.Components(gold, pred).SpanF1, score.Relations(gold, pred).Micro, score.Roles(gold, pred).Claim.F1
	if min(spans, links, roles) < 90 {
		t.Errorf("F1 on new texts: spans %.0f, links %.0f, claims %.0f", spans, links, roles)
	}
}

func TestAllHeadsLearnAndCanBeTrainedFurther(t *testing.T) {
	for _, encoder := range []string{"bert", "roberta"} {
		r, o := setUp(t, encoder, "epochs = 5\npatience = 0\nrates.heads = 5e-3")
		checkLearned(t, mustTrain(t, r, o))

		// One gentle epoch on other texts could not teach this from scratch.
		fittest.Write(t, filepath.Join(o.Root, "train.jsonl"), fittest.Invent(4, 2))
		r.Encoder, r.Model, r.Epochs, r.Rates, o.Output = "", "out", 1, defaultRecipe(true).Rates, o.Output+"2"
		further := mustTrain(t, r, o)
		checkLearned(t, further)
		if !further.TrainedOn(fittest.Invent(1, 1)[0].Text) || !further.TrainedOn(fittest.Invent(4, 1)[0].Text) || further.TrainedOn(fittest.Invent(2, 1)[0].Text) {
			t.Error("the model must know the training texts of both runs, and no others")
		}
	}
}

func TestResultIgnoresThreadsAndInterruptions(t *testing.T) {
	r, o := setUp(t, "bert", "epochs = 2\nmembers = 2\naverage = 0.5\ndropout.pieces = 0.1\nrates.embeddings = 1e-3")
	want := mustTrain(t, r, o).ID()

	o.Output, o.Threads = o.Output+"2", 1
	for _, checks := range []int{3, 7, 21} { // within an epoch, while scoring it, and within the next
		if err := Run(fittest.Countdown(t.Context(), checks), r, o); !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d checks: got %v, want an interruption", checks, err)
		}
	}
	other := r
	other.Seed++
	if err := Run(t.Context(), other, o); err == nil || !strings.Contains(err.Error(), "another recipe or seed") {
		t.Errorf("resuming with another seed: got %v", err)
	}
	if got := mustTrain(t, r, o).ID(); got != want {
		t.Errorf("the resumed run made %s, and the whole one %s", got, want)
	}
	if err := Run(t.Context(), r, o); err == nil || !strings.Contains(err.Error(), "already holds a model") {
		t.Errorf("training over a finished model: got %v", err)
	}
	if o.Restart = true; mustTrain(t, other, o).ID() == want {
		t.Error("another seed made the same model")
	}
}

func TestStopsEarlyAndLeavesOutExcludedTexts(t *testing.T) {
	r, o := setUp(t, "bert", "epochs = 50\nexclude = ['test.jsonl']\nrates = {encoder = 0, heads = 0, transitions = 0}")
	fittest.Write(t, filepath.Join(o.Root, "test.jsonl"), fittest.Invent(1, 3))
	var log strings.Builder
	o.Log = &log
	if m, texts := mustTrain(t, r, o), fittest.Invent(1, 4); m.TrainedOn(texts[2].Text) || !m.TrainedOn(texts[3].Text) {
		t.Error("exactly the excluded texts must be left out")
	}
	for _, want := range []string{"leaving out 3", "epoch 3/50", "stopping early", "model of epoch 1"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %q:\n%s", want, &log)
		}
	}
}
