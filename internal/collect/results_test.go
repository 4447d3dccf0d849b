package collect

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/library/librarytest"
	"github.com/argmine/argmine/internal/results"
)

// writeJob makes the results of a job on two papers and an update, which revises
// the first and deletes the second. Its model is not the library's.
func writeJob(t *testing.T, format results.Format) string {
	dir := t.TempDir()
	put := func(name string, data []byte, err error) results.File {
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		return results.Describe(name, data)
	}
	paper := func(pmid, text string) argument.Document {
		return argument.Document{
			ID: "pmid:" + pmid, PMID: pmid, Text: text, Model: "other@1234567", Relations: []argument.Relation{},
			Components: []argument.Component{{ID: "T1", Type: argument.Claim, End: len(text), Text: text, Score: 0.9}},
		}
	}
	m := results.Manifest{Job: results.Job{Version: results.Version, Settings: results.Settings{Format: format}}}
	for i, shard := range []struct {
		docs      []argument.Document
		revisions results.Revisions
	}{
		{[]argument.Document{paper("1", "A long first version."), paper("2", "Two.")}, results.Revisions{Revised: map[int]string{0: "20200101", 1: "20200101"}}},
		{[]argument.Document{paper("1", "Revised.")}, results.Revisions{Revised: map[int]string{0: "20210101"}, Deleted: map[int][]string{1: {"2"}}}},
	} {
		data, err := format.Encode(shard.docs)
		entry := results.Shard{File: put(fmt.Sprint("shard", i), data, err), Counts: results.Count(shard.docs)}
		data, err = json.Marshal(shard.revisions)
		entry.Revisions = new(put(fmt.Sprint("revisions", i), data, err))
		m.Shards = append(m.Shards, entry)
		m.Totals.Add(entry.Counts)
	}
	data, err := json.Marshal(m.Job)
	put(results.JobFile, data, err)
	data, err = json.Marshal(m)
	put(results.ManifestFile, data, err)
	return dir
}

func TestJobResultsAreNotMinedAgain(t *testing.T) {
	for _, format := range []results.Format{results.JSONLines, results.Parquet} {
		dir, lib := writeJob(t, format), librarytest.New(t)
		if got, want := newRun(t, lib).add(t, dir), (Report{Read: 3, Added: 2, Revised: 1, Deleted: 1}); got != want {
			t.Errorf("%s: %+v, want %+v", format, got, want)
		}
		if got, want := newRun(t, lib).add(t, filepath.Join(dir, results.ManifestFile)), (Report{Read: 3, Known: 3}); got != want {
			t.Errorf("%s, again: %+v, want %+v", format, got, want)
		}
		if s, err := lib.Status(t.Context()); err != nil || s.Records != 1 || s.Claims != 1 || s.Unmined != 0 {
			t.Errorf("%s: %+v, %v", format, s, err)
		}
	}
}

func TestDamagedJobResults(t *testing.T) {
	for _, c := range []struct {
		file, old, new string // the file is removed if old is empty
		read           int
		message        string
	}{
		{"shard0", "Two", "Ten", 1, "shard0: its size or checksum is not the one in the manifest"},
		{"shard0", "\n", "", 1, "(2 records left out)"},
		{"shard1", "", "", 2, "shard1: the manifest lists it, but it is missing"},
		{"revisions1", "2021", "2019", 2, "revisions1: its size or checksum"},
		{results.ManifestFile, "", "", 0, "the job has not finished"},
		{results.ManifestFile, `"argmine_results":1`, `"argmine_results":2`, 0, "upgrade argmine"},
		{results.ManifestFile, `{`, `[`, 0, "manifest.json: it is damaged"},
		{results.ManifestFile, `"shard1"`, `"../shard1"`, 0, "not a path within the folder"},
		{results.ManifestFile, `"records":3`, `"records":4`, 0, "its shards have 3 records"},
	} {
		dir := writeJob(t, results.JSONLines)
		path := filepath.Join(dir, c.file)
		data, err := os.ReadFile(path)
		check(t, err)
		if check(t, os.Remove(path)); c.old != "" {
			check(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(data), c.old, c.new)), 0o600))
		}
		run, log := newRun(t, librarytest.New(t)), ""
		run.Log = func(message string) { log += message }
		if got := run.add(t, dir); got.Read != c.read || got.Failed != 1 || !strings.Contains(log, c.message) {
			t.Errorf("%s, %q: %+v, and the log is %q", c.file, c.old, got, log)
		}
	}
}
