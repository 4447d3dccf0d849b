package train

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/heads"
)

// dataset is a corpus, split for training and development.
type dataset struct {
	Data
	train, dev []argument.Document
	// negative marks a corpus that says only which sentences are not findings.
	negative bool
}

// heldOutShare of a corpus with no development set becomes one.
const heldOutShare = 0.15

// loadData reads the recipe's corpora. A text that is also in an excluded set is
// left out, and one that is in any development set is not trained on.
func loadData(r *Recipe, root string, log logger) ([]dataset, error) {
	load := func(path string) ([]argument.Document, bool, error) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, filepath.FromSlash(path))
		}
		return loadCorpus(path, log)
	}
	var barred [][]string
	for _, path := range r.Exclude {
		docs, _, err := load(path)
		if err != nil {
			return nil, err
		}
		barred = append(barred, fingerprints(docs)...)
	}
	sets, excluded := make([]dataset, len(r.Data)), corpus.NewIndex(barred)
	for i, d := range r.Data {
		s := &sets[i]
		var err error
		if s.train, s.negative, err = load(d.Train); err == nil && d.Dev != "" {
			s.dev, _, err = load(d.Dev)
		}
		if err != nil {
			return nil, err
		}
		if s.Data = d; d.Dev == "" {
			s.train, s.dev = holdOut(s.train, r.Seed)
			log.printf("%s: no dev set is given, so %d of the %d texts are held out", d.Train, len(s.dev), len(s.dev)+len(s.train))
		}
		s.dev = without(s.dev, excluded, cmp.Or(d.Dev, d.Train), "an excluded set", log)
		barred = append(barred, fingerprints(s.dev)...)
	}
	reserved := corpus.NewIndex(barred)
	for i := range sets {
		s := &sets[i]
		if s.train = without(s.train, reserved, s.Train, "a development or excluded set", log); len(s.train) == 0 || len(s.dev) == 0 {
			return nil, fmt.Errorf("%s: %d texts are left for training and %d for development, and each needs some of its own", s.Train, len(s.train), len(s.dev))
		}
		if tasksOf(s.train) == (heads.Tasks{}) {
			return nil, fmt.Errorf("%s: the texts have no components or sentence roles to learn from", s.Train)
		}
		if tasksOf(s.dev) == (heads.Tasks{}) {
			return nil, fmt.Errorf("%s: the development texts have no components or sentence roles to score", cmp.Or(s.Dev, s.Train))
		}
		log.printf("%s: %d texts for training, %d for development", s.Train, len(s.train), len(s.dev))
	}
	return sets, nil
}

// loadCorpus takes from a discourse corpus that background, objective and method
// sentences are not findings. Its results may or may not be, and stay unlabelled.
func loadCorpus(path string, log logger) (docs []argument.Document, negative bool, err error) {
	if !corpus.IsDiscourse(path) {
		docs, err = corpus.Load(path, func(warning string) { log.printf("warning: %s", warning) })
		return docs, false, err
	}
	abstracts, err := corpus.LoadDiscourse(path)
	for _, a := range abstracts {
		for i, label := range a.Labels {
			if label == "background" || label == "objective" || label == "method" {
				a.Doc.Sentences[i].Role = argument.RoleNone
			}
		}
		docs = append(docs, a.Doc)
	}
	return docs, true, err
}

func holdOut(docs []argument.Document, seed uint64) (train, dev []argument.Document) {
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
	n := min(len(docs), max(1, int(heldOutShare*float64(len(docs)))))
	return docs[n:], docs[:n:n]
}

func fingerprints(docs []argument.Document) [][]string {
	all := make([][]string, len(docs))
	for i := range docs {
		all[i] = corpus.Fingerprints(docs[i].Text)
	}
	return all
}

func without(docs []argument.Document, index *corpus.Index, path, reason string, log logger) []argument.Document {
	var ids []string
	docs = slices.DeleteFunc(docs, func(doc argument.Document) bool {
		found := index.Contains(doc.Text)
		if found {
			ids = append(ids, doc.ID)
		}
		return found
	})
	if ids != nil {
		log.printf("%s: leaving out %d that also occur in %s: %s", path, len(ids), reason, strings.Join(ids, ", "))
	}
	return docs
}

// tasksOf says what texts are labelled with.
func tasksOf(docs []argument.Document) (t heads.Tasks) {
	for i, doc := range docs {
		t.Components = t.Components || len(doc.Components) > 0
		t.Relations = t.Relations || len(doc.Relations) > 0
		t.Roles = t.Roles || corpus.HasRoles(&docs[i])
	}
	return t
}
