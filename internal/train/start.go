package train

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/hub"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/tokenize"
)

// readStart returns the weights that training begins with: a whole model, or a
// pretrained encoder as a model with no heads.
func readStart(ctx context.Context, r *Recipe, o Options) (*model.Stored, error) {
	name := cmp.Or(r.Model, r.Encoder)
	if beside := filepath.Join(o.Root, filepath.FromSlash(name)); !filepath.IsAbs(name) && o.Bundled[name] == nil && isDir(beside) {
		name = beside
	}
	var start *model.Stored
	var err error
	if r.Model == "" {
		start, err = readEncoder(ctx, name, o)
	} else if bundled := o.Bundled[name]; bundled != nil {
		start, err = model.Read(bundled)
	} else {
		start, err = model.Read(os.DirFS(name))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	start.Config.Pretrained = cmp.Or(start.Config.Pretrained, r.Encoder)
	return start, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readEncoder(ctx context.Context, name string, o Options) (*model.Stored, error) {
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
func newConfig(start model.Config, r *Recipe, sets []dataset, log logger) model.Config {
	c := start
	c.Name, c.Precision, c.Members, c.Heads = r.Name, r.Precision, cmp.Or(r.Members, start.Members, 1), nil
	var labelled heads.Tasks
	for _, s := range sets {
		t := tasksOf(s.train)
		labelled = heads.Tasks{
			Components: labelled.Components || t.Components,
			Relations:  labelled.Relations || t.Relations,
			Roles:      labelled.Roles || t.Roles && !s.negative,
		}
		for _, f := range fingerprints(s.train) {
			c.TrainingTexts = append(c.TrainingTexts, strings.Join(f, " "))
		}
	}
	add := func(name string, hasLabels bool) {
		head := model.NewHead(name)
		if inherited := start.Head(name); inherited != nil {
			if head = *inherited; !hasLabels {
				log.printf("warning: the data has no labels for the %s head, which may get worse as the layers beneath it change", name)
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
