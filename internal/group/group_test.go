package group

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
)

func TestAssign(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("groups.csv", []byte("id;arm;site\nb;drug;north\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	docs := []argument.Document{
		{ID: "a", Year: 2020, Meta: argument.Meta{{Name: "Topic", Value: "heat"}}},
		{ID: "b", SDG: []argument.SDGTag{{Goal: 3}, {Goal: 7, Terms: []string{"solar"}}}},
	}
	for by, want := range map[By]string{
		{}:                                   "sdg [(none) 7]",
		{Field: "topic"}:                     "topic [heat (none)]",
		{Field: "year"}:                      "year [2020 (none)]",
		{Field: Folder}:                      "folder [dev gold.jsonl]",
		{Table: "groups.csv"}:                "arm [(none) drug]",
		{Table: "groups.csv", Field: "Site"}: "site [(none) north]",
		{Table: "groups.csv", Field: "x"}:    "no column is named",
		{Field: "colour"}:                    `"Topic"`,
	} {
		name, groups, err := by.Assign(docs, []string{"dev/a.ann", "gold.jsonl"})
		if got := fmt.Sprintln(name, groups, err); !strings.Contains(got, want) {
			t.Errorf("%+v: got %s, want %s", by, got, want)
		}
	}
}
