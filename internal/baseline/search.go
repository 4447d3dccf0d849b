package baseline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/model"
)

// trials returns the points of the grid that a search tries: drawn from the seed, and none twice.
func (r *Recipe) trials() []map[string]any {
	names, points := slices.Sorted(maps.Keys(r.Grid)), 1
	for _, name := range names {
		points = min(points*len(r.Grid[name]), r.Search)
	}
	var trials []map[string]any
	rng, tried := rand.New(rand.NewPCG(r.Seed, 1<<41)), map[string]bool{}
	for len(trials) < min(points, r.Search) {
		trial, drawn := map[string]any{}, ""
		for _, name := range names {
			i := rng.IntN(len(r.Grid[name]))
			trial[name], drawn = r.Grid[name][i], fmt.Sprint(drawn, " ", i)
		}
		if !tried[drawn] {
			trials, tried[drawn] = append(trials, trial), true
		}
	}
	return trials
}

func describe(settings map[string]any) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		parts = append(parts, fmt.Sprintf("%s = %v", name, settings[name]))
	}
	return strings.Join(parts, ", ")
}

// search trains each trial in a folder of its own, named by its settings and data
// so that a finished one is found again, and keeps the best on the development data.
func (s *Shelf) search(ctx context.Context, r Recipe, corpora []fit.Corpus, o fit.Options) error {
	trials, all := r.trials(), filepath.Join(o.Output, "trials")
	recipes := make([]Recipe, len(trials))
	for i, settings := range trials {
		var err error
		if recipes[i], err = r.With(settings); err != nil {
			return fmt.Errorf("grid: %w", err)
		}
	}
	if o.Restart {
		if err := os.RemoveAll(all); err != nil {
			return err
		}
	}
	data := fit.Digest(corpora)
	chosen, dirs, scores := 0, make([]string, len(trials)), make([]float64, len(trials))
	for i, recipe := range recipes {
		text, err := recipe.text()
		if err != nil {
			return err
		}
		trial := o
		trial.Output = filepath.Join(all, fmt.Sprintf("%.4x", sha256.Sum256([]byte(text+data))))
		if o.Printf("trial %d/%d: %s", i+1, len(trials), describe(trials[i])); !fit.Finished(trial.Output) {
			if err := s.trainOnce(ctx, recipe, corpora, trial); err != nil {
				return err
			}
		}
		var c config
		if _, err := model.ReadConfig(os.DirFS(trial.Output), &c, &c.Format); err != nil {
			return fmt.Errorf("%s: %w", trial.Output, err)
		}
		if dirs[i], scores[i] = trial.Output, c.Score; c.Score > scores[chosen] {
			chosen = i
		}
	}
	if r.Components != "" {
		if err := copyModel(filepath.Join(o.Output, componentsDir), os.DirFS(filepath.Join(dirs[chosen], componentsDir))); err != nil {
			return err
		}
	}
	if err := copyModel(o.Output, os.DirFS(dirs[chosen])); err != nil {
		return err
	}
	o.Printf("%s has the model of trial %d (%s), with a development score of %.2f", o.Output, chosen+1, describe(trials[chosen]), scores[chosen])
	return os.RemoveAll(all)
}
