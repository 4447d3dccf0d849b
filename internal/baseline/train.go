package baseline

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/parallel"
)

// Train trains a system, or searches its grid, as [fit.Run] describes. A shelf
// with no folder gets one inside the output, which lasts until the run has finished.
func (s *Shelf) Train(ctx context.Context, r Recipe, o fit.Options) error {
	if err := o.RefuseFinished(); err != nil {
		return err
	}
	corpora, err := fit.Load(r.Data, r.Exclude, r.Seed, o)
	if err != nil {
		return err
	}
	for _, c := range corpora {
		if err := checkLabels(r.System, c); err != nil {
			return err
		}
	}
	shelf, train := s, (*Shelf).trainOnce
	if s.Dir == "" {
		shelf = &Shelf{Dir: filepath.Join(o.Output, "frozen-inputs"), Fetch: s.Fetch}
	}
	if r.Search > 0 && len(r.Grid) > 0 {
		train = (*Shelf).search
	}
	if err := train(shelf, ctx, r, corpora, o); err != nil || shelf == s {
		return err
	}
	return os.RemoveAll(shelf.Dir)
}

func checkLabels(system string, c fit.Corpus) error {
	for _, docs := range [][]argument.Document{c.Train, c.Dev} {
		has := fit.TasksOf(docs)
		labelled, labels := has.Roles && !c.Negative, "sentence roles"
		switch systems[system].task {
		case tagging:
			labelled, labels = has.Components, "components"
		case linking:
			labelled, labels = has.Relations, "links"
		}
		if !labelled {
			return fmt.Errorf("%s: system %s needs training and development texts with %s", c.Paths.Train, system, labels)
		}
	}
	return nil
}

func (s *Shelf) trainOnce(ctx context.Context, r Recipe, corpora []fit.Corpus, o fit.Options) error {
	l := &learner{recipe: &r, shelf: s, options: o, tape: nn.Tape{Threads: o.Threads}, config: config{
		Format: model.Format, Name: r.Name, System: r.System, Precision: r.Precision, Shape: r.Shape,
	}}
	if systems[r.System].rule {
		o.Printf("%s has the model, which needs no training", o.Output)
		return l.write(o.Output, l.config, nil)
	}
	l.config.TrainingTexts = fit.TrainingTexts(corpora)
	start, err := l.gather(ctx, corpora)
	if err == nil {
		err = l.build(start)
	}
	if err == nil {
		err = l.readTexts(ctx, corpora)
	}
	if err != nil {
		return err
	}
	text, err := r.text()
	if err != nil {
		return err
	}
	return fit.Run(ctx, l, fit.Plan{
		Recipe: text, Normalise: normalise, Corpora: corpora, Optimiser: &l.optimiser, Unit: "words",
		Epochs: r.Epochs, EpochSteps: int(math.Ceil(r.Share * float64(len(l.examples)) / float64(r.Batch))),
		Patience: r.Patience, Anneal: r.Anneal, KeepLast: r.Keep == "last",
	}, o)
}

// readTexts gives every text its frozen features, and saves them as it goes.
func (l *learner) readTexts(ctx context.Context, corpora []fit.Corpus) error {
	const chunk = 32
	var docs []*argument.Document
	for _, c := range corpora {
		for _, part := range [][]argument.Document{c.Train, c.Dev} {
			for i := range part {
				docs = append(docs, &part[i])
			}
		}
	}
	texts, errs, status := make([]*text, len(docs)), make([]error, len(docs)), l.options.Status()
	for from := 0; from < len(docs); from += chunk {
		to := min(from+chunk, len(docs))
		parallel.For(l.options.Threads, to-from, func(i int) { texts[from+i], errs[from+i] = l.model.read(ctx, docs[from+i]) })
		if err := cmp.Or(l.shelf.Flush(), cmp.Or(errs[from:to]...)); err != nil {
			return err
		}
		status.Show(to, len(docs)-to, "frozen features of text %d/%d", to, len(docs))
	}
	for _, c := range corpora {
		for _, x := range texts[:len(c.Train)] {
			l.examples = append(l.examples, l.model.network.examples(x)...)
		}
		l.dev, texts = append(l.dev, texts[len(c.Train):][:len(c.Dev)]), texts[len(c.Train)+len(c.Dev):]
	}
	return nil
}
