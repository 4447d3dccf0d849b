package sdg

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
)

const (
	ownTOML = "\ufeff" + `version = 1
[target."15.ferns"]
title = "Ferns"
query = '''
# A bracket carries a line on.
(ferns,
  bracken) AND rooms # indoors
moss
'''
[target."7.2"]
query = "windmills"
`
	ownXML = `<?xml version="1.0" encoding="utf-8"?>
<aqd:query xmlns:dc="urn:dc" xmlns:aqd="urn:aqd">
 <dc:identifier type="sdg">07</dc:identifier>
 <aqd:query-definitions syntax="SCOPUS"><aqd:query-definition>
  <aqd:subquery-identifier>2</aqd:subquery-identifier>
  <aqd:query-lines><aqd:query-line field="TITLE-ABS-KEY">("tide" OR "water")
    W/3 ("mill*")</aqd:query-line></aqd:query-lines>
 </aqd:query-definition></aqd:query-definitions>
</aqd:query>`
)

// folder writes files, given as name and content in turn.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestLoadAFolderOfBothFormats(t *testing.T) {
	v, err := Load(folder(t, "a.toml", ownTOML, "b.xml", ownXML, "notes.md", "no vocabulary"))
	if err != nil {
		t.Fatal(err)
	}
	got := v.Tag(argument.Document{Text: "Bracken fills rooms of the windmill and tide mills, despite malaria."}).SDG
	want := []argument.SDGTag{
		{Goal: 7, Target: "7.2", Terms: []string{"windmill", "tide mills"}},
		{Goal: 15, Target: "15.ferns", Terms: []string{"Bracken", "rooms"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if target, _ := v.Target("7.2"); target.Title != "Renewable energy" || v.ID() == Default().ID() {
		t.Errorf("title %q, ID %s", target.Title, v.ID())
	}
}

func TestExtend(t *testing.T) {
	v, err := Load(folder(t, "a.toml", strings.Replace(ownTOML, "\n", "\nextend = true\n", 1)))
	if err != nil {
		t.Fatal(err)
	}
	tags := v.Tag(argument.Document{Text: "Malaria and renewable energy"}).SDG
	if len(v.Targets()) != 170 || len(tags) != 1 || tags[0].Target != "3.3" {
		t.Errorf("%d targets, tags %v", len(v.Targets()), tags)
	}
}

func TestBadVocabularies(t *testing.T) {
	for content, want := range map[string]string{
		"":                                         "version = 1",
		"version = 1":                              "holds no targets",
		"version = 2\nnew = 1":                     "update argmine",
		"version = 1\n\nferns, moss":               "line 3: not a vocabulary",
		"version = 1\n[target.3.1]":                `line 2: unknown key "target.3.1"`,
		"version = 1\n[target.'18.1']":             `"18.1" is not a target`,
		"version = 1\n[target.'3.1']":              "target 3.1 has no query",
		ownTOML[:len(ownTOML)-2] + `,"`:            `target 7.2, in "windmills,": a term is missing`,
		"<html></html>":                            "not a vocabulary in Aurora's XML",
		ownXML[:300]:                               "line 6",
		strings.Replace(ownXML, "-ABS-KEY", "", 1): `field "TITLE" is not supported`,
	} {
		name := filepath.Join(folder(t, "mine", content), "mine")
		if _, err := Load(name); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) {
			t.Errorf("%.40q: got %v, want the file and %q", content, err, want)
		}
	}
}

func TestSelect(t *testing.T) {
	for choice, want := range map[string]string{
		"8.10": "8.10 ", "SDG 3.B": "3.b ", "07": "7.1 7.2 7.3 7.a 7.b ", "7.9": "goal 7 has 7.1, 7.2", "18": "no goal or target", "": "no goal or target",
	} {
		got := ""
		targets, err := Default().Select(choice)
		for _, target := range targets {
			got += target.ID + " "
		}
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("Select(%q) = %q, %v; want %q", choice, got, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(ownTOML))
	f.Add([]byte(ownXML))
	f.Fuzz(func(t *testing.T, data []byte) {
		targets, _, _ := decode(data)
		for _, target := range targets {
			if GoalTitle(target.Goal) == "" || target.Query(PubMed) == "" {
				t.Errorf("unusable target %+v", target)
			}
		}
	})
}
