package train

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/score"
)

// invent returns texts with some filler, one piece of evidence and a claim.
func invent(seed uint64, count int) []argument.Document {
	rng := rand.New(rand.NewPCG(seed, 0))
	docs := make([]argument.Document, count)
	for i := range docs {
		doc := &docs[i]
		add := func(format string, role argument.Role) {
			word := make([]byte, 9)
			for j := range word {
				word[j] = byte('a' + rng.IntN(26))
			}
			text := fmt.Sprintf(format, word)
			start, end := len(doc.Text), len(doc.Text)+len(text)
			doc.Text += text + " "
			doc.Sentences = append(doc.Sentences, argument.Sentence{Start: start, End: end, Role: role})
			if role != argument.RoleNone {
				doc.Components = append(doc.Components, argument.Component{ID: string(role), Type: argument.ComponentType(role), Start: start, End: end, Text: text})
			}
		}
		for range 1 + rng.IntN(2) {
			add("We met %s.", argument.RoleNone)
		}
		add("Of %s, 9%%.", argument.RoleEvidence)
		add("So %s.", argument.RoleClaim)
		doc.Relations = []argument.Relation{{Source: "evidence", Target: "claim", Type: argument.Support}}
	}
	return docs
}

func writeCorpus(t *testing.T, path string, docs []argument.Document) {
	t.Helper()
	var lines bytes.Buffer
	for _, doc := range docs {
		if err := argument.NewLineWriter(&lines).Write(doc); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(path, lines.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}

// setUp writes a corpus, and returns a recipe for it with a tiny random encoder.
func setUp(t *testing.T, encoder, settings string) (Recipe, Options) {
	t.Helper()
	root := t.TempDir()
	writeCorpus(t, filepath.Join(root, "train.jsonl"), invent(1, 16))
	writeCorpus(t, filepath.Join(root, "dev.jsonl"), invent(2, 4))
	recipe, err := parseRecipe([]byte("version = 1\nencoder = 'x'\n" + settings + "\n[[data]]\ntrain = 'train.jsonl'\ndev = 'dev.jsonl'\nopenings = 0.5"))
	if err == nil {
		recipe.Encoder, err = filepath.Abs(filepath.Join("..", "encoder", "testdata", encoder))
	}
	if err != nil {
		t.Fatal(err)
	}
	return recipe, Options{Output: filepath.Join(root, "out"), Root: root, Threads: 2, CheckpointEvery: 1 << 62, Log: io.Discard}
}

func mustTrain(t *testing.T, r Recipe, o Options) *model.Model {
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
	gold, pred := invent(3, 10), make([]argument.Document, 10)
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
		writeCorpus(t, filepath.Join(o.Root, "train.jsonl"), invent(4, 2))
		r.Encoder, r.Model, r.Epochs, r.Rates, o.Output = "", "out", 1, defaultRecipe(true).Rates, o.Output+"2"
		further := mustTrain(t, r, o)
		checkLearned(t, further)
		if !further.TrainedOn(invent(1, 1)[0].Text) || !further.TrainedOn(invent(4, 1)[0].Text) || further.TrainedOn(invent(2, 1)[0].Text) {
			t.Error("the model must know the training texts of both runs, and no others")
		}
	}
}

// countdown is a context that ends when it has been asked a number of times.
type countdown struct {
	context.Context
	left chan struct{}
}

func (c countdown) Err() error {
	select {
	case c.left <- struct{}{}:
		return nil
	default:
		return context.Canceled
	}
}

func TestResultIgnoresThreadsAndInterruptions(t *testing.T) {
	r, o := setUp(t, "bert", "epochs = 2\nmembers = 2\naverage = 0.5\ndropout.pieces = 0.1\nrates.embeddings = 1e-3")
	want := mustTrain(t, r, o).ID()

	o.Output, o.Threads = o.Output+"2", 1
	for _, checks := range []int{3, 7, 21} { // within an epoch, while scoring it, and within the next
		if err := Run(countdown{t.Context(), make(chan struct{}, checks)}, r, o); !errors.Is(err, context.Canceled) {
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
	writeCorpus(t, filepath.Join(o.Root, "test.jsonl"), invent(1, 3))
	var log strings.Builder
	o.Log = &log
	if m, texts := mustTrain(t, r, o), invent(1, 4); m.TrainedOn(texts[2].Text) || !m.TrainedOn(texts[3].Text) {
		t.Error("exactly the excluded texts must be left out")
	}
	for _, want := range []string{"leaving out 3", "epoch 3/50", "stopping early", "model of epoch 1"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %q:\n%s", want, &log)
		}
	}
}
