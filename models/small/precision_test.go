package small_test

import (
	"os"
	"runtime"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/score"
	"github.com/argmine/argmine/internal/weights"
	"github.com/argmine/argmine/models/small"
)

// The bundled weights are already rounded, so this measures the arithmetic alone.
func TestInt8ArithmeticAgreesWithFloat32(t *testing.T) {
	stored := must(model.Read(small.FS()))
	exact := &model.Stored{Config: stored.Config, Weights: weights.Set{}}
	exact.Config.Precision = model.Float32
	for name, tensor := range stored.Weights {
		if shape := tensor.Shape; len(shape) == 2 {
			exact.Weights.Put(name, shape[0], shape[1], must(stored.Weights.Float(name, shape[0], shape[1])))
		}
	}
	checkAgreement(t, exact, stored)
}

func TestInt8WeightsAndArithmeticAgreeWithFloat32(t *testing.T) {
	dir := os.Getenv("ARGMINE_FP32_MODEL")
	if dir == "" {
		t.Skip(`set ARGMINE_FP32_MODEL to the folder of a model trained with precision = "fp32"`)
	}
	exact := must(model.Read(os.DirFS(dir)))
	rounded := &model.Stored{Config: exact.Config, Weights: exact.Weights.Quantized()}
	rounded.Config.Precision = model.Int8
	checkAgreement(t, exact, rounded)
}

// checkAgreement compares two models' labels on the development sets.
func checkAgreement(t *testing.T, exact, rounded *model.Stored) {
	t.Helper()
	trials, papers := load(t, abstRCT+"dev"), load(t, fold1+"dev.json")
	var spans, linked, roles [2][]argument.Document
	for i, stored := range []*model.Stored{exact, rounded} {
		m := must(model.New(stored))
		spans[i], roles[i], linked[i] = predict(t, m, trials), predict(t, m, papers), make([]argument.Document, len(trials))
		parallel.For(runtime.GOMAXPROCS(0), len(trials), func(d int) {
			linked[i][d] = trials[d]
			linked[i][d].Relations = must(m.Link(t.Context(), trials[d]))
		})
	}
	var words, pairs, sentences score.Confusion
	for d := range trials {
		words.Add(new(score.CountComponents(&spans[0][d], &spans[1][d], nil).Words))
		pairs.Add(new(score.CountRelations(&linked[0][d], &linked[1][d]).Pairs))
	}
	for d := range papers {
		sentences.Add(new(score.CountRoles(&roles[0][d], &roles[1][d]).Sentences))
	}
	for name, m := range map[string]score.Confusion{"words": words, "pairs": pairs, "sentences": sentences} {
		same := 0
		for class := range m {
			same += m[class][class]
		}
		share := 100 * float64(same) / float64(m.Total())
		if t.Logf("%s: %.2f%% of %d labels agree", name, share, m.Total()); !(share >= 99) {
			t.Errorf("%s: fewer than 99%% agree", name)
		}
	}
}
