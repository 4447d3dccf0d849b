package reproduce

import (
	"cmp"
	"context"
	"io"
	"maps"
	"path/filepath"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/argmine/argmine/internal/baseline"
	"github.com/argmine/argmine/internal/corpus/fetch"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/outfile"
	"github.com/argmine/argmine/internal/train"
)

const lockPause = time.Second

// job is one model: a recipe on a split.
type job struct {
	split
	name, dir string
	root      string // of the split's paths
	encoder   string
	recipe    []byte
	// One of these is set, or neither for the bundled model.
	paper *baseline.Recipe
	own   *train.Recipe
	// needs is the job whose model this one starts from, or takes its components from.
	needs *job
}

const bundled = "small"

func (j *job) path(inCorpus string) string {
	return filepath.Join(j.root, filepath.FromSlash(inCorpus))
}

// dataPaths returns the training set, the development set, and then the test sets.
func (j *job) dataPaths() []string {
	paths := []string{j.path(j.train), j.path(j.dev)}
	for _, t := range j.tests {
		paths = append(paths, j.path(t.path))
	}
	return paths
}

func (j *job) modelDir() string { return filepath.Join(j.dir, "model") }
func (j *job) trained() bool    { return j.recipe == nil || fit.Finished(j.modelDir()) }

type noCorpus struct {
	error
	name string
}

// newJob plans a row's model on a split, and notes in changed the user's settings that apply to it.
func (s *session) newJob(r *row, corpus string, data split, changed settings) (j *job, err error) {
	j = &job{split: data, name: r.id + ", " + data.name}
	if j.root, err = fetch.Find(corpus, s.Corpus); err != nil {
		return nil, noCorpus{err, corpus}
	}
	if r.settings == nil {
		j.encoder = miniLM
		return j, s.name(j, bundled, settings{"model": s.bundledDigest()})
	}
	recipe, defaults, err := s.settingsOf(r, changed)
	if err != nil {
		return nil, err
	}
	system, isPaper := recipe["system"].(string)
	switch {
	case defaults["components"] != nil && recipe["components"] == nil:
		j.needs, err = s.newJob(&bestTagger, corpus, data, changed)
	case !isPaper && r != &ownStart:
		j.needs, err = s.newJob(&ownStart, "abstrct", abstRCTSplit, changed)
	}
	if err != nil {
		return nil, err
	}
	j.encoder, _ = recipe["encoder"].(string)
	maps.Copy(defaults, recipe)
	if err := s.name(j, cmp.Or(system, "argmine"), defaults); err != nil {
		return nil, err
	}
	if err := s.complete(j, recipe, corpus); err != nil {
		return nil, usagef("%s: %w", r.id, err)
	}
	return j, nil
}

// settingsOf returns a row's settings with the user's changes and files, and its system's defaults.
func (s *session) settingsOf(r *row, changed settings) (recipe, defaults settings, err error) {
	recipe, defaults = maps.Clone(r.settings), settings{}
	if system, ok := recipe["system"].(string); ok {
		if defaults, err = baseline.Defaults(system); err != nil {
			return nil, nil, err
		}
	}
	if recipe["encoder"] != nil && s.Encoder != "" {
		recipe["encoder"] = s.Folder(s.Encoder)
	}
	for name, value := range s.Set {
		if r != &ownStart && (recipe[name] != nil || defaults[name] != nil || name == "seed") {
			recipe[name], changed[name], s.used[name] = value, value, true
		}
	}
	if name, ok := recipe["components"].(string); ok && s.Bundled[name] == nil {
		recipe["components"] = s.Path(name)
	}
	for key, names := range map[string][]string{"vectors": r.vectors, "features": r.features} {
		for _, name := range names {
			paths, _ := recipe[key].([]string)
			recipe[key] = append(paths, s.Path(s.Inputs[name]))
		}
	}
	return recipe, defaults, nil
}

// complete adds the data to a recipe, and reads it as argmine train would.
func (s *session) complete(j *job, recipe settings, corpus string) (err error) {
	data, exclude := settings{"train": j.train, "dev": j.dev}, []string{}
	for _, t := range j.tests {
		exclude = append(exclude, t.path)
	}
	_, isPaper := recipe["system"]
	switch {
	case isPaper && j.needs != nil:
		recipe["components"] = j.needs.modelDir()
	case j.needs != nil:
		recipe["model"], j.encoder = j.needs.modelDir(), j.needs.encoder
	case !isPaper: // all folds start from it, so it may have seen none of their texts
		sciARK, err := fetch.Find("sciark", s.Corpus)
		if err != nil {
			return err
		}
		exclude = append(exclude, filepath.Join(sciARK, "SciARK.json"))
	}
	if !isPaper {
		maps.Copy(data, ownData[corpus])
	}
	recipe["version"], recipe["data"], recipe["exclude"] = fit.RecipeVersion, []settings{data}, exclude
	if j.recipe, err = toml.Marshal(recipe); err != nil {
		return err
	}
	if isPaper {
		paper, err := baseline.ParseRecipe(j.recipe)
		j.paper = &paper
		return err
	}
	own, err := train.ParseRecipe(j.recipe)
	j.own = &own
	return err
}

// train leaves the recipe beside the model, so that argmine train can repeat the run.
func (s *session) train(ctx context.Context, j *job) error {
	if j.trained() {
		return nil
	}
	if err := writeFile(filepath.Join(j.dir, "recipe.toml"), j.recipe); err != nil {
		return err
	}
	o := s.Options.Options
	o.Output, o.Root = j.modelDir(), j.root
	s.Printf("%s: training", j.name)
	if j.paper != nil {
		return s.shelf.Train(ctx, *j.paper, o)
	}
	return train.Run(ctx, *j.own, o)
}

func writeFile(path string, data []byte) error {
	return outfile.Replace(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
