package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/vectors"
	"github.com/argmine/argmine/internal/weights"
)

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
