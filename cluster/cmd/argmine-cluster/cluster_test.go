package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/argmine/argmine/cluster/internal/flow"
	"github.com/argmine/argmine/cluster/internal/servertest"
	"github.com/argmine/argmine/models/small"
)

// pubmed returns a gzipped file of invented records, with the PMIDs [from, to).
func pubmed(year, from, to int, tail string) *fstest.MapFile {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	fmt.Fprintln(w, "<PubmedArticleSet>")
	for pmid := from; pmid < to; pmid++ {
		fmt.Fprintf(w, `<PubmedArticle><MedlineCitation><PMID>%d</PMID><DateRevised><Year>%d</Year><Month>1</Month><Day>1</Day></DateRevised><Article><Abstract>`+
			`<AbstractText>Pain fell by %[1]d%% with ferns in %[2]d (P = 0.01). Ferns are effective against pain.</AbstractText>`+
			"</Abstract></Article></MedlineCitation></PubmedArticle>\n", pmid, year)
	}
	fmt.Fprint(w, tail)
	w.Close()
	return &fstest.MapFile{Data: data.Bytes()}
}

// writeInput makes two parts, with 30 readable records and two bad files.
func writeInput(t *testing.T) string {
	const end = "</PubmedArticleSet>"
	dir := t.TempDir()
	check(t, os.CopyFS(dir, fstest.MapFS{
		"baseline/1.xml.gz": pubmed(2020, 1, 13, end),
		"baseline/2.bin":    {Data: make([]byte, 4<<20)}, // large enough to end a part
		"baseline/3.xml.gz": pubmed(2020, 13, 27, "<PubmedArticle><Medl"),
		"updates/4.xml.gz":  pubmed(2021, 25, 29, "<DeleteCitation><PMID>1</PMID></DeleteCitation>"+end),
	}))
	return dir
}

// gate stands between a worker and S3. It lets one upload whose path has a
// given part through, and holds the later ones until it is opened.
type gate struct {
	url     string
	holding atomic.Bool
	open    func()
}

func newGate(t *testing.T, endpoint, part string, stored func(path string)) *gate {
	target, err := url.Parse(endpoint)
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.Request.Method == http.MethodPut && r.StatusCode == http.StatusOK {
			stored(r.Request.URL.Path)
		}
		return nil
	}
	opened := make(chan struct{})
	g := &gate{open: sync.OnceFunc(func() { close(opened) })}
	var uploads atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, part) && uploads.Add(1) > 1 {
			g.holding.Store(true)
			<-opened
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	t.Cleanup(g.open)
	g.url = server.URL
	return g
}

