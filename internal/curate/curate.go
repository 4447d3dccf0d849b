// Package curate looks after a labelled corpus: it checks it, counts it and
// splits it for training.
package curate

import (
	"errors"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/group"
)

// schema is the version of the JSON reports.
const schema = 1

// Corpus is labelled texts in groups.
type Corpus struct {
	entries []corpus.Entry
	docs    []argument.Document
	groupBy string
	groups  []string
}

// Load reads labelled data. A text that cannot be read is an error, because
// counts or folds of part of a corpus would pass for those of all of it.
func Load(paths []string, by group.By, warn func(string)) (*Corpus, error) {
	c := &Corpus{}
	var faults []error
	for _, path := range paths {
		entries, err := corpus.Inspect(path, warn)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if err := e.Fatal(); err != nil {
				faults = append(faults, err)
				continue
			}
			for _, p := range e.Problems {
				warn(p.String())
			}
			c.entries, c.docs = append(c.entries, e), append(c.docs, e.Doc)
		}
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	return c, c.Regroup(by)
}

// Regroup sorts the texts into groups.
func (c *Corpus) Regroup(by group.By) (err error) {
	files := make([]string, len(c.entries))
	for i, e := range c.entries {
		files[i] = e.File
	}
	c.groupBy, c.groups, err = by.Assign(c.docs, files)
	return err
}

// Grouped reports whether the texts have groups.
func (c *Corpus) Grouped() bool { return c.groupBy != "" }

// duplicates returns the pairs of texts, by their places, of which one holds at
// least half of the other's prose. Case, spacing, punctuation, headings and
// notices play no part. Pairs are in order, with the earlier text first.
func duplicates(docs []argument.Document) (pairs [][2]int) {
	prints := make([][]string, len(docs))
	for i := range docs {
		prints[i] = corpus.Fingerprints(docs[i].Text)
	}
	index := corpus.NewIndex(prints)
	for i := range docs {
		for _, j := range index.Matches(docs[i].Text) {
			if i != j {
				pairs = append(pairs, [2]int{min(i, j), max(i, j)})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(pairs)
}

// originals returns, for each text, the first of the texts that a chain of
// duplicates ties it to, which may be itself.
func originals(docs []argument.Document) []int {
	first := make([]int, len(docs))
	for i := range first {
		first[i] = i
	}
	root := func(i int) int {
		for first[i] != i {
			i = first[i]
		}
		return i
	}
	for _, pair := range duplicates(docs) {
		a, b := root(pair[0]), root(pair[1])
		first[max(a, b)] = min(a, b)
	}
	for i := range first {
		first[i] = first[first[i]]
	}
	return first
}
