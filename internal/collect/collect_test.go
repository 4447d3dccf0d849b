package collect

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/library/librarytest"
	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/literature/literaturetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRun(t *testing.T, lib *library.Library) *Run {
	return &Run{Library: lib, Miner: new(librarytest.Miner), Threads: 2, Log: func(s string) { t.Log(s) }, Progress: func(Progress) {}}
}

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "export")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (r *Run) add(t *testing.T, path string) Report {
	t.Helper()
	check(t, r.Files(t.Context(), []string{path}, format.ReadOptions{}, ""))
	check(t, r.Mine(t.Context(), false))
	return r.Report
}

func TestUpdateFiles(t *testing.T) {
	article := func(pmid, year int, text string) string {
		return fmt.Sprintf(`<PubmedArticle><MedlineCitation><PMID>%d</PMID><DateRevised><Year>%d</Year><Month>02</Month><Day>03</Day></DateRevised>
			<Article><ArticleTitle>Ferns</ArticleTitle><Abstract><AbstractText>%s</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>`, pmid, year, text)
	}
	set := func(parts ...string) string {
		return write(t, "<PubmedArticleSet>"+strings.Join(parts, "")+"</PubmedArticleSet>")
	}
	baseline := set(article(1, 2020, "A long first version."), article(2, 2020, "Two."), article(3, 2020, "Three."))
	lib := librarytest.New(t)
	for i, step := range []struct {
		path string
		want Report
	}{
		{baseline, Report{Read: 3, Added: 3, Mined: 3}},
		{set(article(1, 2021, "Revised."), "<DeleteCitation><PMID>2</PMID><PMID>9</PMID></DeleteCitation>"), Report{Read: 1, Revised: 1, Deleted: 1, Mined: 1}},
		{set("<DeleteCitation><PMID>3</PMID></DeleteCitation>"), Report{Deleted: 1}},
		{baseline, Report{Read: 3, Known: 3}},
		{write(t, "PMID- 1\nLR  - 20220101\nTI  - Ferns\nAB  - Again.\n"), Report{Read: 1, Revised: 1, Mined: 1}},
	} {
		if got := newRun(t, lib).add(t, step.path); got != step.want {
			t.Errorf("step %d: %+v, want %+v", i, got, step.want)
		}
	}
	if s, err := lib.Status(t.Context()); err != nil || s.Records != 1 || s.Withdrawn != 2 {
		t.Errorf("status: %+v, %v", s, err)
	}
}

func TestSavedSearchGetsWhatIsNew(t *testing.T) {
	server, lib := literaturetest.New(t, literaturetest.Papers(5)...), librarytest.New(t)
	client := literature.New(server.Config())
	again := func(s library.SavedSearch) (Report, library.SavedSearch) {
		run := newRun(t, lib)
		check(t, run.Search(t.Context(), client, s))
		saved, err := lib.SavedSearches(t.Context())
		check(t, err)
		return run.Report, saved[0]
	}
	report, saved := again(library.SavedSearch{Service: "europepmc", Query: "ferns", Label: "ferns", Limit: 2})
	if report.Added != 2 || saved.Ran != "" {
		t.Errorf("a run that reached its limit: %+v, %+v", report, saved)
	}
	saved.Limit = 0
	if report, saved = again(saved); report.Added != 3 || saved.Ran == "" {
		t.Errorf("a complete run: %+v, %+v", report, saved)
	}
	server.Add(literaturetest.Paper{PMID: "77", Title: "New ferns", Abstract: "Ferns are back.", Date: time.Now().UTC()})
	if report, saved = again(saved); report != (Report{Read: 1, Added: 1}) {
		t.Errorf("the next run: %+v", report)
	}
	server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusBadRequest)
		return true
	})
	if report, after := again(saved); report.Failed != 1 || after != saved {
		t.Errorf("a failed run: %+v, %+v", report, after)
	}
}

// TestKilledImportIsFinishedByTheNext kills a child process ever later, until one
// finishes. The kills fall on making the tables, on storing and on mining.
func TestKilledImportIsFinishedByTheNext(t *testing.T) {
	if path := os.Getenv("ARGMINE_TEST_IMPORT"); path != "" {
		lib, err := library.Create(t.Context(), path+".db")
		check(t, err)
		run := newRun(t, lib)
		run.Miner = &librarytest.Miner{Before: func(context.Context) error { time.Sleep(time.Millisecond); return nil }}
		run.add(t, path)
		check(t, lib.Close())
		return
	}
	const papers = 600
	var lines strings.Builder
	for i := range papers + 50 { // the last are duplicates
		fmt.Fprintf(&lines, `{"pmid": "%d", "meta": {"row": "%d"}, "text": "Plot %[1]d grew. Ferns help."}`+"\n", i%papers+1, i)
	}
	path, kills := write(t, lines.String()), 0
	for delay := 5 * time.Millisecond; ; delay += delay / 4 {
		ctx, cancel := context.WithTimeout(t.Context(), delay)
		child := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "ARGMINE_TEST_IMPORT="+path)
		output, err := child.CombinedOutput()
		killed := ctx.Err() != nil
		if cancel(); err == nil {
			break
		} else if !killed {
			t.Fatalf("after %d kills: %v\n%s", kills, err, output)
		}
		kills++
	}
	lib, err := library.Open(t.Context(), path+".db")
	check(t, err)
	defer lib.Close()
	s, err := lib.Status(t.Context())
	check(t, err)
	found, err := lib.Search(t.Context(), library.Selection{Question: "ferns", Show: "all"}, 0, 1)
	check(t, err)
	if kills == 0 || s.Records != papers || s.Claims != papers || s.Merged != 50 || s.Unmined != 0 || found.Total != papers {
		t.Errorf("after %d kills: %+v, and %d rows", kills, s, found.Total)
	}
}
