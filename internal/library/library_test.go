package library_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/library/librarytest"
	"github.com/argmine/argmine/internal/review"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func add(t *testing.T, lib *library.Library, want library.Outcome, in library.Incoming) library.Receipt {
	t.Helper()
	receipts, err := lib.Add(t.Context(), "rules@1", []library.Incoming{in})
	if check(t, err); receipts[0].Outcome != want {
		t.Errorf("%+v was %s, want %s", in, receipts[0].Outcome, want)
	}
	return receipts[0]
}

func record(t *testing.T, lib *library.Library, id int64) argument.Document {
	t.Helper()
	r, _, err := lib.Record(t.Context(), id, "")
	check(t, err)
	check(t, r.Document.Validate())
	return r.Document
}

func TestMergingAndItsUndoing(t *testing.T) {
	lib := librarytest.New(t)
	const title = "Ferns and the air of offices"
	paper := func(doi, pmid, title, text string) library.Incoming {
		return library.Incoming{Document: argument.Document{DOI: doi, PMID: pmid, Title: title, Year: 2020, Text: text}}
	}
	first := add(t, lib, library.Added, paper("10.5555/a", "", title, "Short.")).Record
	add(t, lib, library.Known, paper("10.5555/a", "", title, "Short."))
	add(t, lib, library.Added, paper("10.5555/b", "", title, "Another DOI."))
	add(t, lib, library.Added, paper("", "", "", "No key at all."))
	add(t, lib, library.Added, paper("", "", "", "No key here either."))
	add(t, lib, library.Added, paper("", "7", "[Ferns]", "The fullest of the abstracts."))
	add(t, lib, library.Merged, paper("10.5555/a", "7", "", "")) // shows that two records are one
	if doc := record(t, lib, first); doc.PMID != "7" || doc.Title != title || doc.Text != "The fullest of the abstracts." {
		t.Errorf("merged into %+v", doc)
	}
	merges, err := lib.Merges(t.Context())
	if check(t, err); len(merges) != 1 || len(merges[0]) != 3 {
		t.Fatalf("merges: %+v", merges)
	}

	apart, err := lib.Unmerge(t.Context(), merges[0][1].ID)
	check(t, err)
	add(t, lib, library.Known, paper("", "7", "[Ferns]", "The fullest of the abstracts."))
	add(t, lib, library.Merged, paper("10.5555/a", "7", title, ""))
	if a, b := record(t, lib, first), record(t, lib, apart); a.Text != "Short." || b.Title != "[Ferns]" || b.DOI != "" {
		t.Errorf("after undoing: %+v and %+v", a, b)
	}
	if _, err := lib.Unmerge(t.Context(), merges[0][1].ID); !errors.As(err, new(library.InputError)) {
		t.Errorf("undoing twice: %v", err)
	}
}

func TestRevisionsAndDeletions(t *testing.T) {
	lib := librarytest.New(t)
	version := func(date, text string) library.Incoming {
		return library.Incoming{Document: argument.Document{PMID: "7", Text: text}, Revised: date}
	}
	old, revised := version("20200101", "Ferns help. A long sentence that is wrong."), version("20210101", "Now: Ferns help.")
	id := add(t, lib, library.Added, old).Record
	check(t, lib.Correct(t.Context(), id, "A", []review.Edit{
		{Action: review.Label, Span: review.Span{End: 11, Type: argument.Claim}},
		{Action: review.Label, Span: review.Span{Start: 12, End: 42, Type: argument.Evidence}},
	}))
	if warning := add(t, lib, library.Revised, revised).Warning; !strings.Contains(warning, "1 of its corrections") {
		t.Errorf("warning: %q", warning)
	}
	add(t, lib, library.Known, old)
	add(t, lib, library.Known, version("20190101", "An older and much longer version that arrives late."))
	if doc := record(t, lib, id); doc.Text != revised.Document.Text || len(doc.Components) != 1 || doc.Components[0].Text != "Ferns help." {
		t.Errorf("revised to %+v", doc)
	}

	deletion := library.Incoming{Document: argument.Document{PMID: "7"}, Revised: "20220101", Deleted: true}
	add(t, lib, library.Withdrawn, deletion)
	add(t, lib, library.Ignored, deletion)
	add(t, lib, library.Known, revised)
	if found := search(t, lib, library.Selection{Show: "all"}); len(found) > 0 {
		t.Errorf("a deleted record is found: %v", found)
	}
	add(t, lib, library.Revised, version("20230101", "Restored."))
	if found := search(t, lib, library.Selection{Show: "all"}); len(found) != 1 {
		t.Errorf("the restored record gives %v", found)
	}
}

