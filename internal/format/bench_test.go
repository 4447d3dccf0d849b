package format

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"testing"

	"github.com/argmine/argmine/internal/testenv"
)

// samples are real exports. Each is repeated between its head and its tail to
// make a file of any size. The peer only cuts the same bytes into lines, cells
// or tokens: it builds and cleans no record.
var samples = []struct {
	name, file    string
	headEnd, tail string
	peerName      string
	peer          func(io.Reader) error
}{
	{"ris", "ris/citation-file-formatting__baseline_citavi.ris", "", "", "bufio.Scanner", scanLines},
	{"medline", "medline/pybibx__pubmed.txt", "", "", "bufio.Scanner", scanLines},
	{"csv", "throughput/systematic-review-datasets__ACEInhibitors.csv", "\n", "", "encoding-csv", scanCSV},
	{"pubmed-xml", "pubmed-xml/pubMR__pubmed_result.xml", "<PubmedArticleSet>", "</PubmedArticleSet>", "encoding-xml", scanXML},
}

func scanLines(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		_ = lines.Text()
	}
	return lines.Err()
}

func untilEOF(next func() error) error {
	for {
		if err := next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func scanCSV(r io.Reader) error {
	rows := csv.NewReader(r)
	return untilEOF(func() error { _, err := rows.Read(); return err })
}

func scanXML(r io.Reader) error {
	tokens := xml.NewDecoder(r)
	return untilEOF(func() error { _, err := tokens.RawToken(); return err })
}

// grow writes a file of at least size bytes, and returns its path and true size.
func grow(b *testing.B, file, headEnd, tail string, size int) (string, int64) {
	b.Helper()
	data, err := os.ReadFile(testenv.Shared(b, "exports/"+file))
	if err != nil {
		b.Fatal(err)
	}
	head := data[:bytes.Index(data, []byte(headEnd))+len(headEnd)]
	body := append(bytes.Clone(data[len(head):bytes.LastIndex(data, []byte(tail))]), '\n')
	parts := []io.Reader{bytes.NewReader(head)}
	for n := 0; n < size; n += len(body) {
		parts = append(parts, bytes.NewReader(body))
	}
	out, err := os.Create(filepath.Join(b.TempDir(), "export"))
	if err != nil {
		b.Fatal(err)
	}
	written, err := io.Copy(out, io.MultiReader(append(parts, bytes.NewReader([]byte(tail)))...))
	if err := errors.Join(err, out.Close()); err != nil {
		b.Fatal(err)
	}
	return out.Name(), written
}

func readEach(b *testing.B, path string, visit func(*Reader)) {
	b.Helper()
	r, err := NewReader([]string{path}, ReadOptions{})
	if err != nil {
		b.Fatal(err)
	}
	for _, err := range r.All(b.Context()) {
		if err != nil {
			b.Fatal(err)
		}
		visit(r)
	}
}

// BenchmarkRead measures the way from a file to complete, flagged records, on one goroutine.
func BenchmarkRead(b *testing.B) {
	for _, s := range samples {
		path, size := grow(b, s.file, s.headEnd, s.tail, 16<<20)
		b.Run(s.name+"/argmine", func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				readEach(b, path, func(*Reader) {})
			}
		})
		b.Run(s.name+"/"+s.peerName, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				file, err := os.Open(path)
				if err != nil {
					b.Fatal(err)
				}
				if err := errors.Join(s.peer(bufio.NewReaderSize(file, headSize)), file.Close()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkGigabyte reads 1 GB of each format, and reports the most heap in use
// during the first tenth of the file and during all of it.
func BenchmarkGigabyte(b *testing.B) {
	for _, s := range samples {
		b.Run(s.name, func(b *testing.B) {
			path, size := grow(b, s.file, s.headEnd, s.tail, 1e9)
			b.SetBytes(size)
			runtime.GC()
			heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
			var early, peak uint64
			for n := 0; b.Loop(); {
				readEach(b, path, func(r *Reader) {
					if n++; n%100 == 0 {
						metrics.Read(heap)
						if peak = max(peak, heap[0].Value.Uint64()); r.Share() <= 0.1 {
							early = peak
						}
					}
				})
			}
			b.ReportMetric(float64(early)/1e6, "heap-MB-at-100MB")
			b.ReportMetric(float64(peak)/1e6, "heap-MB-at-1GB")
		})
	}
}
