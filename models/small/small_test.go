package small_test

import (
	"io/fs"
	"os"
	"runtime"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/score"
	"github.com/argmine/argmine/internal/testenv"
	"github.com/argmine/argmine/internal/train"
	"github.com/argmine/argmine/models/small"
)

const abstRCT, fold1 = "corpora/abstrct/AbstRCT_corpus/data/", "corpora/sciark/dataset/folds/fold1/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(t *testing.T, name string) []argument.Document {
	t.Helper()
	return must(corpus.Load(testenv.Shared(t, name), nil))
}

func predict(t *testing.T, m *model.Model, gold []argument.Document) []argument.Document {
	pred := make([]argument.Document, len(gold))
	parallel.For(runtime.GOMAXPROCS(0), len(gold), func(i int) { pred[i] = must(m.Predict(t.Context(), gold[i])) })
	return pred
}

func TestFitsItsSizeAndItsRecipe(t *testing.T) {
	size := len(must(fs.ReadFile(small.FS(), model.ConfigFile))) + len(must(fs.ReadFile(small.FS(), model.WeightsFile)))
	if size > 40e6 {
		t.Errorf("the model takes %d bytes", size)
	}
	c, r := must(model.Read(small.FS())).Config, must(train.ParseRecipe(must(os.ReadFile("recipe.toml"))))
	if c.Name != r.Name || c.Pretrained != r.Encoder || c.Members != r.Members || c.Precision != model.Int8 {
		t.Errorf("recipe.toml is not the recipe of %s (%s, %d members, %s)", c.Name, c.Pretrained, c.Members, c.Precision)
	}
}

func TestNeverSawATestText(t *testing.T) {
	m := must(model.Load(small.FS()))
	for _, doc := range append(load(t, abstRCT+"test"), load(t, fold1+"test.json")...) {
		if m.TrainedOn(doc.Text) {
			t.Errorf("trained on %s", doc.ID)
		}
	}
	if doc := load(t, abstRCT+"train")[0]; !m.TrainedOn(doc.Text) {
		t.Errorf("the training text %s is not recognised", doc.ID)
	}
}

// The model has learned one way of splitting and tokenizing, so a change to that
// code can cost accuracy. The floors are about a point below the development figures.
func TestKeepsItsDevelopmentScores(t *testing.T) {
	m, trials, papers := must(model.Load(small.FS())), load(t, abstRCT+"dev"), load(t, fold1+"dev.json")
	pred, roles := predict(t, m, trials), score.Roles(papers, predict(t, m, papers))
	for name, figure := range map[string][2]float64{
		"token macro F1":      {score.Components(trials, pred).TokenMacro, 84},
		"span F1":             {score.Components(trials, pred).SpanF1, 78},
		"end-to-end micro F1": {score.Relations(trials, pred).Micro, 50},
		"claim F1":            {roles.Claim.F1, 68},
		"evidence F1":         {roles.Evidence.F1, 62},
	} {
		if figure[0] < figure[1] {
			t.Errorf("%s is %.1f, below %.1f", name, figure[0], figure[1])
		}
	}
}