func TestCorrectionsOutliveMining(t *testing.T) {
	lib := librarytest.New(t)
	librarytest.Fill(t, lib, argument.Document{Text: "CO2 fell by 4%. Damp rose by 3%. Ferns freshen rooms."})
	fell, damp := review.Span{End: 15, Type: argument.Evidence}, review.Span{Start: 16, End: 32, Type: argument.Evidence}
	claim := review.Span{Start: 33, End: 53, Type: argument.Claim, Main: true}
	check(t, lib.Correct(t.Context(), 1, "A", []review.Edit{{Action: review.Reject, Span: fell}}))
	check(t, lib.Correct(t.Context(), 1, "B", []review.Edit{{Action: review.Link, Span: damp, To: claim, Relation: argument.Attack}}))

	add(t, lib, library.Known, library.Incoming{Document: record(t, lib, 1)}) // an export of it does not freeze it
	if ids, _ := lib.Unmined(t.Context(), "rules@1"); len(ids) > 0 {
		t.Errorf("the same model would mine %v again", ids)
	}
	ids, err := lib.Unmined(t.Context(), "other@2")
	check(t, err)
	text, err := lib.Text(t.Context(), ids[0])
	check(t, err)
	// The new model finds only the rejected evidence, with other edges.
	text.Document.Model, text.Document.Relations = "other@2", nil
	text.Document.Components = []argument.Component{{ID: "T1", Type: argument.Evidence, Start: 4, End: 14, Text: "fell by 4%", Score: 0.9}}
	check(t, lib.SaveFindings(t.Context(), []library.Text{text}))
	if doc := record(t, lib, 1); doc.Model != "other@2" || len(doc.Components) != 2 || doc.Components[0].Start != 16 || doc.Relations[0].Type != argument.Attack {
		t.Errorf("after mining again: %+v", doc)
	}
	var own []string
	for labels, err := range lib.Labels(t.Context()) {
		check(t, err)
		own = append(own, fmt.Sprint(labels.Reviewer, len(labels.Document.Components)))
	}
	if !slices.Equal(own, []string{"A0", "B3"}) {
		t.Errorf("each reviewer's components: %v", own)
	}
	if found := search(t, lib, library.Selection{Review: []string{"rejected"}}); len(found) != 1 {
		t.Errorf("rejected rows: %v", found)
	}
}

func TestImportedFindings(t *testing.T) {
	lib := librarytest.New(t)
	with := func(text, model string, score float64) library.Incoming {
		c := argument.Component{ID: "T1", Type: argument.Claim, End: 1, Text: text, Score: score}
		return library.Incoming{Document: argument.Document{Text: text, Model: model, Components: []argument.Component{c}}}
	}
	add(t, lib, library.Added, with("a", "rules@1", 0.9))
	add(t, lib, library.Added, with("b", "other@2", 0.9))
	add(t, lib, library.Added, with("c", "", 0))
	for renew, want := range map[string][]int64{"": {2}, "new@3": {1, 2}} { // a person's labels are never mined
		if ids, err := lib.Unmined(t.Context(), renew); err != nil || !slices.Equal(ids, want) {
			t.Errorf("Unmined(%q) = %v, %v; want %v", renew, ids, err, want)
		}
	}
}

func TestOpening(t *testing.T) {
	dir := t.TempDir()
	path := func(name string) string { return filepath.Join(dir, name) }
	run := func(name, statements string) {
		db, err := sql.Open("sqlite", path(name))
		check(t, err)
		_, err = db.ExecContext(t.Context(), statements)
		check(t, errors.Join(err, db.Close()))
	}
	for _, name := range []string{"newer.db", "older.db", "a #1 50% library.db"} {
		lib, err := library.Create(t.Context(), path(name))
		check(t, err)
		check(t, lib.Close())
	}
	run("newer.db", "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)")
	run("older.db", "DELETE FROM goose_db_version WHERE version_id > 1; DROP TABLE findings; DROP TABLE words; DROP TABLE topics; DROP TABLE columns")
	run("foreign.db", "CREATE TABLE other (x)")
	check(t, os.WriteFile(path("notes.txt"), []byte(strings.Repeat("not a database ", 20)), 0o600))
	for name, want := range map[string]string{
		"newer.db": "update argmine", "foreign.db": "another program's", "notes.txt": "cannot be opened as a library", "absent.db": "no such library",
		"older.db": "", "a #1 50% library.db": "",
	} {
		lib, err := library.Open(t.Context(), path(name))
		if want == "" {
			check(t, err)
			librarytest.Fill(t, lib, argument.Document{Text: "It works."})
			check(t, lib.Close())
		} else if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v, want %q", name, err, want)
		}
	}
}
