package web

import (
	"bytes"
	"encoding/json"
	"mime/multipart"
	"net/http"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/argmine/argmine"
	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/library/librarytest"
	"github.com/argmine/argmine/models/small"
)

// startAsServe starts a server with the bundled model on all cores, as argmine serve does.
func startAsServe(b *testing.B) fixture {
	b.Helper()
	miner, err := argmine.Load(small.FS())
	if err != nil {
		b.Fatal(err)
	}
	threads := runtime.GOMAXPROCS(0)
	runtime.GOMAXPROCS(threads + SpareThreads)
	b.Cleanup(func() { runtime.GOMAXPROCS(threads) })
	return start(b, Config{Miner: miner, Threads: threads})
}

// BenchmarkPages times the workbench's requests, a correction among them, on an idle
// server and then while it reads and mines some thousands of abstracts.
func BenchmarkPages(b *testing.B) {
	docs := librarytest.Abstracts(b, "")
	for _, name := range []string{"idle", "importing"} {
		b.Run(name, func(b *testing.B) {
			f := startAsServe(b)
			librarytest.Fill(b, f.Library, docs[:1000]...)
			if name == "importing" {
				f.upload(docs[1000:4000])
			}
			var times []time.Duration
			for b.Loop() {
				for _, route := range []string{
					"GET /", "GET /v1/library", "GET /v1/search?q=blood+pressure", "GET /v1/records/7", "POST /v1/records/7/steps", "GET /v1/overview", "GET /v1/imports",
				} {
					began := time.Now()
					f.expect(http.StatusOK, route, map[byte]string{'P': `{"reviewer": "A", "edits": []}`}[route[0]])
					times = append(times, time.Since(began))
					time.Sleep(20 * time.Millisecond)
				}
			}
			librarytest.ReportTimes(b, times)
			if name == "importing" {
				last := decode[[]importState](b, f.expect(http.StatusOK, "GET /v1/imports", ""))[0]
				if b.ReportMetric(float64(last.Report.Mined), "mined"); last.State != "running" {
					b.Errorf("the import was %s before the end: use a shorter -benchtime", last.State)
				}
			}
		})
	}
}

func (f fixture) upload(docs []argument.Document) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("file", "records.jsonl")
	for lines := argument.NewLineWriter(file); err == nil && len(docs) > 0; docs = docs[1:] {
		err = lines.Write(docs[0])
	}
	if err != nil || form.Close() != nil {
		f.tb.Fatal(err)
	}
	f.expect(http.StatusAccepted, "POST "+uploadPath, body.String(), "Content-Type", form.FormDataContentType())
}

// BenchmarkClients sends requests of four abstracts from 4 and from 64 clients at once.
// Memory is the most that the Go runtime held, for the server and the clients together.
func BenchmarkClients(b *testing.B) {
	body, err := json.Marshal(mineRecords{librarytest.Abstracts(b, "systematic-review-datasets__Opiods.csv")[:4]})
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name    string
		clients int
	}{{"4", 4}, {"64", 64}} {
		b.Run(c.name, func(b *testing.B) {
			f := startAsServe(b)
			debug.FreeOSMemory() // of the server before
			var mu sync.Mutex
			var peak uint64
			statuses := map[int]float64{}
			for b.Loop() {
				var clients sync.WaitGroup
				for range c.clients {
					clients.Go(func() {
						status := f.send("POST /v1/mine", strings.NewReader(string(body))).status
						var memory runtime.MemStats
						runtime.ReadMemStats(&memory)
						mu.Lock()
						defer mu.Unlock()
						statuses[status]++
						peak = max(peak, memory.Sys-memory.HeapReleased)
					})
				}
				clients.Wait()
			}
			if answered, refused := statuses[http.StatusOK], statuses[http.StatusTooManyRequests]; int(answered+refused) != b.N*c.clients {
				b.Errorf("statuses: %v", statuses)
			}
			b.ReportMetric(statuses[http.StatusOK], "answered")
			b.ReportMetric(statuses[http.StatusTooManyRequests], "refused")
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
		})
	}
}
