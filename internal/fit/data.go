package fit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/heads"
)

// Paths names the texts of a corpus in a recipe.
type Paths struct {
	Train string `toml:"train"`
	Dev   string `toml:"dev"`
}

// Corpus is labelled texts, split for training and development.
type Corpus struct {
	Paths      Paths
	Train, Dev []argument.Document
	// Negative marks a corpus that says only which sentences are not findings.
	Negative bool
}

func (c *Corpus) devName() string { return cmp.Or(c.Paths.Dev, c.Paths.Train+" (held out)") }

// heldOutShare of a corpus with no development set becomes one.
const heldOutShare = 0.15

// Load reads a recipe's corpora. A text that is also in an excluded set is left
// out, and one that is in any development set is not trained on.
func Load(data []Paths, exclude []string, seed uint64, o Options) ([]Corpus, error) {
	var excluded []argument.Document
	for _, path := range exclude {
		docs, _, err := loadCorpus(path, o)
		if err != nil {
			return nil, err
		}
		excluded = append(excluded, docs...)
	}
	corpora, reserved := make([]Corpus, len(data)), slices.Clone(excluded)
	for i, d := range data {
		c := &corpora[i]
		var err error
		if c.Train, c.Negative, err = loadCorpus(d.Train, o); err == nil && d.Dev != "" {
			c.Dev, _, err = loadCorpus(d.Dev, o)
		}
		if err != nil {
			return nil, err
		}
		if c.Paths = d; d.Dev == "" {
			c.Train, c.Dev = holdOut(c.Train, seed)
			o.Printf("%s: no dev set is given, so %d of the %d texts are held out", d.Train, len(c.Dev), len(c.Dev)+len(c.Train))
		}
		c.Dev = without(c.Dev, excluded, cmp.Or(d.Dev, d.Train), "an excluded set", o)
		reserved = append(reserved, c.Dev...)
	}
	for i, d := range data {
		c := &corpora[i]
		if c.Train = without(c.Train, reserved, d.Train, "a development or excluded set", o); len(c.Train) == 0 || len(c.Dev) == 0 {
			return nil, fmt.Errorf("%s: %d texts are left for training and %d for development, and each needs some of its own", d.Train, len(c.Train), len(c.Dev))
		}
		if TasksOf(c.Train) == (heads.Tasks{}) {
			return nil, fmt.Errorf("%s: the texts have no components or sentence roles to learn from", d.Train)
		}
		if TasksOf(c.Dev) == (heads.Tasks{}) {
			return nil, fmt.Errorf("%s: the development texts have no components or sentence roles to score", cmp.Or(d.Dev, d.Train))
		}
		o.Printf("%s: %d texts for training, %d for development", d.Train, len(c.Train), len(c.Dev))
	}
	return corpora, nil
}

// loadCorpus takes from a discourse corpus that background, objective and method
// sentences are not findings. Its results may or may not be, and stay unlabelled.
func loadCorpus(path string, o Options) (docs []argument.Document, negative bool, err error) {
	if path = o.Path(path); !corpus.IsDiscourse(path) {
		docs, err = corpus.Load(path, func(warning string) { o.Printf("warning: %s", warning) })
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

// without leaves out each text that holds a barred one, or that a barred one holds.
func without(docs, barred []argument.Document, path, reason string, o Options) (kept []argument.Document) {
	ours, theirs, held := corpus.NewIndex(fingerprints(docs)), corpus.NewIndex(fingerprints(barred)), map[int]bool{}
	for _, doc := range barred {
		for _, i := range ours.Matches(doc.Text) {
			held[i] = true
		}
	}
	var ids []string
	for i, doc := range docs {
		if held[i] || theirs.Contains(doc.Text) {
			ids = append(ids, doc.ID)
		} else {
			kept = append(kept, doc)
		}
	}
	if ids != nil {
		o.Printf("%s: leaving out %d that also occur in %s: %s", path, len(ids), reason, strings.Join(ids, ", "))
	}
	return kept
}

// TasksOf says what texts are labelled with.
func TasksOf(docs []argument.Document) (t heads.Tasks) {
	for i, doc := range docs {
		t.Components = t.Components || len(doc.Components) > 0
		t.Relations = t.Relations || len(doc.Relations) > 0
		t.Roles = t.Roles || corpus.HasRoles(&docs[i])
	}
	return t
}

// TrainingTexts returns the fingerprints of the training texts, as a model stores them.
func TrainingTexts(corpora []Corpus) (texts []string) {
	for _, c := range corpora {
		for _, f := range fingerprints(c.Train) {
			texts = append(texts, strings.Join(f, " "))
		}
	}
	return texts
}

// Digest returns a hash of texts and their labels.
func Digest(corpora []Corpus) string {
	h := sha256.New()
	for _, c := range corpora {
		for _, doc := range slices.Concat(c.Train, c.Dev) {
			fmt.Fprintln(h, doc.Text)
			for _, s := range doc.Sentences {
				fmt.Fprintln(h, s.Start, s.End, s.Role)
			}
			for _, c := range doc.Components {
				fmt.Fprintln(h, c.ID, c.Start, c.End, c.Type)
			}
			for _, r := range doc.Relations {
				fmt.Fprintln(h, r.Source, r.Target, r.Type)
			}
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}
