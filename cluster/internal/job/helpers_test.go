package job

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/results"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q", err, want)
	}
}

// fixture is an input folder, an output folder and a model that takes no time.
type fixture struct {
	Request
	t        *testing.T
	miner    *Miner
	mined    atomic.Int64
	warnings []string
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	f := &fixture{t: t}
	f.Settings = results.Settings{Input: t.TempDir(), Model: "fake@1", ModelSHA256: "1", Format: results.JSONLines, ShardRecords: 2}
	f.Output, f.Warn = store.Location(t.TempDir()), func(message string) { f.warnings = append(f.warnings, message) }
	f.miner = NewMiner(Model{ID: f.Model, SHA256: f.ModelSHA256, Mine: func(_ context.Context, doc argument.Document) (argument.Document, error) {
		if f.mined.Add(1); doc.Text == "Poison." {
			panic("a bug")
		}
		doc.Model, doc.Components, doc.Relations = "fake@1", []argument.Component{}, []argument.Relation{}
		if doc.Text != "" {
			doc.Components = append(doc.Components, argument.Component{ID: "T1", Type: argument.Claim, End: 1, Text: doc.Slice(0, 1), Score: 0.5})
		}
		return doc, nil
	}}, 2, func(message string) { t.Log(message) })
	for name, content := range files {
		f.write(name, content)
	}
	return f
}

func (f *fixture) input(name string) string  { return filepath.Join(f.Input, name) }
func (f *fixture) output(name string) string { return filepath.Join(string(f.Output), name) }

func (f *fixture) write(name, content string) {
	check(f.t, os.MkdirAll(filepath.Dir(f.input(name)), 0o700))
	check(f.t, os.WriteFile(f.input(name), []byte(content), 0o600))
}

func (f *fixture) submit() *Job {
	f.t.Helper()
	j, _, err := Submit(f.t.Context(), f.Request)
	check(f.t, err)
	f.t.Cleanup(func() { j.Close() })
	return j
}

// mineAll does what the lanes would.
func (f *fixture) mineAll(j *Job) {
	f.t.Helper()
	parts, err := j.Parts(f.t.Context())
	check(f.t, err)
	for part := range parts {
		shards, err := j.Split(f.t.Context(), part)
		check(f.t, err)
		for i := range shards {
			check(f.t, j.Mine(f.t.Context(), Shard{part, i}, f.miner))
		}
	}
}

func (f *fixture) complete(j *Job) *results.Manifest {
	f.t.Helper()
	f.mineAll(j)
	check(f.t, j.Finish(f.t.Context()))
	m, err := j.Manifest(f.t.Context())
	check(f.t, err)
	return m
}

// transcript returns all that argmine's reader tells of a folder: its records,
// mined if mine is set, and PubMed's dates and deletions among them.
func (f *fixture) transcript(dir string, mine bool) (text string, faults []string) {
	var out strings.Builder
	var opts format.ReadOptions
	opts.Revised = func(date string) { fmt.Fprintln(&out, "revised", date) }
	opts.Deleted = func(pmids []string) { fmt.Fprintln(&out, "deleted", pmids) }
	f.t.Chdir(dir)
	reader, err := format.NewReader([]string{"."}, opts)
	check(f.t, err)
	for doc, err := range reader.All(f.t.Context()) {
		if err != nil {
			faults = append(faults, err.Error())
			continue
		}
		if mine {
			doc, _ = f.miner.Mine(f.t.Context(), doc)
		}
		check(f.t, argument.NewLineWriter(&out).Write(doc))
	}
	return out.String(), faults
}

func (f *fixture) wantSameAsLocal() {
	f.t.Helper()
	want, _ := f.transcript(f.Input, true)
	if got, faults := f.transcript(string(f.Output), false); got != want || faults != nil {
		f.t.Errorf("the results are\n%.3000s\nwith faults %q, want\n%.3000s", got, faults, want)
	}
}

func lines(n int) (text string) {
	for i := range n {
		text += fmt.Sprintf(`{"text": "Plot %d grew.", "mine": [%[1]d]}`+"\n", i)
	}
	return text
}

func pubmed(deleted string, pmids ...int) string {
	text := "<PubmedArticleSet>\n"
	for _, pmid := range pmids {
		text += fmt.Sprintf(`<PubmedArticle><MedlineCitation><PMID>%d</PMID><DateRevised><Year>2020</Year><Month>2</Month><Day>%[1]d</Day></DateRevised>`+
			`<Article><Abstract><AbstractText>Fern %[1]d grew.</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>`+"\n", pmid)
	}
	if deleted != "" {
		text += "<DeleteCitation><PMID>" + deleted + "</PMID></DeleteCitation>"
	}
	return text + "</PubmedArticleSet>"
}
