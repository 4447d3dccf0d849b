package reliability

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// BenchmarkMillionRatings reads and reports on a long table. bench/agreement.py times the command beside a peer.
func BenchmarkMillionRatings(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	var table strings.Builder
	table.WriteString("item,annotator,label\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&table, "%d,a%d,%s\n", i/4, i%10, []string{"none", "evidence", "claim"}[(i/4+rng.IntN(5)/4)%3])
	}
	for b.Loop() {
		if r := measure(b, "-", table.String()); r.Ratings != 1_000_000 {
			b.Fatalf("%d ratings", r.Ratings)
		}
	}
}
