package annotation

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/format/brat"
	"github.com/argmine/argmine/internal/format/evidence"
	"github.com/argmine/argmine/internal/page"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// Predictor is a model, whose heads are not merged.
type Predictor interface {
	ID() string
	Predict(ctx context.Context, doc argument.Document) (argument.Document, error)
}

// Prelabel gives each abstract the labels of the model's head for the plan's
// scheme, and calls done after each.
func (p *Plan) Prelabel(ctx context.Context, model Predictor, done func()) error {
	errs := make([]error, len(p.docs))
	parallel.For(runtime.GOMAXPROCS(0), len(p.docs), func(i int) {
		defer done()
		doc := &p.docs[i]
		found, err := model.Predict(ctx, *doc)
		switch {
		case err != nil:
			errs[i] = fmt.Errorf("%s: %w", doc.ID, err)
		case p.Scheme == Spans && found.Components != nil:
			doc.Components, doc.Relations = found.Components, found.Relations
		case p.Scheme == Sentences && corpus.HasRoles(&found):
			doc.Components = roleComponents(&found)
		case len(found.Sentences) > 0:
			errs[i] = fmt.Errorf("the model %s was not trained to label %s: choose another model or --scheme", model.ID(), p.Scheme)
		}
		doc.Model = model.ID()
	})
	return cmp.Or(errs...)
}

// roleComponents makes a component of the body of each claim or evidence sentence.
func roleComponents(doc *argument.Document) []argument.Component {
	components, index := []argument.Component{}, textpos.New(doc.Text)
	for i, s := range segment.Split(doc).Sentences {
		if role := doc.Sentences[i].Role; (role == argument.RoleClaim || role == argument.RoleEvidence) && !s.Body.Empty() {
			components = append(components, argument.Component{
				ID: fmt.Sprint("T", len(components)+1), Type: argument.ComponentType(role), Score: doc.Sentences[i].Score,
				Start: index.Point(s.Body.Start), End: index.Point(s.Body.End), Text: doc.Text[s.Body.Start:s.Body.End],
			})
		}
	}
	return components
}

// Write writes the project into an empty folder.
func (p *Plan) Write(dir string) error {
	var assignment strings.Builder
	rows := csv.NewWriter(&assignment)
	_ = rows.Write([]string{"annotator", "batch", "id", "group", "title"}) // a Builder cannot fail
	for g, name := range p.Annotators {
		if err := os.Mkdir(filepath.Join(dir, name), 0o777); err != nil {
			return err
		}
		for b, batch := range p.batches[g] {
			folder := fmt.Sprintf("batch-%0*d", max(2, len(strconv.Itoa(len(p.batches[g])))), b+1)
			docs := make([]argument.Document, len(batch))
			for j, i := range batch {
				docs[j] = p.docs[i]
				_ = rows.Write([]string{evidence.Defuse(name), folder, evidence.Defuse(docs[j].ID), evidence.Defuse(p.groups[i]), evidence.Defuse(docs[j].Title)})
			}
			if err := WriteBrat(filepath.Join(dir, name, folder), docs, p.Scheme); err != nil {
				return err
			}
		}
	}
	rows.Flush()

	m := manifest{manifestSchema, p.Scheme, p.Annotators, p.Overlap, p.Seed, p.groupBy, p.docs[0].Model}
	data, err := json.MarshalIndent(m, "", "  ")
	records := slices.Clone(p.docs)
	for i := range records {
		records[i].Meta = withGroup(records[i].Meta, p.groupBy, p.groups[i])
	}
	return errors.Join(err,
		os.WriteFile(filepath.Join(dir, manifestFile), append(data, '\n'), 0o666),
		os.WriteFile(filepath.Join(dir, assignmentFile), []byte("\ufeff"+assignment.String()), 0o666),
		corpus.Save(filepath.Join(dir, recordsFile), records))
}

// withGroup records a group that came from elsewhere, such as a table, so that later steps find it.
func withGroup(meta argument.Meta, name, value string) argument.Meta {
	if name == "" || slices.ContainsFunc(meta, func(f argument.Field) bool { return strings.EqualFold(f.Name, name) }) {
		return meta
	}
	return append(slices.Clip(meta), argument.Field{Name: name, Value: value})
}

// WriteBrat makes a folder of brat files, set up for a scheme.
func WriteBrat(dir string, docs []argument.Document, scheme string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	w := brat.NewWriter(dir)
	for _, doc := range docs {
		if doc.Components == nil && corpus.HasRoles(&doc) {
			doc.Components = roleComponents(&doc)
		}
		if err := w.Write(doc); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(),
		os.WriteFile(filepath.Join(dir, "annotation.conf"), []byte(bratConfig[scheme]), 0o666),
		os.WriteFile(filepath.Join(dir, "visual.conf"), []byte(bratLooks), 0o666))
}

// Page summarises who has what.
func (p *Plan) Page() *page.Page {
	out := &page.Page{}
	out.Textf("%s, each for %d of %s.", page.Count(len(p.docs), "abstract"), p.Overlap, page.Count(len(p.Annotators), "annotator"))
	t := page.Table{Head: []string{"Annotator", "Abstracts", "Batches"}}
	for g, name := range p.Annotators {
		t.Add(name, strconv.Itoa(len(slices.Concat(p.batches[g]...))), strconv.Itoa(len(p.batches[g])))
	}
	out.Table(t)
	return out
}
