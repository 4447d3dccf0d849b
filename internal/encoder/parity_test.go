package encoder_test

import (
	"encoding/json"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/hub"
	"github.com/argmine/argmine/internal/testenv"
	"github.com/argmine/argmine/internal/tokenize"
)

// reference is what Hugging Face transformers makes of one invented sentence.
type reference struct {
	Text   string
	IDs    []int32
	Every  int       // States has one in Every of the flattened last hidden states
	States []float64 // rounded to five decimals
}

// The tiny random encoders and their references come from bench/fixtures.py.
// bert-legacy is bert laid out as SciBERT is: an old pytorch_model.bin with
// gamma and beta, vocab.txt, and no model_type.
func TestTinyEncodersMatchTransformers(t *testing.T) {
	for dir, references := range map[string]string{"bert": "bert", "bert-legacy": "bert", "roberta": "roberta"} {
		t.Run(dir, func(t *testing.T) {
			checkParity(t, filepath.Join("testdata", dir), references, 1e-4)
		})
	}
}

// The references come from bench/reference.py.
func TestRealEncodersMatchTransformers(t *testing.T) {
	testenv.Hub(t)
	for _, name := range []string{"sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-cased", "FacebookAI/roberta-base"} {
		t.Run(name, func(t *testing.T) {
			dir, err := hub.Encoder(t.Context(), name, t.Output())
			if err != nil {
				t.Fatal(err)
			}
			checkParity(t, dir, path.Base(name), 1e-3)
		})
	}
}

func checkParity(t *testing.T, dir, references string, tolerance float64) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	spec, err := tokenize.ReadSpec(os.DirFS(dir))
	must(err)
	tok, err := tokenize.New(spec)
	must(err)
	enc, err := encoder.Open(os.DirFS(dir))
	must(err)
	data, err := os.ReadFile(filepath.Join("testdata", references+".json"))
	must(err)
	var all []reference
	must(json.Unmarshal(data, &all))

	worst, compared := 0.0, 0
	for _, want := range all {
		first, last := tok.Bounds()
		ids := []int32{first}
		for _, piece := range tok.Append(nil, want.Text) {
			ids = append(ids, piece.ID)
		}
		if ids = append(ids, last); !slices.Equal(ids, want.IDs) {
			t.Fatalf("%q: ids %v, want %v", want.Text, ids, want.IDs)
		}
		states := enc.Hidden(ids)
		if kept := (len(states) + want.Every - 1) / want.Every; kept != len(want.States) {
			t.Fatalf("%q: %d states to compare, want %d", want.Text, kept, len(want.States))
		}
		for i, v := range want.States {
			worst = max(worst, math.Abs(float64(states[i*want.Every])-v)) // a NaN stays
			compared++
		}
	}
	t.Logf("greatest difference %.1e over %d hidden states", worst, compared)
	if compared == 0 || !(worst <= tolerance) {
		t.Errorf("want at most %g", tolerance)
	}
}
