package train

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/score"
)

const shortRecipe = "version = 1\nmodel = 'small'\n%\n[[data]]\ntrain = 'brat'\n"

func TestRecipeErrorsNameTheSetting(t *testing.T) {
	for line, want := range map[string]string{
		"epoch = 3":             `line 3: there is no setting "epoch"`,
		"epochs = 'six'":        "line 3",
		"epochs = 0":            "epochs is 0",
		"rates.heads = nan":     "rates.heads is NaN",
		"encoder = 'bert'":      "either encoder",
		"precision = 'fp16'":    `precision is "fp16"`,
		"bias.roles = [1]":      "one number for each of none, evidence, claim",
		"bias.rolls = [1]":      "the heads are",
		"[[data]]\nshare = 0.5": "section 1 has no train path",
	} {
		if _, err := ParseRecipe([]byte(strings.Replace(shortRecipe, "%", line, 1))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	if _, err := ParseRecipe([]byte("version = 2\nnovelty = true")); err == nil || !strings.Contains(err.Error(), "upgrade argmine") {
		t.Errorf("a later version: got %v", err)
	}
}

// A checkpoint stores its recipe as TOML, so that must lose nothing.
func FuzzRecipe(f *testing.F) {
	f.Add(strings.Replace(shortRecipe, "%", "exclude = ['a']\nbias.roles = [0, 0.1, -1]\nseed = 9", 1))
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ParseRecipe([]byte(text))
		if err != nil {
			return
		}
		stored, _ := toml.Marshal(r)
		again, err := ParseRecipe(stored)
		if storedAgain, _ := toml.Marshal(again); err != nil || !reflect.DeepEqual(stored, storedAgain) {
			t.Errorf("%v:\n%s\n%s", err, stored, storedAgain)
		}
	})
}

func TestCalibrationRecoversAKnownDistortion(t *testing.T) {
	rng, truth := rand.New(rand.NewPCG(1, 2)), model.Calibration{Slope: 0.4, Intercept: -0.5}
	outcomes := make([]score.Outcome, 4000)
	for i := range outcomes {
		p := 1 / (1 + math.Exp(-8*rng.Float64()))
		outcomes[i] = score.Outcome{Score: p, Right: rng.Float64() < truth.Apply(p)}
	}
	if got, ok := calibrate(outcomes); !ok || math.Abs(got.Slope-truth.Slope) > 0.05 || math.Abs(got.Intercept-truth.Intercept) > 0.15 {
		t.Errorf("got %+v, want about %+v", got, truth)
	}
	if _, ok := calibrate(outcomes[:5]); ok {
		t.Error("five outcomes were enough to calibrate")
	}
}

func TestAShareGoesThroughTheWholeCorpusEvenly(t *testing.T) {
	all := make([]item, 10)
	for i := range all {
		all[i].data, all[i].whole.Weight = &Data{Share: 0.6}, float32(i)
	}
	seen := map[float32]int{}
	for epoch := range 5 {
		for _, it := range epochItems([][]item{all}, 1, epoch) {
			seen[it.whole.Weight]++
		}
	}
	for i := range all {
		if seen[float32(i)] != 3 {
			t.Errorf("text %d was seen %d times in five epochs, want 3", i, seen[float32(i)])
		}
	}
}
