package library

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

// txn is a transaction that keeps its first error. After one, every statement does
// nothing and every query finds nothing, and the transaction is rolled back.
type txn struct {
	*Library
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error

	// stale holds the records to index again before the commit.
	stale map[int64]bool
}

// read runs work on one snapshot of the library.
func (l *Library) read(ctx context.Context, work func(*txn)) error {
	return l.transact(ctx, l.readers, work)
}

// write runs work, and keeps all that it did or nothing.
func (l *Library) write(ctx context.Context, work func(*txn)) error {
	return l.transact(ctx, l.writer, func(t *txn) {
		work(t)
		t.reindex()
	})
}

func (l *Library) transact(ctx context.Context, db *sql.DB, work func(*txn)) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// The connection stays ours until work returns, even if ctx ends: it guards the analyzer.
	tx, err := conn.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return fmt.Errorf("%s: %w", l.path, err)
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	t := &txn{Library: l, ctx: ctx, tx: tx, prepared: map[string]*sql.Stmt{}, stale: map[int64]bool{}}
	if work(t); t.err == nil {
		t.check(tx.Commit())
	}
	return t.err
}

func (t *txn) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// check fails with an error of the database, and reports whether all is well so far.
func (t *txn) check(err error) bool {
	if err != nil {
		t.fail(fmt.Errorf("%s: %w", t.path, err))
	}
	return t.err == nil
}

// prepare looks at the context between statements. Handing it to the driver would
// cost a goroutine for each.
func (t *txn) prepare(query string) *sql.Stmt {
	if t.fail(t.ctx.Err()); t.err != nil {
		return nil
	}
	if t.prepared[query] == nil {
		stmt, err := t.tx.Prepare(query)
		t.check(err)
		t.prepared[query] = stmt
	}
	return t.prepared[query]
}

// exec returns the id of the row that was inserted and the number that were changed.
func (t *txn) exec(query string, args ...any) (id, changed int64) {
	stmt := t.prepare(query)
	if stmt == nil {
		return 0, 0
	}
	result, err := stmt.Exec(args...)
	if !t.check(err) {
		return 0, 0
	}
	id, _ = result.LastInsertId() // the driver never fails to give these
	changed, _ = result.RowsAffected()
	return id, changed
}

// get returns a function that scans the query's first row, and reports whether there is one.
func (t *txn) get(query string, args ...any) func(into ...any) bool {
	return func(into ...any) bool {
		stmt := t.prepare(query)
		if stmt == nil {
			return false
		}
		err := stmt.QueryRow(args...).Scan(into...)
		return !errors.Is(err, sql.ErrNoRows) && t.check(err)
	}
}

// list returns one T for each row of a query. fields says where a row's columns go.
func list[T any](t *txn, fields func(*T) []any, query string, args ...any) []T {
	items := []T{}
	stmt := t.prepare(query)
	if stmt == nil {
		return items
	}
	rows, err := stmt.Query(args...)
	if !t.check(err) {
		return items
	}
	defer rows.Close()
	for rows.Next() {
		var item T
		if !t.check(rows.Scan(fields(&item)...)) {
			break
		}
		items = append(items, item)
	}
	t.check(rows.Err())
	return items
}

// column is list for a query with one column.
func column[T any](t *txn, query string, args ...any) []T {
	return list(t, func(v *T) []any { return []any{v} }, query, args...)
}

// fromJSON is a destination that decodes a column into its value.
type fromJSON struct{ value any }

func (j fromJSON) Scan(src any) error {
	data, ok := src.([]byte)
	if !ok {
		return errors.New("the library is damaged: a record is not JSON")
	}
	if u, ok := j.value.(json.Unmarshaler); ok {
		return u.UnmarshalJSON(data)
	}
	return json.Unmarshal(data, j.value)
}

func (t *txn) toJSON(value any) []byte {
	marshal := func() ([]byte, error) { return json.Marshal(value) }
	if m, ok := value.(json.Marshaler); ok {
		marshal = m.MarshalJSON
	}
	data, err := marshal()
	t.check(err)
	return data
}
