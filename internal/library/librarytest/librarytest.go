// Package librarytest gives tests an empty library, and a miner that needs no model.
package librarytest

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// New returns an empty library that is closed when the test ends.
func New(tb testing.TB) *library.Library {
	tb.Helper()
	lib, err := library.Create(tb.Context(), filepath.Join(tb.TempDir(), "test.db"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := lib.Close(); err != nil {
			tb.Error(err)
		}
	})
	return lib
}

// Miner mines by rule. The last of several sentences is the main claim, and one with
// "suggest" is another claim. Any other with a digit is evidence for the main claim,
// or against it if it starts with "However".
type Miner struct {
	Name string // "rules@1" if empty
	// Before, unless nil, is called before each record, and can delay or fail it.
	Before func(context.Context) error
	Calls  atomic.Int64
}

// Model returns the miner's name.
func (m *Miner) Model() string { return cmp.Or(m.Name, "rules@1") }

// Mine returns doc with its findings.
func (m *Miner) Mine(ctx context.Context, doc argument.Document) (argument.Document, error) {
	if m.Calls.Add(1); m.Before != nil {
		if err := m.Before(ctx); err != nil {
			return doc, err
		}
	}
	layout, index := segment.Split(&doc), textpos.New(doc.Text)
	doc.Model, doc.Sections = m.Model(), layout.Sections
	doc.Sentences, doc.Components, doc.Relations = []argument.Sentence{}, []argument.Component{}, []argument.Relation{}
	last := len(layout.Sentences) - 1
	for i, s := range layout.Sentences {
		c := argument.Component{
			ID: "T" + strconv.Itoa(i+1), Start: index.Point(s.Body.Start), End: index.Point(s.Body.End),
			Text: doc.Text[s.Body.Start:s.Body.End], Origin: argument.OriginSpan,
		}
		role := argument.RoleNone
		switch {
		case last == 0, s.Body.Empty():
		case i == last:
			c.Type, c.Main, c.Score, role = argument.Claim, true, 0.9, argument.RoleClaim
		case strings.Contains(c.Text, "suggest"):
			c.Type, c.Score = argument.Claim, 0.6
		case strings.ContainsAny(c.Text, "0123456789") && !layout.Sentences[last].Body.Empty():
			c.Type, c.Score, role = argument.Evidence, 0.8, argument.RoleEvidence
			link := argument.Relation{Source: c.ID, Target: "T" + strconv.Itoa(last+1), Type: argument.Support, Origin: argument.OriginSpan, Score: 0.7}
			if strings.HasPrefix(c.Text, "However") {
				link.Type = argument.Attack
			}
			doc.Relations = append(doc.Relations, link)
		}
		doc.Sentences = append(doc.Sentences, argument.Sentence{Start: index.Point(s.Start), End: index.Point(s.End), Role: role, Score: 0.9})
		if c.Type != "" {
			doc.Components = append(doc.Components, c)
		}
	}
	return doc, ctx.Err()
}

// Fill mines records with a [Miner] and adds them. They are numbered from 1 in a new library.
func Fill(tb testing.TB, lib *library.Library, docs ...argument.Document) {
	tb.Helper()
	miner, batch := new(Miner), make([]library.Incoming, len(docs))
	var err error
	for i, doc := range docs {
		if batch[i].Document, err = miner.Mine(tb.Context(), doc); err != nil {
			tb.Fatal(err)
		}
	}
	if _, err := lib.Add(tb.Context(), miner.Model(), batch); err != nil {
		tb.Fatal(err)
	}
}
