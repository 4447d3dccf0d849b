package library

import (
	"context"

	"github.com/argmine/argmine/argument"
)

// Text is a text to mine, or one that has been. Its document has no citation.
type Text struct {
	ID       int64
	Document argument.Document
}

// unmined selects the texts in use that wait or, if ?1 names a model, that another mined.
const unmined = ` FROM texts INDEXED BY texts_by_state WHERE state IN ('waiting', iif(?1 = '', '', 'mined')) AND (state = 'waiting' OR model != ?1)
	AND EXISTS (SELECT 1 FROM records WHERE text = texts.id AND NOT withdrawn) ORDER BY id`

// Unmined lists the texts that wait to be mined. If renew names a model, it also
// lists those that another model mined. Imported labels are never listed.
func (l *Library) Unmined(ctx context.Context, renew string) (ids []int64, err error) {
	err = l.read(ctx, func(t *txn) { ids = column[int64](t, "SELECT id"+unmined, renew) })
	return ids, err
}

// Text returns one of the texts that [Library.Unmined] lists.
func (l *Library) Text(ctx context.Context, id int64) (Text, error) {
	text := Text{ID: id}
	err := l.read(ctx, func(t *txn) { text.Document = t.body(id) })
	return text, err
}

func (t *txn) body(text int64) (body argument.Document) {
	t.get("SELECT body FROM texts WHERE id = ?", text)(fromJSON{&body})
	return body
}

// SaveFindings stores what a model found. People's corrections stay above it.
func (l *Library) SaveFindings(ctx context.Context, mined []Text) error {
	return l.write(ctx, func(t *txn) {
		for _, text := range mined {
			_, body := split(text.Document)
			t.setFindings(text.ID, textMined, body)
		}
	})
}
