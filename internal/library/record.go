package library

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/review"
)

// Record is one paper as the library holds it.
type Record struct {
	ID int64
	// Document has the model's findings with people's corrections applied.
	Document argument.Document
	Rejected []argument.Component
	Steps    []review.Step
	// Withdrawn marks a record that PubMed has deleted. No search or export has it.
	Withdrawn bool

	text int64
}

// record loads a record with the corrections of one reviewer or, for "", of all.
func (t *txn) record(id int64, reviewer string) (r Record, found bool) {
	var citation, body argument.Document
	r.ID = id
	if !t.get("SELECT text, withdrawn, citation, body FROM records JOIN texts ON texts.id = text WHERE records.id = ?", id)(
		&r.text, &r.Withdrawn, fromJSON{&citation}, fromJSON{&body}) {
		return r, false
	}
	r.Steps = slices.DeleteFunc(t.steps(r.text), func(s review.Step) bool { return reviewer != "" && s.Reviewer != reviewer })
	r.Document, r.Rejected = review.Apply(join(citation, body), r.Steps)
	return r, true
}

func (t *txn) mustRecord(id int64, reviewer string) Record {
	r, found := t.record(id, reviewer)
	if !found {
		t.fail(fmt.Errorf("record %d is %w", id, ErrNotFound))
	}
	return r
}

// Record returns a record and the entries that were merged into it. If reviewer is
// not empty, it has only that person's corrections.
func (l *Library) Record(ctx context.Context, id int64, reviewer string) (r Record, entries []Entry, err error) {
	err = l.read(ctx, func(t *txn) { r, entries = t.mustRecord(id, reviewer), t.describeEntries(id) })
	return r, entries, err
}

func (t *txn) steps(text int64) []review.Step {
	return list(t, func(s *review.Step) []any { return []any{&s.ID, &s.Reviewer, &s.Time, fromJSON{&s.Edits}} },
		"SELECT id, reviewer, time, edits FROM steps WHERE text = ? ORDER BY id", text)
}

func (t *txn) addStep(text int64, s review.Step) {
	t.exec("INSERT INTO steps (text, reviewer, time, edits) VALUES (?, ?, ?, ?)", text, s.Reviewer, s.Time, t.toJSON(s.Edits))
	t.touch(text)
}

// Correct records a reviewer's edits as one step. A step with no edit says that the
// reviewer has read the record, as when it rightly has no finding.
func (l *Library) Correct(ctx context.Context, id int64, reviewer string, edits []review.Edit) error {
	const longestName = 80
	reviewer = strings.TrimSpace(reviewer)
	if reviewer == "" || utf8.RuneCountInString(reviewer) > longestName || strings.ContainsFunc(reviewer, unicode.IsControl) {
		return inputErrorf("give the reviewer's name, on one line of at most %d characters", longestName)
	}
	return l.write(ctx, func(t *txn) {
		r := t.mustRecord(id, "")
		if strings.TrimSpace(r.Document.Text) == "" {
			t.fail(inputErrorf("record %d has no abstract to review", id))
		}
		for _, e := range edits {
			if err := e.Check(r.Document.Text); err != nil {
				t.fail(InputError{err})
			}
		}
		t.addStep(r.text, review.Step{Reviewer: reviewer, Time: now(), Edits: append([]review.Edit{}, edits...)})
	})
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// Undo takes back one step of a record's corrections.
func (l *Library) Undo(ctx context.Context, id, step int64) error {
	return l.write(ctx, func(t *txn) {
		text := t.mustRecord(id, "").text
		if _, changed := t.exec("DELETE FROM steps WHERE id = ? AND text = ?", step, text); changed == 0 {
			t.fail(fmt.Errorf("step %d of record %d is %w", step, id, ErrNotFound))
		}
		t.touch(text)
	})
}

// Labels is a record as one reviewer left it: the model's findings with that
// person's corrections alone. Findings that they did not touch keep their score.
type Labels struct {
	Record   int64 // unique in the library, unlike Document.ID
	Reviewer string
	Document argument.Document
}

// Labels yields each reviewer's labels for each record that they reviewed, in order
// of record and then name. A text that two records share is given once. An error is
// the last thing yielded.
func (l *Library) Labels(ctx context.Context) iter.Seq2[Labels, error] {
	return func(yield func(Labels, error) bool) {
		err := l.read(ctx, func(t *txn) {
			for _, labels := range list(t, func(x *Labels) []any { return []any{&x.Record, &x.Reviewer} },
				`SELECT min(records.id), reviewer FROM steps JOIN records USING (text) WHERE NOT withdrawn GROUP BY text, reviewer ORDER BY 1, 2`) {
				labels.Document = t.mustRecord(labels.Record, labels.Reviewer).Document
				if t.err != nil || !yield(labels, nil) {
					return
				}
			}
		})
		if err != nil {
			yield(Labels{}, err)
		}
	}
}
