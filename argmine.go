// Package argmine finds the claims in scientific and clinical abstracts, the
// evidence for them, and which evidence supports or attacks which claim.
//
// [Load] a model, such as the one in
// [github.com/argmine/argmine/models/small], and call [Miner.Mine] on each
// document. The records are those of [github.com/argmine/argmine/argument].
package argmine

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/baseline"
)

// Miner mines documents with one model. It is safe for concurrent use.
type Miner struct {
	model    baseline.Predictor
	minScore float64
}

// Option changes how a [Miner] works.
type Option func(*Miner)

// WithMinScore leaves out the components and relations whose score is below p,
// from 0 to 1, and the relations of the components left out.
func WithMinScore(p float64) Option { return func(m *Miner) { m.minScore = p } }

// Load reads the model in a folder: small.FS() for the bundled one, or
// os.DirFS(dir) for one made by "argmine train".
func Load(fsys fs.FS, opts ...Option) (*Miner, error) {
	m := new(Miner)
	for _, opt := range opts {
		opt(m)
	}
	if !(m.minScore >= 0 && m.minScore <= 1) {
		return nil, fmt.Errorf("the minimum score is %g, and must be from 0 to 1", m.minScore)
	}
	var err error
	if m.model, err = baseline.Open(fsys); err != nil {
		return nil, err
	}
	return m, nil
}

// Model returns the model's name and a hash of its content, as in "small@3f9c2a1".
func (m *Miner) Model() string { return m.model.ID() }

// Mine returns doc with its sections, sentences, components and relations, in
// place of any earlier findings. It needs only doc.Text, of any length, and uses
// doc.Sentences and doc.Sections if they are given. It does not change doc.
//
// A call runs on one core, so mine several documents at once to use more. Its
// result depends on doc alone. It fails if ctx ends, if the text is not UTF-8,
// or if the given sentences or sections do not fit the text.
func (m *Miner) Mine(ctx context.Context, doc argument.Document) (argument.Document, error) {
	if !utf8.ValidString(doc.Text) {
		return doc, fmt.Errorf("the text of document %q is not valid UTF-8", doc.ID)
	}
	layout := argument.Document{Text: doc.Text, Sections: doc.Sections, Sentences: doc.Sentences}
	if err := layout.Validate(); err != nil {
		return doc, fmt.Errorf("document %q: %w", doc.ID, err)
	}
	mined, err := m.model.Mine(ctx, doc)
	if err != nil {
		return doc, err
	}
	dropped := map[string]bool{}
	mined.Components = slices.DeleteFunc(mined.Components, func(c argument.Component) bool {
		dropped[c.ID] = c.Score < m.minScore
		return dropped[c.ID]
	})
	mined.Relations = slices.DeleteFunc(mined.Relations, func(r argument.Relation) bool {
		return r.Score < m.minScore || dropped[r.Source] || dropped[r.Target]
	})
	return mined, nil
}
