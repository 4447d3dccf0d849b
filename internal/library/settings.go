package library

import (
	"context"
	"fmt"

	"github.com/argmine/argmine/internal/question"
)

func (t *txn) setting(name string) (value string) {
	t.get("SELECT value FROM settings WHERE name = ?", name)(&value)
	return value
}

func (t *txn) set(name, value string) { t.exec("REPLACE INTO settings VALUES (?, ?)", name, value) }

// Synonyms returns the user's synonyms, in the form of [question.ParseSynonyms].
func (l *Library) Synonyms(ctx context.Context) (text string, err error) {
	err = l.read(ctx, func(t *txn) { text = t.setting("synonyms") })
	return text, err
}

// SetSynonyms replaces the synonyms that every search uses.
func (l *Library) SetSynonyms(ctx context.Context, text string) error {
	if _, err := question.ParseSynonyms(text); err != nil {
		return InputError{err}
	}
	return l.write(ctx, func(t *txn) { t.set("synonyms", text) })
}

// SavedSearch is a search of a literature service that can be run again.
type SavedSearch struct {
	ID      int64  `json:"id"`
	Service string `json:"service"`
	Query   string `json:"query"`
	Label   string `json:"label" doc:"The query, or the SDG target that it stands for."`
	Limit   int    `json:"limit" doc:"The most records that a run fetches, or 0 for all."`
	Ran     string `json:"ran" doc:"When its last complete run started, in RFC 3339. Empty if none was complete."`
}

// SaveSearch adds a search, or updates the one with its service and query. An empty
// Ran keeps the earlier one.
func (l *Library) SaveSearch(ctx context.Context, s SavedSearch) error {
	return l.write(ctx, func(t *txn) {
		if _, changed := t.exec("UPDATE searches SET label = ?, most = ?, ran = max(ran, ?) WHERE service = ? AND query = ?",
			s.Label, s.Limit, s.Ran, s.Service, s.Query); changed == 0 {
			t.exec("INSERT INTO searches (service, query, label, most, ran) VALUES (?, ?, ?, ?, ?)", s.Service, s.Query, s.Label, s.Limit, s.Ran)
		}
	})
}

// SavedSearches lists the saved searches, oldest first.
func (l *Library) SavedSearches(ctx context.Context) (searches []SavedSearch, err error) {
	err = l.read(ctx, func(t *txn) {
		searches = list(t, func(s *SavedSearch) []any { return []any{&s.ID, &s.Service, &s.Query, &s.Label, &s.Limit, &s.Ran} },
			"SELECT id, service, query, label, most, ran FROM searches ORDER BY id")
	})
	return searches, err
}

// ForgetSearch removes a saved search. The records that it found stay.
func (l *Library) ForgetSearch(ctx context.Context, id int64) error {
	return l.write(ctx, func(t *txn) {
		if _, changed := t.exec("DELETE FROM searches WHERE id = ?", id); changed == 0 {
			t.fail(fmt.Errorf("saved search %d is %w", id, ErrNotFound))
		}
	})
}
