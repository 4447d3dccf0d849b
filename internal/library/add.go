package library

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/review"
)

// Incoming is one thing that an import brings: a record, or PubMed's deletion of one.
type Incoming struct {
	Document argument.Document
	// Revised is the date, as YYYYMMDD, of a record that comes from PubMed itself.
	// Of two such records with one PMID, the later replaces the earlier.
	Revised string
	// Deleted marks the deletion, on the date Revised, of Document.PMID.
	Deleted bool
	// AnyModel keeps the findings whichever model made them.
	AnyModel bool
}

// Outcome is what became of an [Incoming].
type Outcome string

// The outcomes.
const (
	Added     Outcome = "added"     // as a new record
	Known     Outcome = "known"     // the library held exactly this, or a later revision
	Merged    Outcome = "merged"    // into a record of the same paper
	Revised   Outcome = "revised"   // an earlier version from PubMed was replaced
	Withdrawn Outcome = "withdrawn" // PubMed has deleted the record
	Ignored   Outcome = "ignored"   // the deletion of a record that is not here, or is withdrawn already
)

// Receipt accounts for one [Incoming].
type Receipt struct {
	Outcome Outcome
	Record  int64
	// Warning, if not empty, tells of labels or corrections that could not be used.
	Warning string
}

// Add stores all of a batch or none of it. Adding the same again changes nothing.
//
// A record keeps findings that it brings from the named model, or from a person.
// Any other new text waits to be mined: see [Library.Unmined].
func (l *Library) Add(ctx context.Context, model string, batch []Incoming) ([]Receipt, error) {
	receipts := make([]Receipt, len(batch))
	err := l.write(ctx, func(t *txn) {
		vocabulary := t.vocabulary()
		for i, in := range batch {
			if in.Deleted {
				receipts[i] = t.withdraw(in.Document.PMID, in.Revised, vocabulary)
			} else {
				receipts[i] = t.add(in, model, vocabulary)
			}
		}
	})
	return receipts, err
}

