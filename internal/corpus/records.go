package corpus

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/argmine/argmine/argument"
)

// parseLabelled reads argmine's own JSON Lines. A record with no id is named by
// its file and place.
func parseLabelled(path string, data []byte, warn func(string)) ([]argument.Document, error) {
	var first error
	docs := parseLines(path, data, warn, func(err error) { first = cmp.Or(first, err) })
	if first != nil {
		return nil, fmt.Errorf("%s: %w", path, first)
	}
	return docs, nil
}

// parseLines reports each bad line to fail, and returns the labelled records of the rest.
func parseLines(path string, data []byte, warn func(string), fail func(error)) []argument.Document {
	var docs []argument.Document
	total := 0
	for doc, err := range argument.ReadLines(bytes.NewReader(data)) {
		if err != nil {
			fail(err)
			continue
		}
		if total++; doc.ID == "" {
			doc.ID = fmt.Sprintf("%s#%d", filepath.Base(path), total)
		}
		if doc.Text != "" && (doc.Components != nil || HasRoles(&doc)) {
			docs = append(docs, doc)
		}
	}
	if 0 < len(docs) && len(docs) < total {
		warn(fmt.Sprintf("%s: left out %d of %d records, which have no text or no labels", path, total-len(docs), total))
	}
	return docs
}

// HasRoles reports whether any sentence of doc is labelled with a role.
func HasRoles(doc *argument.Document) bool {
	return slices.ContainsFunc(doc.Sentences, func(s argument.Sentence) bool { return s.Role != "" })
}
