package score

import (
	"fmt"
	"slices"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/testenv"
)

func load(t *testing.T, name string) []argument.Document {
	t.Helper()
	docs, err := corpus.Load(testenv.Shared(t, name), nil)
	if err != nil {
		t.Fatal(err)
	}
	return docs
}

// The expected counts are those of the relation files of Mayer et al. (2020).
func TestPairsAreTheAuthors(t *testing.T) {
	for set, want := range map[string][3]int{
		"train/neoplasm_train": {14286, 1194, 200}, "dev/neoplasm_dev": {2030, 185, 30},
		"test/neoplasm_test": {4380, 359, 60}, "test/glaucoma_test": {3332, 317, 29}, "test/mixed_test": {3332, 296, 24},
	} {
		var total RelationCounts
		for _, doc := range load(t, "corpora/abstrct/AbstRCT_corpus/data/"+set) {
			doc.Relations = LastLinks(doc.Relations)
			counts := CountRelations(&doc, &doc)
			total.Add(&counts)
		}
		if got := [3]int{total.Pairs.Total(), total.Pairs[Support][Support], total.Pairs[Attack][Attack]}; got != want {
			t.Errorf("%s: pairs, supports and attacks are %v, want %v", set, got, want)
		}
	}
}

// The expected figures are those of Fergadis et al. (2021), a mean over ten folds.
func TestPositionRuleHasItsPublishedFigures(t *testing.T) {
	var claims, evidence PRF
	add := func(mean *PRF, fold PRF) {
		*mean = PRF{mean.Precision + fold.Precision/10, mean.Recall + fold.Recall/10, mean.F1 + fold.F1/10}
	}
	for fold := 1; fold <= 10; fold++ {
		gold := load(t, fmt.Sprintf("corpora/sciark/dataset/folds/fold%d/test.json", fold))
		pred := slices.Clone(gold)
		for d := range pred {
			sentences := slices.Clone(pred[d].Sentences)
			for i := range sentences {
				switch n := len(sentences); {
				case 5*i >= 4*n:
					sentences[i].Role = argument.RoleClaim
				case 2*i >= n:
					sentences[i].Role = argument.RoleEvidence
				default:
					sentences[i].Role = argument.RoleNone
				}
			}
			pred[d].Sentences = sentences
		}
		scores := Roles(gold, pred)
		add(&claims, scores.Claim)
		add(&evidence, scores.Evidence)
	}
	near(t, claims, PRF{42.16, 72.76, 53.34}, 0.005)
	near(t, evidence, PRF{38.45, 77.47, 51.38}, 0.005)
}
