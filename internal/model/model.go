// Package model is a trained model: its folder, and the way of one document
// through it (split, tokenize, encode, three heads, merge).
package model

import (
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
	"github.com/argmine/argmine/internal/tokenize"
)

// Model makes predictions. It is safe for concurrent use, and each call runs on one core.
type Model struct {
	id      string
	config  Config
	builder passage.Builder
	encoder encoder.Runner
	heads   *heads.Network
	seen    func(text string) bool
}

// Load reads the model in a folder.
func Load(fsys fs.FS) (*Model, error) {
	stored, err := Read(fsys)
	if err != nil {
		return nil, err
	}
	return New(stored)
}

// New makes a model ready to run. It keeps the stored weights, which must not change.
func New(s *Stored) (*Model, error) {
	c := s.Config
	m := &Model{id: fmt.Sprintf("%s@%.7s", c.Name, s.digest), config: c, seen: Seen(c.TrainingTexts)}
	var err error
	if m.builder, err = c.Builder(); err != nil {
		return nil, fmt.Errorf("%s: %w", ConfigFile, err)
	}
	b := nn.Load(s.Weights.Float).WithInt8(s.Weights.StoredLinear)
	m.heads = heads.New(b, c.Encoder.Width, c.Members, c.Tasks())
	if c.Precision == Int8 {
		m.encoder, err = encoder.NewInt8(c.Encoder, s.Weights)
	} else {
		m.encoder = encoder.New(c.Encoder, b)
	}
	if err == nil {
		_, err = b.Params()
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not fit %s: %w", WeightsFile, ConfigFile, err)
	}
	return m, nil
}

// Seen returns what tells whether a text, or nearly the same one, is among stored [Config.TrainingTexts].
func Seen(trainingTexts []string) func(text string) bool {
	index := sync.OnceValue(func() *corpus.Index {
		fingerprints := make([][]string, len(trainingTexts))
		for i, text := range trainingTexts {
			fingerprints[i] = strings.Fields(text)
		}
		return corpus.NewIndex(fingerprints)
	})
	return func(text string) bool { return index().Contains(text) }
}

// Builder returns what cuts texts into passages for this model.
func (c *Config) Builder() (passage.Builder, error) {
	tokenizer, err := tokenize.New(c.Tokenizer)
	if err == nil && tokenizer.Size() > c.Encoder.Vocabulary {
		err = fmt.Errorf("the tokenizer has %d pieces, but the encoder only %d", tokenizer.Size(), c.Encoder.Vocabulary)
	}
	return passage.Builder{Tokenizer: tokenizer, Positions: c.Encoder.Positions}, err
}

// ID returns the model's name and a hash of its content, as in "small@3f9c2a1".
func (m *Model) ID() string { return m.id }

// TrainedOn reports whether a text, or nearly the same one, was in the training data.
func (m *Model) TrainedOn(text string) bool { return m.seen(text) }

// Pieces returns the pieces of a text in the model's vocabulary.
func (m *Model) Pieces(text string) []tokenize.Token { return m.builder.Tokenizer.Append(nil, text) }
