package baseline

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/score"
)

// The references come from transformers, through bench/baselines.py.
func TestPairsMatchTransformers(t *testing.T) {
	var pairs []struct {
		Encoder string
		Texts   []string
		Limit   int
		IDs     []int32
		State   []float32
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/pairs.json")), &pairs); err != nil || len(pairs) == 0 {
		t.Fatal(err)
	}
	for _, want := range pairs {
		p, set, err := readPretrained(os.DirFS(tiny(want.Encoder)), true)
		if err != nil {
			t.Fatal(err)
		}
		for tolerance, tr := range map[float64]*transformer{1e-4: must(newTransformer(p, nn.Load(set.Float), nil)), 0.2: must(newTransformer(p, nn.Builder{}, set))} {
			var s sequences
			tr.add(&s, 9, "a text before it")
			tr.add(&s, want.Limit, want.Texts...)
			if got := s.ids[s.lengths[0]:]; !slices.Equal(got, want.IDs) {
				t.Fatalf("%s, %q: ids %v, want %v", want.Encoder, want.Texts, got, want.IDs)
			}
			got := tr.encode(new(nn.Tape), s).Row(s.lengths[0])
			if !slices.EqualFunc(got, want.State, func(a, b float32) bool { return math.Abs(float64(a-b)) < tolerance }) {
				t.Errorf("%s, %q: state %v, want %v", want.Encoder, want.Texts, got, want.State)
			}
		}
	}
}

func TestPositionRule(t *testing.T) {
	o := setUp(t)
	m := mustTrain(t, recipe("position", ""), o)
	for n, want := range map[int]string{1: "n", 2: "ne", 5: "nnnec", 10: "nnnnneeecc"} {
		got := ""
		for _, s := range must(m.Predict(t.Context(), argument.Document{Text: strings.Repeat("Ferns grew. ", n)})).Sentences {
			got += string(s.Role[:1])
		}
		if got != want {
			t.Errorf("%d sentences: got %s, want %s", n, got, want)
		}
	}
}

func TestOnlyTheLastSentencesAreRead(t *testing.T) {
	x := newText(&argument.Document{Text: strings.Repeat("Ferns grew. ", 23)}, sentenceRoles, 20)
	if len(x.units) != 20 || x.units[0].number != 3 {
		t.Errorf("%d sentences from number %d", len(x.units), x.units[0].number)
	}
}

func TestInvalidLabelsAreKeptAndOpenASpan(t *testing.T) {
	x := newText(&argument.Document{Text: " one two three four five"}, tagging, 0)
	want := []uint8{score.InsideClaim, score.InsideClaim, score.InsideEvidence, score.BeginEvidence, score.Outside}
	tags := [][]choice{nil}
	for _, label := range want {
		tags[0] = append(tags[0], choice{int(label), 1})
	}
	var got []string
	for _, c := range components(x, tags) {
		got = append(got, string(c.Type)+" "+c.Text)
	}
	if !slices.Equal(got, []string{"claim one two", "evidence three", "evidence four"}) || !slices.Equal(wordLabels(x, tags), want) {
		t.Errorf("spans %q, labels %v", got, wordLabels(x, tags))
	}
}

func TestAQuestionHasSixChoicesWithOneRight(t *testing.T) {
	x := &text{units: make([]*unit, 9), links: map[[2]int]int{{0, 3}: score.Support, {0, 4}: score.Attack}}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		for source := range 2 {
			options := multiChoice{choices: 6}.options(example{text: x, unit: source}, rng)
			isLink := func(e example) bool { return e.label() != score.NoLink }
			none := slices.IndexFunc(options, func(e example) bool { return e.target == noLink })
			if len(options) != 6 || isLink(options[0]) != (source == 0) || slices.ContainsFunc(options[1:], isLink) || none != 1-source {
				t.Fatalf("source %d: got %v", source, options)
			}
		}
	}
}
