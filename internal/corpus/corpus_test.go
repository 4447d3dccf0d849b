package corpus

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
)

// folder writes files, given as name then content, and returns where.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func file(t testing.TB, content string) string {
	t.Helper()
	return filepath.Join(folder(t, "data.json", content), "data.json")
}

const (
	sciarkSample = `{"z": {"SDG": "3", "sentences": ["Café", "", "It rose.", "It works."], "labels": [null, "NONE", "Evidence", "CLAIM"]},
		"a": {"sentences": ["No."], "labels": ["NONE"]}}`
	recordSample = `{"text": "It rose. It works.", "components": [{"id": "T1", "type": "claim", "start": 9, "end": 18}]}`
	csSample     = `{"abstract_id": 0, "sentences": ["We sort.", "It is fast."], "labels": ["method", "result"]}`
)

func TestLoadSciARK(t *testing.T) {
	docs, err := Load(file(t, "\ufeff"+sciarkSample), nil)
	if err != nil {
		t.Fatal(err)
	}
	want := argument.Document{ID: "z", Meta: argument.Meta{{Name: "sdg", Value: "3"}}, Text: "Café  It rose. It works.", Sentences: []argument.Sentence{
		{Start: 0, End: 4, Role: "none"}, {Start: 5, End: 5, Role: "none"}, {Start: 6, End: 14, Role: "evidence"}, {Start: 15, End: 24, Role: "claim"},
	}}
	if len(docs) != 2 || !reflect.DeepEqual(docs[0], want) {
		t.Errorf("got %+v", docs)
	}
}

func TestLoadBrat(t *testing.T) {
	dir := folder(t, "b.txt", "It works.", "b.ann", "T1\tClaim 0 9\tIt works.\n", "a/c.txt", "Nothing.", "a/c.ann", "",
		"notes.txt", "x", "lost.ann", "", ".hidden/d.txt", "x", ".hidden/d.ann", "")
	var warnings []string
	docs, err := Load(dir, func(w string) { warnings = append(warnings, w) })
	if err != nil {
		t.Fatal(err)
	}
	if len(docs) != 2 || docs[0].ID != "c" || docs[0].Components == nil || len(docs[1].Components) != 1 {
		t.Errorf("got %+v", docs)
	}
	if len(warnings) != 2 || !strings.Contains(warnings[0], "lost.ann") || !strings.Contains(warnings[1], "notes.txt") {
		t.Errorf("warnings %q", warnings)
	}
	if one, err := Load(filepath.Join(dir, "b.ann"), nil); err != nil || !reflect.DeepEqual(one, docs[1:]) {
		t.Errorf("one file: %+v, %v", one, err)
	}
}

func TestLoadJSONLines(t *testing.T) {
	var warning string
	docs, err := Load(file(t, recordSample+"\n\n"+`{"text": "No labels."}`), func(w string) { warning = w })
	if err != nil {
		t.Fatal(err)
	}
	if len(docs) != 1 || len(docs[0].Components) != 1 || docs[0].Relations != nil || !strings.Contains(warning, "1 of 2") {
		t.Errorf("got %+v and the warning %q", docs, warning)
	}
}

func TestLoadDiscourse(t *testing.T) {
	path := file(t, "\n"+csSample+"\n"+csSample)
	got, err := LoadDiscourse(path)
	if err != nil {
		t.Fatal(err)
	}
	if len(got) != 2 || got[1].Doc.ID != "data.json:3" || got[1].Doc.Slice(9, 20) != "It is fast." || got[1].Labels[0] != "method" {
		t.Errorf("got %+v", got)
	}
	if !IsDiscourse(path) || IsDiscourse(file(t, sciarkSample)) || IsDiscourse(file(t, recordSample)) || IsDiscourse(t.TempDir()) {
		t.Error("IsDiscourse must know CSAbstruct and nothing else")
	}
	if _, err := LoadDiscourse(file(t, strings.Replace(csSample, "method", "joke", 1))); err == nil || !strings.Contains(err.Error(), `:1: sentence 0 has the label "joke"`) {
		t.Errorf("got %v", err)
	}
}

func TestErrorsNameFileAndCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                         "not labelled data",
		"\xff\xfe{":                "not UTF-8",
		`{"text": "No labels."}`:   "no labelled text",
		csSample:                   "CSAbstruct",
		recordSample + "\n{":       "line 2",
		sciarkSample[:60]:          `abstract "z"`,
		sciarkSample + "{}":        "more follows",
		`{"a": {"labels": ["x"]}}`: "0 sentences and 1 labels",
		strings.Replace(sciarkSample, "CLAIM", "Moot", 1):                                                                `sentence 3 has the label "Moot"`,
		strings.Replace(recordSample, "18", "99", 1):                                                                     "T1",
		strings.Replace(recordSample, `"claim"`, `"moot"`, 1):                                                            "moot",
		strings.Replace(recordSample, "]}", `], "relations": [{"source": "T1", "target": "T9", "type": "support"}]}`, 1): "T9",
	} {
		if _, err := Load(file(t, content), nil); err == nil || !strings.Contains(err.Error(), "data.json") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", content, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{sciarkSample, recordSample, csSample} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		docs, _ := Load(file(t, content), nil)
		for _, doc := range docs {
			if err := doc.Validate(); err != nil {
				t.Errorf("loaded labels that do not fit: %v", err)
			}
		}
	})
}
