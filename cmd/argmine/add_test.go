package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/argmine/argmine/internal/literature/literaturetest"
)

func TestAddFromServices(t *testing.T) {
	server := literaturetest.New(t, literaturetest.Papers(3)...)
	server.Add(literaturetest.Paper{PMID: "77", Title: "Maternal mortality in villages", Abstract: "Maternal deaths fell.", Date: time.Now().UTC()})
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	t.Setenv("ARGMINE_LIBRARY", filepath.Join(t.TempDir(), "test.db"))
	for _, step := range []struct {
		args, want string
		fails      bool
	}{
		{"add --ids 90000001,5", "1 new, 1 unreadable", true},
		{"add --pubmed ferns", "2 new, 1 already in the library", false},
		{"add --openalex ferns", "Read 3 records: 0 new", false},
		{"add --sdg 3.1 --service europepmc", "Read 1 record: 1 new", false},
		{"library searches", "3. Europe PMC: SDG 3.1", false},
		{"add --saved 3", "0 new", false},
		{"add --saved 9", "names no saved search", true},
		{"add --sdg 18.1", "18", true},
	} {
		var out strings.Builder
		root := newRootCommand()
		root.SetArgs(strings.Fields(step.args))
		root.SetOut(&out)
		root.SetErr(&out)
		err := root.ExecuteContext(t.Context())
		if err != nil {
			out.WriteString(err.Error())
		}
		if (err != nil) != step.fails || !strings.Contains(out.String(), step.want) {
			t.Errorf("%s: %v, want %q in:\n%s", step.args, err, step.want, &out)
		}
	}
}
