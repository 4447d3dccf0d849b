// Package sciark writes the roles of sentences in the JSON of the SciARK corpus.
package sciark

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
)

// Writer writes one object that maps each record's ID to its sentences and their labels.
type Writer struct {
	w       io.Writer
	warn    func(string)
	ids     map[string]bool
	skipped int
}

// NewWriter returns a writer to w. It tells warn of records that have no roles to write.
func NewWriter(w io.Writer, warn func(string)) *Writer {
	return &Writer{w: w, warn: warn, ids: map[string]bool{}}
}

// Write writes one record. A repeated ID gets a suffix.
func (w *Writer) Write(doc argument.Document) error {
	if !slices.ContainsFunc(doc.Sentences, func(s argument.Sentence) bool { return s.Role != "" }) {
		w.skipped++
		return nil
	}
	var abstract struct {
		Sentences []string `json:"sentences"`
		Labels    []string `json:"labels"`
	}
	text := []rune(doc.Text)
	for _, s := range doc.Sentences {
		if s.Role == "" {
			s.Role = argument.RoleNone
		}
		abstract.Sentences = append(abstract.Sentences, string(text[s.Start:s.End]))
		abstract.Labels = append(abstract.Labels, strings.ToUpper(string(s.Role)))
	}
	id, before := doc.ID, ","
	for n := 2; w.ids[id]; n++ {
		id = fmt.Sprintf("%s#%d", doc.ID, n)
	}
	if w.ids[id] = true; len(w.ids) == 1 {
		before = "{"
	}
	object, err := json.Marshal(map[string]any{id: abstract})
	if err == nil {
		_, err = fmt.Fprintf(w.w, "%s\n%s", before, object[1:len(object)-1])
	}
	return err
}

// Close ends the object.
func (w *Writer) Close() error {
	if w.skipped > 0 {
		w.warn("SciARK JSON has no place for the " + outline.Plural(w.skipped, "record") + " with no labelled sentence")
	}
	end := "\n}\n"
	if len(w.ids) == 0 {
		end = "{}\n"
	}
	_, err := io.WriteString(w.w, end)
	return err
}
