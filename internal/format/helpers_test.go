package format

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
)

// result is all that a reading gave.
type result struct {
	docs             []argument.Document
	faults, warnings []string
}

type fataler interface{ Fatal(...any) }

func readPaths(t fataler, opts ReadOptions, paths ...string) (res result) {
	opts.Warn = func(message string) { res.warnings = append(res.warnings, message) }
	r, err := NewReader(paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	for doc, err := range r.All(context.Background()) {
		if err != nil {
			res.faults = append(res.faults, err.Error())
			continue
		}
		if err := doc.Validate(); err != nil {
			t.Fatal(err)
		}
		res.docs = append(res.docs, doc)
	}
	return res
}

// readString reads from standard input, so that no name can hint at the format.
func readString(t fataler, content string) result {
	return readPaths(t, ReadOptions{Stdin: strings.NewReader(content)}, Stdin)
}

// texts returns the records' texts with "|" between them.
func (r result) texts() string {
	texts := make([]string, len(r.docs))
	for i, doc := range r.docs {
		texts[i] = doc.Text
	}
	return strings.Join(texts, "|")
}

// json returns the records without their sources.
func (r result) json() string {
	var b strings.Builder
	for _, doc := range r.docs {
		doc.Source = argument.Source{}
		_ = argument.NewLineWriter(&b).Write(doc) // a Builder cannot fail
	}
	return b.String()
}

// says checks that messages has one with want in it or, if want is empty, none at all.
func says(t *testing.T, kind string, messages []string, want string) {
	t.Helper()
	if all := strings.Join(messages, "\n"); !strings.Contains(all, want) || want == "" && all != "" {
		t.Errorf("%s: got %q, want %q", kind, messages, want)
	}
}

// hasFields checks that a record has the members of a JSON object.
func hasFields(t *testing.T, doc argument.Document, members string) {
	t.Helper()
	var got, want map[string]any
	data, _ := json.Marshal(doc)
	if err := json.Unmarshal([]byte("{"+members+"}"), &want); err != nil || json.Unmarshal(data, &got) != nil {
		t.Fatal(members, err)
	}
	for name := range want {
		g, _ := json.Marshal(got[name])
		if w, _ := json.Marshal(want[name]); !bytes.Equal(g, w) {
			t.Errorf("%s: got %s, want %s", name, g, w)
		}
	}
}

func gzipped(content string) string {
	var b strings.Builder
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return b.String()
}

// zipped packs pairs of name and content.
func zipped(members ...string) string {
	var b strings.Builder
	w := zip.NewWriter(&b)
	for i := 0; i < len(members); i += 2 {
		member, _ := w.Create(members[i])
		_, _ = member.Write([]byte(members[i+1]))
	}
	_ = w.Close()
	return b.String()
}