func TestOnRealServers(t *testing.T) {
	temporal, endpoint := servertest.NewTemporal(t), servertest.NewS3(t)
	t.Setenv("AWS_ENDPOINT_URL", endpoint)
	input, argmine := writeInput(t), buildArgmine(t)
	local, _ := argmine(input, "mine", ".", "--format", "jsonl")
	if strings.Count(local, "\n") != 30 || !strings.Contains(local, `"type":"claim"`) {
		t.Fatalf("argmine mine gave:\n%s", local)
	}
	wantAdded := func(t *testing.T, results string) {
		const want = "Read 30 records: 28 new, 2 revised by PubMed. Withdrew 1 record that PubMed has deleted. Mined 0 abstracts."
		if _, summary := argmine(t.TempDir(), "add", results, "--library", "test.db"); !strings.Contains(summary, want) {
			t.Errorf("argmine add said:\n%s", summary)
		}
	}

	t.Run("a worker and the server are killed", func(t *testing.T) {
		const in, out = "s3://" + servertest.Bucket + "/in", "s3://" + servertest.Bucket + "/out"
		c := cluster{t, temporal.Address}
		upload(t, input, in)
		var mu sync.Mutex
		writes := map[string]int{}
		stored := func(path string) {
			mu.Lock()
			defer mu.Unlock()
			writes[path]++
		}
		// One worker stalls with a shard mined but not stored, the other with a shard
		// stored but not reported.
		first, second := newGate(t, endpoint, "/shards/", stored), newGate(t, endpoint, "/receipts/", stored)
		doomed, survivor := c.worker(first.url), c.worker(second.url)
		submit := []string{"submit", in, "-o", out, "--shard-records", "2", "--heartbeat-timeout", "5s"}
		c.expect(0, submit, "running")
		servertest.Until(t, "both workers are in the middle of a shard", func() bool { return first.holding.Load() && second.holding.Load() })
		if s := c.status(0, out); s.Shards.Done == 0 || s.Shards.Done == s.Shards.Total || len(s.Workers) != 2 {
			t.Errorf("in mid-job: %+v", s)
		}

		doomed.Kill()
		temporal.Kill()
		temporal.Start(t)
		first.open() // what the dead worker sent may still arrive
		second.open()
		s := c.status(1, out, "--wait")
		if s.State != flow.Finished || s.Records.Done != 30 || len(s.BadFiles) != 2 || s.BadFiles[1].Records != 14 {
			t.Errorf("at the end: %+v", s)
		}
		if !strings.Contains(survivor.Output(), "attempt=2") {
			t.Errorf("no task was taken over:\n%s", survivor.Output())
		}

		results := t.TempDir()
		c.expect(0, []string{"fetch", out, results}, "30 records in 15 shards")
		if got := concatenate(t, results); got != local {
			t.Errorf("the shards hold\n%s\nand argmine mine gives\n%s", got, local)
		}
		mu.Lock()
		defer mu.Unlock()
		for path, n := range writes {
			if n != 1 {
				t.Errorf("%s was written %d times", path, n)
			}
		}
		wantAdded(t, results)
		c.expect(1, submit, "already finished", "Bad file    baseline/3.xml.gz:16: the file ends inside this record")
	})

	t.Run("other model, cancel, missing mount and Parquet", func(t *testing.T) {
		temporal.Kill() // the last one went with its subtest
		temporal.Start(t)
		c, out := cluster{t, temporal.Address}, filepath.Join(t.TempDir(), "out")
		model := filepath.Join(t.TempDir(), "model")
		check(t, os.CopyFS(model, small.FS()))
		config, err := os.OpenFile(filepath.Join(model, "model.json"), os.O_APPEND|os.O_WRONLY, 0)
		check(t, err)
		_, err = config.WriteString("\n") // the same weights under another hash
		check(t, errors.Join(err, config.Close()))

		submit := []string{"submit", input, "-o", out, "--format", "parquet", "--model", model}
		c.expect(0, submit, "none has this model")
		c.expect(0, submit, "already running")
		c.expect(1, submit[:6], "holds another job", "its model is")
		wrong := c.worker(endpoint)
		awaitLog(t, wrong, "refusing a job that pins another model")
		if s := c.status(0, out); s.Files.Done != 0 || len(s.Workers)+len(s.Retrying) != 0 {
			t.Errorf("the worker with another model took part: %+v", s)
		}
		wrong.Kill()

		c.expect(0, []string{"cancel", out}, "cancelled job")
		c.expect(0, []string{"cancel", out}, "is not running")
		c.expect(1, []string{"status", out}, "cancelled; the same submit command continues it")
		c.expect(0, submit, "continuing this job")

		check(t, os.Rename(input, input+"-away"))
		right := c.worker(endpoint, "--model", model)
		servertest.Until(t, "a task is retried", func() bool { return len(c.status(0, out).Retrying) > 0 })
		c.expect(0, []string{"status", out}, "Retrying", "cannot fetch the input")
		check(t, os.Rename(input+"-away", input))
		s := c.status(1, out, "--wait")
		if status := right.Stop(os.Interrupt); status != 0 && runtime.GOOS != "windows" {
			t.Errorf("a worker that was asked to stop exited with %d", status)
		}

		want := strings.ReplaceAll(local, local[strings.LastIndex(local, `"model":`):], `"model":"`+s.Model+"\"}\n")
		if got, _ := argmine(out, "convert", ".", "--format", "jsonl"); got != want || got == local {
			t.Errorf("the shards hold\n%s\nwant\n%s", got, want)
		}
		wantAdded(t, out)
		temporal.Kill()
		c.expect(1, []string{"status", out}, "State       finished")
	})
}
