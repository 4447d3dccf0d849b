package sdg_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/sdg"
	"github.com/argmine/argmine/internal/testenv"
)

// scoreSciARK logs a row of the table in docs/sdg.md. An abstract is recalled
// if it gets any target of the one goal that SciARK gives it.
func scoreSciARK(t *testing.T, name string, v *sdg.Vocabulary, set string) (meanRecall, goalsEach float64) {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, "corpora/sciark/dataset/folds/fold1/"+set+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var abstracts map[string]struct {
		SDG       json.Number
		Sentences []string
	}
	if err := json.Unmarshal(data, &abstracts); err != nil {
		t.Fatal(err)
	}
	total, recalled := map[string]int{}, map[string]int{}
	given, untagged := 0, 0
	for _, a := range abstracts {
		goals := targetsOf(v, strings.Join(a.Sentences, "\n"))
		for i, id := range goals {
			goals[i], _, _ = strings.Cut(id, ".")
		}
		if goals = slices.Compact(goals); len(goals) == 0 {
			untagged++
		}
		given += len(goals)
		if total[a.SDG.String()]++; slices.Contains(goals, a.SDG.String()) {
			recalled[a.SDG.String()]++
		}
	}
	row := ""
	for _, g := range []int{3, 5, 7, 10, 12, 13} {
		goal := strconv.Itoa(g)
		meanRecall += float64(recalled[goal]) / float64(total[goal]) / 6
		row += fmt.Sprintf(" %s: %d/%d", goal, recalled[goal], total[goal])
	}
	goalsEach = float64(given) / float64(len(abstracts))
	t.Logf("%s, %s: mean recall %.3f, %.2f goals an abstract, %d with none;%s", set, name, meanRecall, goalsEach, untagged, row)
	return meanRecall, goalsEach
}

func TestSciARK(t *testing.T) {
	aurora, err := sdg.Load(testenv.Shared(t, "corpora/sdg-aurora"))
	if err != nil {
		t.Fatal(err)
	}
	for _, set := range []string{"train", "dev", "test"} {
		t.Run(set, func(t *testing.T) {
			recall, goals := scoreSciARK(t, "built-in", sdg.Default(), set)
			theirs, _ := scoreSciARK(t, "Aurora", aurora, set)
			if recall < 0.80 || goals > 2.5 || !(theirs > 0) {
				t.Errorf("mean recall %.3f with %.2f goals an abstract, want at least 0.80 with at most 2.5; Aurora's is %.3f", recall, goals, theirs)
			}
		})
	}
}
