package main

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/cluster/internal/servertest"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/results"
	"github.com/argmine/argmine/internal/testenv"
)

var (
	abstracts    = flag.Int("abstracts", 1200, "how many abstracts each run of BenchmarkOverhead mines")
	shardRecords = flag.Int("shard-records", 200, "and how many go in a shard")
)

// BenchmarkOverhead times argmine mine, from start to exit, against a job on the
// same abstracts, from submit to the manifest. The job's worker, Temporal and S3
// share the same cores. The order is local, cluster, cluster, local, so that a
// drift in the machine's speed falls on both.
func BenchmarkOverhead(b *testing.B) {
	input := sampleAbstracts(b, *abstracts)
	c, endpoint := cluster{b, servertest.NewTemporal(b).Address}, servertest.NewS3(b)
	argmine := buildArgmine(b)
	upload(b, input, servertest.URL(endpoint, "in"))
	awaitLog(b, c.worker(endpoint), "ready")

	var local, clustered time.Duration
	var want, output string
	runs := 0
	mineLocally := func() {
		start := time.Now()
		want, _ = argmine(input, "mine", ".", "--format", "jsonl")
		local += time.Since(start)
		b.Logf("argmine mine: %.1f s", time.Since(start).Seconds())
	}
	mineOnCluster := func() {
		runs++
		output = servertest.URL(endpoint, "out"+strconv.Itoa(runs))
		start := time.Now()
		c.expect(0, []string{"submit", servertest.URL(endpoint, "in"), "-o", output, "--shard-records", strconv.Itoa(*shardRecords), "--wait"})
		clustered += time.Since(start)
		b.Logf("argmine-cluster: %.1f s", time.Since(start).Seconds())
	}
	for b.Loop() {
		mineLocally()
		mineOnCluster()
		mineOnCluster()
		mineLocally()
	}
	fetched := b.TempDir()
	if c.expect(0, []string{"fetch", output, fetched}); concatenate(b, fetched) != want {
		b.Fatal("the results differ")
	}
	mined := float64(runs * *abstracts)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(mined/local.Seconds(), "local-abstracts/s")
	b.ReportMetric(mined/clustered.Seconds(), "cluster-abstracts/s")
	b.ReportMetric(100*(clustered.Seconds()/local.Seconds()-1), "overhead-%")
	b.ReportMetric(25e6/mined*clustered.Hours()*float64(runtime.GOMAXPROCS(0)), "core-hours/25M")
}

// sampleAbstracts returns a folder with n real abstracts, taken at even steps.
func sampleAbstracts(b *testing.B, n int) string {
	reader, err := format.NewReader([]string{testenv.Shared(b, "exports/throughput")}, format.ReadOptions{})
	check(b, err)
	var all, sample []argument.Document
	for doc, err := range reader.All(b.Context()) {
		if check(b, err); doc.Text != "" {
			all = append(all, doc)
		}
	}
	for i := range n {
		sample = append(sample, all[i*len(all)/n])
	}
	data, err := results.JSONLines.Encode(sample)
	check(b, err)
	dir := b.TempDir()
	check(b, os.WriteFile(filepath.Join(dir, "abstracts.jsonl"), data, 0o600))
	return dir
}
