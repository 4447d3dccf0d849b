package curate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format"
)

// Gather reads the abstracts to annotate, without any earlier labels. It leaves
// out, with a warning, each record that has no abstract or repeats another.
// Unreadable input is an error, so that a project never lacks records unnoticed.
func Gather(ctx context.Context, reader *format.Reader, warn func(string)) ([]argument.Document, error) {
	var docs []argument.Document
	var faults []error
	for doc, err := range reader.All(ctx) {
		switch {
		case err != nil:
			faults = append(faults, err)
		case strings.TrimSpace(doc.Text) == "":
			warn(fmt.Sprintf("%s:%d: %s is left out, because it has no abstract", doc.Source.File, doc.Source.Line, doc.ID))
		default:
			doc.Components, doc.Relations, doc.Model = nil, nil, ""
			for i, s := range doc.Sentences {
				doc.Sentences[i] = argument.Sentence{Start: s.Start, End: s.End}
			}
			docs = append(docs, doc)
		}
	}
	if err := errors.Join(append(faults, ctx.Err())...); err != nil {
		return nil, err
	}
	var kept []argument.Document
	for i, first := range originals(docs) {
		if doc := &docs[i]; first == i {
			kept = append(kept, *doc)
		} else {
			warn(fmt.Sprintf("%s:%d: %s is left out, because its abstract repeats that of %s", doc.Source.File, doc.Source.Line, doc.ID, docs[first].ID))
		}
	}
	if kept == nil {
		return nil, errors.New("the input holds no abstracts")
	}
	return kept, nil
}
