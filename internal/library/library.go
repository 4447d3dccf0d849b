// Package library keeps records, their findings and people's corrections in one
// SQLite file, and searches them.
//
// Each imported record is an entry, and entries for one paper share a record.
// Findings and corrections belong to a text, so a text is mined once, and mining
// it again leaves the corrections in place. Every change is one transaction that
// also updates the search index. Readers never wait for a writer.
package library

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver

	"github.com/argmine/argmine/internal/question"
)

//go:embed migrations/*.sql
var migrations embed.FS

// applicationID marks a SQLite file as a library. The first migration sets it.
const applicationID = 0x4172674d

// ErrNotFound is the error for a record, entry, step or search that is not there.
var ErrNotFound = errors.New("not in the library")

// InputError is a request that cannot be met as it stands. Its text is fit to show.
type InputError struct{ error }

func inputErrorf(format string, args ...any) error { return InputError{fmt.Errorf(format, args...)} }

// Library is an open library. It is safe for concurrent use, and other processes
// may use the file at the same time.
type Library struct {
	path             string
	writer, readers  *sql.DB
	analyzer         question.Analyzer // used only while holding the writer's one connection
	vocabularyLoaded loadedVocabulary
}

// Open opens a library that exists, and brings its tables up to date.
func Open(ctx context.Context, path string) (*Library, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: there is no such library: make one with argmine add, or name another with --library", path)
	}
	return Create(ctx, path)
}

// Create is [Open], but makes the library if there is none.
func Create(ctx context.Context, path string) (*Library, error) {
	l := &Library{path: path}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(filepath.Dir(absolute)); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s: its folder does not exist", path)
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	source := name.String() + "?_pragma=busy_timeout(60000)"
	// sql.Open fails only for an unknown driver.
	l.writer, _ = sql.Open("sqlite", source+"&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=cache_size(-32768)")
	l.readers, _ = sql.Open("sqlite", source+"&_pragma=query_only(1)&_pragma=cache_size(-16384)")
	l.writer.SetMaxOpenConns(1)
	l.readers.SetMaxOpenConns(maxReaders)
	l.readers.SetMaxIdleConns(maxReaders)
	if err := l.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), l.Close())
	}
	return l, nil
}

const maxReaders = 4

func (l *Library) migrate(ctx context.Context) error {
	var id, foreign int
	err := l.writer.QueryRowContext(ctx, `SELECT application_id, (SELECT count(*) FROM sqlite_schema
		WHERE name NOT IN ('goose_db_version', 'sqlite_sequence')) FROM pragma_application_id`).Scan(&id, &foreign)
	if err != nil {
		return fmt.Errorf("cannot be opened as a library: %w", err)
	}
	if id != applicationID && foreign > 0 {
		return errors.New("this is another program's database, not a library: name another file with --library")
	}
	if _, err := l.writer.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	folder, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, l.writer, folder, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, newest, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case current > newest:
		return fmt.Errorf("the library has version %d, and this argmine reads up to %d: update argmine", current, newest)
	case current < newest:
		if _, err = provider.Up(ctx); err != nil {
			_, err = provider.Up(ctx) // another process may have been making the same tables
		}
	}
	return err
}

// Path returns the name by which the library was opened.
func (l *Library) Path() string { return l.path }

// Ping reports whether the library can be read.
func (l *Library) Ping(ctx context.Context) error {
	return l.read(ctx, func(t *txn) { t.get("SELECT count(*) FROM settings")(new(int)) })
}

// Close closes the library, which is then one file again.
func (l *Library) Close() error { return errors.Join(l.readers.Close(), l.writer.Close()) }
