package train

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/hub"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/tokenize"
)

// readStart returns the weights that training begins with: a whole model, or a
// pretrained encoder as a model with no heads.
func readStart(ctx context.Context, r *Recipe, o fit.Options) (start *model.Stored, err error) {
	if r.Model == "" {
		start, err = readEncoder(ctx, o.Folder(r.Encoder), o)
	} else {
		start, err = model.Read(o.Model(r.Model))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Folder(cmp.Or(r.Model, r.Encoder)), err)
	}
	start.Config.Pretrained = cmp.Or(start.Config.Pretrained, r.Encoder)
	return start, nil
}

func readEncoder(ctx context.Context, name string, o fit.Options) (*model.Stored, error) {
	dir, err := hub.Encoder(ctx, name, o.Log)
	if err != nil {
		return nil, err
	}
	fsys := os.DirFS(dir)
	s := new(model.Stored)
	if s.Config.Encoder, s.Weights, err = encoder.ReadPretrained(fsys); err != nil {
		return nil, err
	}
	s.Config.Tokenizer, err = tokenize.ReadSpec(fsys)
	return s, err
}

// newConfig describes the model to be trained: it has the heads that it starts
// with, and those that the data has labels for.
func newConfig(start model.Config, r *Recipe, sets []fit.Corpus, o fit.Options) model.Config {
	c := start
	c.Name, c.Precision, c.Members, c.Heads = r.Name, r.Precision, cmp.Or(r.Members, start.Members, 1), nil
	var labelled heads.Tasks
	for _, s := range sets {
		t := fit.TasksOf(s.Train)
		labelled = heads.Tasks{
			Components: labelled.Components || t.Components,
			Relations:  labelled.Relations || t.Relations,
			Roles:      labelled.Roles || t.Roles && !s.Negative,
		}
	}
	c.TrainingTexts = append(c.TrainingTexts, fit.TrainingTexts(sets)...)
	add := func(name string, hasLabels bool) {
		head := model.NewHead(name)
		if inherited := start.Head(name); inherited != nil {
			if head = *inherited; !hasLabels {
				o.Printf("warning: the data has no labels for the %s head, which may get worse as the layers beneath it change", name)
			}
		} else if !hasLabels {
			return
		}
		if bias, ok := r.Bias[name]; ok {
			head.Bias = bias
		}
		c.Heads = append(c.Heads, head)
	}
	add(model.Components, labelled.Components)
	add(model.Relations, labelled.Relations)
	add(model.Roles, labelled.Roles)
	return c
}
