package reproduce

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/baseline"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/score"
	"github.com/argmine/argmine/internal/segment"
)

// countsFormat is the version of the stored counts. Those of another are made again.
const countsFormat = 1

func (j *job) countsPath(t test) string { return filepath.Join(j.dir, "counts-"+t.name+".json") }

func (j *job) counts(t test) (c counts, ok bool) {
	data, err := os.ReadFile(j.countsPath(t))
	return c, err == nil && json.Unmarshal(data, &c) == nil && c.Format == countsFormat
}

func (j *job) scored() bool {
	return !slices.ContainsFunc(j.tests, func(t test) bool { _, ok := j.counts(t); return !ok })
}

func (s *session) load(path string) ([]argument.Document, error) {
	return corpus.Load(path, func(string) {}) // training reports any repair
}

// score counts a trained model's answers on each test set that it has not been scored on.
func (s *session) score(ctx context.Context, j *job) error {
	fsys := os.DirFS(j.modelDir())
	if j.recipe == nil {
		fsys = s.Bundled[bundled]
	}
	m, err := s.shelf.Open(fsys)
	if err != nil {
		return fmt.Errorf("%s: %w", j.modelDir(), err)
	}
	for _, t := range j.tests {
		if _, ok := j.counts(t); ok {
			continue
		}
		s.Printf("%s: scoring on %s", j.name, t.path)
		docs, err := s.load(j.path(t.path))
		if err != nil {
			return err
		}
		each, errs := make([]counts, len(docs)), make([]error, len(docs))
		parallel.For(s.Threads, len(docs), func(i int) { each[i], errs[i] = count(ctx, m, &docs[i]) })
		if err := cmp.Or(s.shelf.Flush(), cmp.Or(errs...)); err != nil {
			return err
		}
		total := counts{Format: countsFormat}
		for i := range each {
			total.Components.Add(&each[i].Components)
			total.GoldSpan.Add(&each[i].GoldSpan)
			total.EndToEnd.Add(&each[i].EndToEnd)
			total.Roles.Add(&each[i].Roles)
		}
		data, err := json.Marshal(total)
		if err == nil {
			err = writeFile(j.countsPath(t), data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// count scores one text on all that it is labelled with.
func count(ctx context.Context, m baseline.Predictor, gold *argument.Document) (c counts, err error) {
	if m.TrainedOn(gold.Text) {
		return c, fmt.Errorf("%s was trained on the test text %q", m.ID(), gold.ID)
	}
	blank := argument.Document{ID: gold.ID, Text: gold.Text}
	for _, s := range gold.Sentences {
		blank.Sentences = append(blank.Sentences, argument.Sentence{Start: s.Start, End: s.End})
	}
	var pred argument.Document
	var tags []uint8
	if paper, ok := m.(*baseline.Model); ok {
		pred, tags, err = paper.Tag(ctx, blank)
	} else {
		pred, err = m.Predict(ctx, blank)
	}
	if err != nil {
		return c, err
	}
	if c.Roles = score.CountRoles(gold, &pred); gold.Components == nil {
		return c, nil
	}
	var pieces []segment.Span
	for _, p := range m.Pieces(gold.Text) {
		pieces = append(pieces, segment.Span{Start: p.Start, End: p.End})
	}
	c.Components, c.EndToEnd = score.CountTags(gold, &pred, tags, pieces), score.CountRelations(gold, &pred)
	paper := *gold
	paper.Relations, blank.Components = score.LastLinks(gold.Relations), gold.Components
	blank.Relations, err = m.Link(ctx, blank)
	c.GoldSpan = score.CountRelations(&paper, &blank)
	return c, err
}
