package baseline

import (
	"strings"
	"testing"
)

const shortRecipe = "version = 1\nsystem = 'sentclf'\nencoder = 'e'\n%\n[[data]]\ntrain = 'brat'\n"

func TestRecipeErrorsNameTheSetting(t *testing.T) {
	for line, want := range map[string]string{
		"epoch = 3":       `line 4: there is no setting "epoch"`,
		"epochs = 'six'":  "line 4",
		"crf = true":      `system sentclf has no setting "crf"`,
		"max_pieces = 2":  "max_pieces is 2",
		"keep = 'best'":   `keep is "best"`,
		"grid.data = [1]": "grid.data is not a setting that can be searched",
		"grid.rate = []":  "grid.rate has no values",
	} {
		if _, err := ParseRecipe([]byte(strings.Replace(shortRecipe, "%", line, 1))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	if _, err := ParseRecipe([]byte("version = 1\nsystem = 'tree'")); err == nil || !strings.Contains(err.Error(), "use one of bilstm-bilstm, ") {
		t.Errorf("an unknown system: got %v", err)
	}
}

func TestSearchDrawsDistinctTrialsFromItsSeed(t *testing.T) {
	draw := func(settings string) (drawn string, distinct int) {
		r, seen := recipe("rnn-tagger", "vectors = ['v']; hidden = 7; layers = 1; "+settings), map[string]bool{}
		for _, trial := range r.trials() {
			drawn, seen[describe(trial)] = drawn+describe(trial), true
		}
		return drawn, len(seen)
	}
	first, count := draw("")
	again, _ := draw("")
	other, _ := draw("seed = 2")
	if count != 10 || first != again || first == other || strings.Contains(first, "hidden") {
		t.Errorf("%d distinct trials:\n%s\n%s\n%s", count, first, again, other)
	}
	if _, all := draw("search = 1000"); all != 4*3*3 {
		t.Errorf("a search larger than its grid has %d trials", all)
	}
}

// A checkpoint stores its recipe as TOML, so that must lose nothing.
func FuzzRecipe(f *testing.F) {
	f.Add(strings.Replace(shortRecipe, "%", "exclude = ['a']\nsearch = 2\ngrid.rate = [0.1, 1]\nseed = 9", 1))
	f.Fuzz(func(t *testing.T, text string) {
		stored, err := normalise([]byte(text))
		if err != nil {
			return
		}
		if again, err := normalise([]byte(stored)); err != nil || again != stored {
			t.Errorf("%v:\n%s\n%s", err, stored, again)
		}
	})
}