func (t *txn) add(in Incoming, model string, vocabulary tagger) (r Receipt) {
	if in.AnyModel {
		model = in.Document.Model
	}
	citation, body := split(in.Document)
	e := entry{citation: citation, revised: in.Revised}
	e.text, r.Warning = t.storeText(body, model)
	digest := t.digest(citation, body.Text)

	var revised string
	if t.get("SELECT id, record, revised FROM entries WHERE digest = ?", digest)(&e.id, &r.Record, &revised) {
		r.Outcome = Known
		if in.Revised > revised { // PubMed may have gone back to this version, or restored it
			t.exec("UPDATE entries SET revised = ? WHERE id = ?", in.Revised, e.id)
			r.Warning += t.compose(r.Record, vocabulary)
		}
		return r
	}

	keys := keysOf(&citation)
	r.Record, r.Outcome, e.reason = t.match(keys, in.Revised)
	if r.Outcome == Added {
		r.Record = t.newRecord(e.text)
	}
	t.exec(`INSERT INTO entries (record, text, digest, pmid, doi, title_key, revised, reason, citation) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.Record, e.text, digest, orNull(keys.pmid), orNull(keys.doi), orNull(keys.title), e.revised, e.reason, t.toJSON(citation))
	r.Warning += t.compose(r.Record, vocabulary)
	if t.isWithdrawn(keys.pmid) {
		r.Outcome = Withdrawn
	}
	return r
}

func (t *txn) newRecord(text int64) int64 {
	id, _ := t.exec("INSERT INTO records (text, citation) VALUES (?, ?)", text, []byte("{}"))
	return id
}

func orNull(s string) sql.NullString { return sql.NullString{String: s, Valid: s != ""} }

// split parts a record into what entries and records store and what texts does.
func split(doc argument.Document) (citation, body argument.Document) {
	body = argument.Document{
		Text: doc.Text, Sections: doc.Sections, Sentences: doc.Sentences,
		Components: doc.Components, Relations: doc.Relations, Model: doc.Model,
	}
	doc.SDG = nil
	return join(doc, argument.Document{}), body
}

func join(citation, body argument.Document) argument.Document {
	citation.Text, citation.Sections, citation.Sentences = body.Text, body.Sections, body.Sentences
	citation.Components, citation.Relations, citation.Model = body.Components, body.Relations, body.Model
	return citation
}

// digest identifies an entry by what it says, wherever it was read and whether or
// not it has been mined.
func (t *txn) digest(citation argument.Document, text string) []byte {
	citation.Source, citation.Duplicates, citation.Flags = argument.Source{}, nil, slices.DeleteFunc(
		append([]string{}, citation.Flags...), func(flag string) bool { return flag != argument.FlagRetracted })
	sum := sha256.Sum256(append(t.toJSON(citation), text...))
	return sum[:16]
}

// The states of a text.
const (
	textEmpty   = "empty"
	textWaiting = "waiting"
	textMined   = "mined"
	textGiven   = "given"
)

func stateOf(body *argument.Document, model string) string {
	byPerson := slices.ContainsFunc(body.Components, func(c argument.Component) bool { return c.Score == 0 })
	switch {
	case strings.TrimSpace(body.Text) == "":
		return textEmpty
	case byPerson, body.Components != nil && body.Model == "":
		return textGiven
	case body.Components != nil && body.Model == model:
		return textMined
	}
	return textWaiting
}

// storeText returns the id of a text. Findings that come with it replace none, or,
// if they are a person's, a model's.
func (t *txn) storeText(body argument.Document, model string) (id int64, warning string) {
	state := stateOf(&body, model)
	if state == textWaiting || state == textEmpty {
		body.Components, body.Relations, body.Model = nil, nil, ""
	}
	hash := sha256.Sum256([]byte(body.Text))
	var held, heldModel string
	switch {
	case !t.get("SELECT id, state, model FROM texts WHERE hash = ?", hash[:])(&id, &held, &heldModel):
		id, _ = t.exec("INSERT INTO texts (hash, state, model, size, body) VALUES (?, ?, ?, ?, ?)",
			hash[:], state, body.Model, len(strings.TrimSpace(body.Text)), t.toJSON(body))
	case state == textGiven && t.holds(id, body): // the library's own export has come back
	case state == textGiven && held == textGiven:
		warning = "its labels were not taken, as the library holds a person's other labels for this text"
	case state == textGiven, state == textMined && heldModel != model:
		t.setFindings(id, state, body)
	}
	return id, warning
}

// holds reports whether a text has exactly these findings, before or after its corrections.
func (t *txn) holds(text int64, body argument.Document) bool {
	held, data := t.body(text), t.toJSON(body)
	corrected, _ := review.Apply(held, t.steps(text))
	return bytes.Equal(data, t.toJSON(held)) || bytes.Equal(data, t.toJSON(corrected))
}

func (t *txn) setFindings(text int64, state string, body argument.Document) {
	_, changed := t.exec("UPDATE texts SET state = ?, model = ?, body = ? WHERE id = ? AND state != 'given'", state, body.Model, t.toJSON(body), text)
	if changed > 0 {
		t.touch(text)
	}
}

// touch marks the records that have a text for indexing.
func (t *txn) touch(text int64) {
	for _, record := range column[int64](t, "SELECT id FROM records WHERE text = ?", text) {
		t.stale[record] = true
	}
}

func (t *txn) withdraw(pmid, date string, vocabulary tagger) Receipt {
	r, before := Receipt{Outcome: Ignored}, t.isWithdrawn(pmid)
	t.exec("INSERT INTO withdrawals VALUES (?, ?) ON CONFLICT DO UPDATE SET date = max(date, excluded.date)", pmid, date)
	if before || !t.isWithdrawn(pmid) {
		return r
	}
	for _, record := range column[int64](t, "SELECT DISTINCT record FROM entries WHERE pmid = ?", pmid) {
		t.compose(record, vocabulary)
		r = Receipt{Outcome: Withdrawn, Record: record}
	}
	return r
}

func (t *txn) isWithdrawn(pmid string) bool {
	return pmid != "" && t.get(`SELECT 1 FROM withdrawals w WHERE pmid = ?
		AND NOT EXISTS (SELECT 1 FROM entries WHERE pmid = w.pmid AND revised > w.date)`, pmid)(new(int))
}

// Remove takes a record and its entries out of the library. Its findings and
// corrections are kept, and return if it is added again.
func (l *Library) Remove(ctx context.Context, record int64) error {
	return l.write(ctx, func(t *txn) {
		if !t.deleteRecord(record) {
			t.fail(fmt.Errorf("record %d is %w", record, ErrNotFound))
		}
		t.exec("DELETE FROM entries WHERE record = ?", record)
	})
}

func (t *txn) deleteRecord(record int64) bool {
	_, changed := t.exec("DELETE FROM records WHERE id = ?", record)
	t.stale[record] = true
	return changed > 0
}
