package reproduce

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

func (j *job) modelDir() string { return filepath.Join(j.dir, "model") }
func (j *job) trained() bool    { return j.recipe == nil || fit.Finished(j.modelDir()) }

type noCorpus struct {
	error
	name string
}

// newJob applies the user's changes to a row's recipe, and notes in changed those that apply.
func (s *session) newJob(r *row, corpus string, data split, changed settings) (j *job, err error) {
	j = &job{split: data, name: r.id + ", " + data.name}
	if j.root, err = fetch.Find(corpus, s.Corpus); err != nil {
		return nil, noCorpus{err, corpus}
	}
	recipe, identity := maps.Clone(r.settings), []string{}
	if recipe == nil {
		identity, j.encoder = []string{s.bundledDigest()}, miniLM
		return j, s.name(j, bundled, identity, nil)
	}
	system, _ := recipe["system"].(string)
	has := func(name string) bool { return r != &ownStart && (recipe[name] != nil || name == "seed") }
	if system != "" {
		defaults, err := baseline.Defaults(system)
		if err != nil {
			return nil, err
		}
		has, identity = func(name string) bool { return defaults[name] != nil }, []string{fmt.Sprint(defaults)}
	}
	if recipe["encoder"] != nil && s.Encoder != "" {
		recipe["encoder"] = s.Options.Folder(s.Encoder)
	}
	for name, value := range s.Set {
		if has(name) {
			recipe[name], changed[name], s.used[name] = value, value, true
		}
	}
	j.encoder, _ = recipe["encoder"].(string)
	switch {
	case has("components") && recipe["components"] == nil:
		j.needs, err = s.newJob(&bestTagger, corpus, data, changed)
	case system == "" && r != &ownStart:
		j.needs, err = s.newJob(&ownStart, "abstrct", abstRCTSplit, changed)
	}
	if err != nil {
		return nil, err
	}

	// The identity has the content of files in place of their paths.
	var files []string
	named := maps.Clone(recipe)
	for _, key := range []string{"encoder", "components"} {
		if name, ok := recipe[key].(string); ok && s.Bundled[name] == nil && filepath.IsAbs(s.Options.Folder(name)) {
			recipe[key], files = s.Options.Folder(name), append(files, s.Options.Folder(name))
			delete(named, key)
		}
	}
	for key, names := range map[string][]string{"vectors": r.vectors, "features": r.features} {
		var paths []string
		for _, name := range names {
			paths = append(paths, s.Path(s.Inputs[name]))
		}
		if paths != nil {
			recipe[key] = paths
		}
	}
	for _, name := range slices.Concat(r.vectors, r.features) {
		files = append(files, s.Path(s.Inputs[name]))
	}
	identity = append(identity, fmt.Sprint(named), fmt.Sprint(len(r.vectors)))
	if j.needs != nil {
		identity = append(identity, filepath.Base(filepath.Dir(j.needs.dir)))
	}
	if err := s.complete(j, recipe, corpus); err != nil {
		return nil, usagef("%s: %w", r.id, err)
	}
	if system == "" {
		system = "argmine"
	}
	return j, s.name(j, system, identity, files)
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

// name gives a job its folder: one for the recipe, and within it one for the split.
func (s *session) name(j *job, system string, identity, files []string) error {
	hash := func(parts, paths []string) (string, error) {
		for _, path := range paths {
			digest, err := s.digest(path)
			if err != nil {
				return "", err
			}
			parts = append(parts, digest)
		}
		return fmt.Sprintf("%.4x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))), nil
	}
	recipe, err := hash(identity, files)
	if err != nil {
		return err
	}
	files = []string{j.path(j.train), j.path(j.dev)}
	for _, t := range j.tests {
		files = append(files, j.path(t.path))
	}
	data, err := hash(nil, files)
	j.dir = filepath.Join(s.Output, system+"-"+recipe, j.split.name+"-"+data)
	return err
}

func (j *job) path(inCorpus string) string {
	return filepath.Join(j.root, filepath.FromSlash(inCorpus))
}

// digest hashes the content of a file, or of all in a folder.
func (s *session) digest(path string) (string, error) {
	if known := s.digests[path]; known != "" {
		return known, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	fsys, top := os.DirFS(path), "."
	if !info.IsDir() {
		fsys, top = os.DirFS(filepath.Dir(path)), filepath.Base(path)
	}
	if s.digests[path], err = digestFiles(fsys, top); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return s.digests[path], nil
}

func (s *session) bundledDigest() string {
	digest, _ := digestFiles(s.Bundled[bundled], ".") // it is in the binary
	return digest
}

func digestFiles(fsys fs.FS, top string) (string, error) {
	h := sha256.New()
	err := fs.WalkDir(fsys, top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := fsys.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.Copy(h, f)
		return err
	})
	return fmt.Sprintf("%x", h.Sum(nil)), err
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
