package librarytest

import (
	"slices"
	"testing"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/testenv"
)

// Abstracts returns the real records, with an abstract, under a path in
// exports/throughput. It skips the test if they are not there.
func Abstracts(tb testing.TB, name string) (docs []argument.Document) {
	tb.Helper()
	reader, err := format.NewReader([]string{testenv.Shared(tb, "exports/throughput/"+name)}, format.ReadOptions{})
	if err != nil {
		tb.Fatal(err)
	}
	for doc, err := range reader.All(tb.Context()) {
		if err != nil {
			tb.Fatal(err)
		}
		if doc.Text != "" {
			docs = append(docs, doc)
		}
	}
	return docs
}

// ReportTimes reports the median, the 95th percentile and the longest of some times.
func ReportTimes(b *testing.B, times []time.Duration) {
	b.Helper()
	slices.Sort(times)
	for name, share := range map[string]float64{"p50-ms": 0.5, "p95-ms": 0.95, "max-ms": 1} {
		b.ReportMetric(times[int(share*float64(len(times)-1))].Seconds()*1000, name)
	}
	b.ReportMetric(0, "ns/op")
}
