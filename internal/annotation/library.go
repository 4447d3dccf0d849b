package annotation

import (
	"cmp"
	"context"
	"fmt"

	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/review"
)

// LoadLibrary reads each reviewer's copy of each record that they reviewed: the
// model's findings with that person's corrections alone.
func LoadLibrary(ctx context.Context, lib *library.Library, opts Options) (*Set, error) {
	l := newLoader(opts)
	l.Scheme = cmp.Or(l.Scheme, Spans)
	var findings, untouched int
	for labels, err := range lib.Labels(ctx) {
		if err != nil {
			return nil, err
		}
		doc := labels.Document
		for _, c := range doc.Components {
			if findings++; review.VerdictOf(c.Unknown).State == review.Unreviewed {
				untouched++
			}
		}
		if l.Scheme == Sentences {
			doc.Components, doc.Relations = sentenceComponents(&doc), nil
		} else {
			doc.Sentences = nil // the model's, and not given with the text
		}
		l.addCopy(cmp.Or(labels.Reviewer, "(unnamed)"), doc, lib.Path())
	}
	if untouched > 0 {
		l.warn(fmt.Sprintf("%s: %d of the reviewers' %d findings are the model's and were not checked; they count as accepted, which raises agreement", lib.Path(), untouched, findings))
	}
	l.study.Read = []string{lib.Path() + ": each reviewer's copy of a record is the model's findings with that reviewer's corrections."}
	return &l.Set, l.finish()
}
