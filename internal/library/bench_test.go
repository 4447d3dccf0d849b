package library_test

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/library/librarytest"
)

var (
	benchRecords = flag.Int("records", 100_000, "the size of BenchmarkSearch's library")
	benchLibrary = flag.String("library", "", "keep BenchmarkSearch's library in this file, to build it only once")
)

// largeLibrary repeats real abstracts from three reviews, each copy as a paper of its
// own, with findings by rule. So common words match far more than in a library of
// this size on many subjects.
func largeLibrary(b *testing.B) *library.Library {
	b.Helper()
	docs := librarytest.Abstracts(b, "")
	lib, err := library.Create(b.Context(), cmp.Or(*benchLibrary, filepath.Join(b.TempDir(), "bench.db")))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = lib.Close() })
	status, err := lib.Status(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	var batch []argument.Document
	for n := status.Records; n < *benchRecords; n++ {
		doc := docs[n%len(docs)]
		doc.PMID = fmt.Sprint(n + 1)
		doc.ID, doc.Text = "pmid:"+doc.PMID, "Copy"+doc.PMID+" "+doc.Text
		if batch = append(batch, doc); len(batch) == 1000 || n == *benchRecords-1 {
			librarytest.Fill(b, lib, batch...)
			batch = nil
		}
	}
	return lib
}

// BenchmarkSearch times a page of 25 hits, for narrow and broad questions under each kind of filter.
func BenchmarkSearch(b *testing.B) {
	lib := largeLibrary(b)
	questions := []string{
		"effect of ramipril or lisinopril on death or mortality", "does atenolol lower blood pressure in the elderly?",
		`"heart failure" carvedilol`, "morphine constipation", "cough", "patients", "mortality", "pain or analgesia",
		`"myocardial infarction" NOT diabet*`, "hypertens* renal", `"left ventricular ejection fraction"`, "",
		"(fentanyl or oxycodone) cancer nausea", "captopril migraine zebrafish",
	}
	filters := []library.Selection{
		{}, {Years: "1995-2000"}, {SDG: []string{"3.4"}}, {MinScore: 0.8, Show: "main"}, {Attacked: "yes"}, {Where: []string{"label_included=1"}}, {Sort: "newest"},
	}
	var times []time.Duration
	for b.Loop() {
		for _, question := range questions {
			for _, s := range filters {
				s.Question = question
				start := time.Now()
				results, err := lib.Search(b.Context(), s, 0, 25)
				if times = append(times, time.Since(start)); err != nil {
					b.Fatal(err)
				}
				if took := times[len(times)-1]; took > 100*time.Millisecond && testing.Verbose() {
					b.Logf("%v for %d rows: %+v", took, results.Total, s)
				}
			}
		}
	}
	librarytest.ReportTimes(b, times)
}
