package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/vectors"
	"github.com/argmine/argmine/internal/weights"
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
		for task, missing := range map[task]string{tagging: "components", linking: "links", sentenceRoles: "sentence roles"} {
			if task == systems[system].task && (c.Negative || ![]bool{has.Components, has.Relations, has.Roles}[task]) {
				return fmt.Errorf("%s: system %s needs training and development texts with %s", c.Paths.Train, system, missing)
			}
		}
	}
	return nil
}

func (s *Shelf) trainOnce(ctx context.Context, r Recipe, corpora []fit.Corpus, o fit.Options) error {
	l := &learner{recipe: &r, shelf: s, options: o, tape: nn.Tape{Threads: o.Threads}, config: config{
		Format: model.Format, Name: r.Name, System: r.System, Precision: r.Precision, Shape: r.Shape,
	}}
	if r.Epochs == 0 { // a rule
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
		Recipe: text, Normalise: normalise, Corpora: corpora, Optimiser: &l.optimiser,
		Epochs: r.Epochs, EpochSteps: int(math.Ceil(r.Share * float64(len(l.examples)) / float64(r.Batch))),
		Patience: r.Patience, Anneal: r.Anneal, KeepLast: r.Keep == "last",
	}, o)
}

// gather reads all that the recipe names, and returns the weights that do not start at random.
func (l *learner) gather(ctx context.Context, corpora []fit.Corpus) (start weights.Set, err error) {
	r, o, s := l.recipe, l.options, systems[l.recipe.System]
	if s.task == linking {
		if l.config.Components, err = l.checkComponents(ctx); err != nil {
			return nil, fmt.Errorf("components = %q: %w", r.Components, err)
		}
	}
	if s.embeds {
		return l.embeddings(corpora)
	}
	if s.encoder == fineTuned {
		dir, err := l.shelf.Fetch(ctx, o.Folder(r.Encoder), o.Log)
		if err != nil {
			return nil, err
		}
		l.config.Pretrained = r.Encoder
		if l.config.Transformer, start, err = readPretrained(os.DirFS(dir), s.task == linking); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Encoder, err)
		}
		return start, nil
	}
	var sources [][2]string
	for _, path := range r.Vectors {
		sources = append(sources, [2]string{staticVectors, o.Path(path)})
	}
	if r.Encoder != "" {
		sources = append(sources, [2]string{map[encoderUse]string{frozenWords: encoderWords, frozenSentences: encoderSentences}[s.encoder], o.Folder(r.Encoder)})
	}
	for _, path := range r.Features {
		sources = append(sources, [2]string{importedFeatures, o.Path(path)})
	}
	for _, source := range sources {
		in, err := l.shelf.prepare(ctx, source[0], source[1], r.Precision, o.Log)
		if err != nil {
			return nil, err
		}
		l.config.Inputs, l.inputs = append(l.config.Inputs, in), append(l.inputs, l.shelf.readers[in.key()])
	}
	return nil, nil
}

// checkComponents returns the id of the model that is to find components, if it does.
func (l *learner) checkComponents(ctx context.Context) (id string, err error) {
	m, err := l.shelf.openModel(l.options.Model(l.recipe.Components), false)
	if err != nil {
		return "", err
	}
	if found, err := m.Predict(ctx, argument.Document{}); err != nil || found.Components == nil {
		return "", cmp.Or(err, errors.New("this model does not find components"))
	}
	return m.ID(), nil
}

// embeddings chooses the commonest words of the training texts, and starts each at its static vector.
func (l *learner) embeddings(corpora []fit.Corpus) (weights.Set, error) {
	counts := map[string]int{}
	for _, c := range corpora {
		for i := range c.Train {
			for _, u := range newText(&c.Train[i], sentenceRoles, 0).units {
				for w := range u.words {
					counts[strings.ToLower(u.word(w))]++
				}
			}
		}
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	words = words[:min(len(words), l.recipe.Vocabulary)]
	rows, rng := make([][]float32, 1+len(words)), rand.New(rand.NewPCG(l.recipe.Seed, 0))
	for _, path := range l.recipe.Vectors {
		table, err := vectors.Read(l.options.Path(path))
		if err != nil {
			return nil, err
		}
		for i := range rows {
			vector := make([]float32, table.Width())
			if i == 0 || !table.Lookup(vector, words[i-1]) {
				for j := range vector {
					vector[j] = 0.1 * (rng.Float32() - 0.5)
				}
			}
			rows[i] = append(rows[i], vector...)
		}
	}
	l.config.Words, l.config.EmbeddingWidth = words, len(rows[0])
	start := weights.Set{}
	start.Put(embeddingsName+".weight", len(rows), len(rows[0]), slices.Concat(rows...))
	return start, nil
}

func (l *learner) build(start weights.Set) (err error) {
	r, b := l.recipe, nn.Random(l.recipe.Seed)
	if l.model, err = assemble(&l.config, b, nil, l.inputs); err != nil {
		return fmt.Errorf("%s: %w", r.Encoder, err)
	}
	l.params, _ = b.Params() // random ones cannot fail
	l.optimiser = nn.Optimiser{Rule: rules[r.Optimiser], Decay: r.WeightDecay, Clip: r.Clip}
	for _, p := range l.params {
		if _, ok := start[p.Name]; ok {
			stored, err := start.Float(p.Name, p.Rows, p.Cols)
			if err != nil {
				return fmt.Errorf("%s: %w", r.Encoder, err)
			}
			copy(p.Data, stored)
		}
		if !p.Statistic {
			l.optimiser.Add(p, r.Rate)
		}
	}
	return nil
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

// copyModel copies the files of a model folder, and nothing else that may lie in it.
func copyModel(dir string, fsys fs.FS) error {
	names, _ := fs.Glob(fsys, "input-*"+tensorExt) // these fail only on a bad pattern
	added, _ := fs.Glob(fsys, "input-*/*"+tensorExt)
	for _, name := range slices.Concat(names, added, []string{model.WeightsFile, model.ConfigFile}) {
		if err := os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o777); err != nil {
			return err
		}
		if err := copyFile(filepath.Join(dir, name), fsys, name); err != nil {
			return err
		}
	}
	return nil
}
