package argmine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
)

// Time for each word should not grow with the length of the text.
func BenchmarkMineByLength(b *testing.B) {
	miner, words := smallMiner(b), len(strings.Fields(trial))
	for _, size := range []int{200, 2000, 20000} {
		doc := argument.Document{Text: strings.Repeat(trial, size/words)}
		b.Run(fmt.Sprint(size, "-words"), func(b *testing.B) {
			for b.Loop() {
				if _, err := miner.Mine(b.Context(), doc); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*(size/words*words))/b.Elapsed().Seconds(), "words/s")
		})
	}
}
