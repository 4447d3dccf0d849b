package library

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/sdg"
)

// tagger is the part of [sdg.Vocabulary] that storing a record needs.
type tagger interface {
	ID() string
	Tag(argument.Document) argument.Document
}

// loadedVocabulary is the vocabulary that was last read, and its path.
type loadedVocabulary struct {
	sync.Mutex
	path       string
	vocabulary *sdg.Vocabulary
}

func (t *txn) vocabulary() *sdg.Vocabulary {
	path, loaded := t.setting("vocabulary"), &t.vocabularyLoaded
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.vocabulary == nil || loaded.path != path {
		v, err := sdg.Load(path)
		if err != nil {
			t.fail(fmt.Errorf("the library's vocabulary: %w; choose another with argmine add --vocabulary", err))
			return sdg.Default()
		}
		loaded.path, loaded.vocabulary = path, v
	}
	return loaded.vocabulary
}

// Vocabulary returns the SDG vocabulary that the library's records are tagged with.
func (l *Library) Vocabulary(ctx context.Context) (v *sdg.Vocabulary, err error) {
	err = l.read(ctx, func(t *txn) { v = t.vocabulary() })
	return v, err
}

// SetVocabulary chooses a vocabulary by its path, or the built-in one for "".
// [Library.Retag] applies it to the records that are there already.
func (l *Library) SetVocabulary(ctx context.Context, path string) (err error) {
	if _, err := sdg.Load(path); err != nil {
		return err
	}
	if path != "" {
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
	}
	return l.write(ctx, func(t *txn) { t.set("vocabulary", path) })
}

// Retag tags the records that another vocabulary tagged, and returns their number.
// If it is stopped, the next call goes on from there.
func (l *Library) Retag(ctx context.Context) (total int, err error) {
	for {
		var stale []int64
		err := l.write(ctx, func(t *txn) {
			v := t.vocabulary()
			stale = column[int64](t, "SELECT id FROM records WHERE vocabulary < ?1 OR vocabulary > ?1 LIMIT 200", v.ID())
			for _, record := range stale {
				t.compose(record, v)
			}
		})
		if err != nil || len(stale) == 0 {
			return total, err
		}
		total += len(stale)
	}
}
