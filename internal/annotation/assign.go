package annotation

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/argmine/argmine/argument"
)

// Design says how to share out abstracts.
type Design struct {
	Scheme     string
	Annotators []string
	Overlap    int // annotators for each abstract
	BatchSize  int // the most abstracts in a batch
	Seed       uint64
}

// Validate reports the first setting that will not do, by its flag.
func (d *Design) Validate() error {
	for i, name := range d.Annotators {
		odd := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_", r)
		}
		if name == "" || strings.ContainsFunc(name, odd) {
			return fmt.Errorf(`--annotators: %q will name a folder, so use only letters, digits, "-" and "_"`, name)
		}
		if slices.ContainsFunc(d.Annotators[:i], func(earlier string) bool { return strings.EqualFold(earlier, name) }) {
			return fmt.Errorf("--annotators names %q twice", name)
		}
	}
	switch {
	case d.Overlap < 1 || d.Overlap > len(d.Annotators):
		return fmt.Errorf("--overlap must be from 1 to the number of annotators, %d", len(d.Annotators))
	case d.BatchSize < 1:
		return errors.New("--batch must be at least 1")
	}
	return CheckScheme(d.Scheme)
}

// CheckScheme reports whether scheme is one.
func CheckScheme(scheme string) error {
	if bratConfig[scheme] == "" {
		return fmt.Errorf("--scheme %q: use %s or %s", scheme, Spans, Sentences)
	}
	return nil
}

// Plan is abstracts shared out.
type Plan struct {
	Design
	docs    []argument.Document
	groupBy string
	groups  []string
	batches [][][]int // (annotator, batch, abstract)
}

// Assign gives each abstract to the annotators who have least to do, and among
// those to the ones who have shared least. So loads differ by at most one,
// overall and within each group, and all pairs meet about equally often. Every
// annotator gets the abstracts in the same random order, so that agreement can
// be measured as soon as the first batches are done.
func (d *Design) Assign(docs []argument.Document, groupBy string, groups []string) *Plan {
	rng, n := rand.New(rand.NewPCG(d.Seed, 0)), len(d.Annotators)
	order := rng.Perm(len(docs))
	byGroup := slices.SortedStableFunc(slices.Values(order), func(a, b int) int { return strings.Compare(groups[a], groups[b]) })

	teams := make([][]int, len(docs))
	load, groupLoad, met := make([]int, n), make([]int, n), make([]int, n*n)
	for at, i := range byGroup {
		if at > 0 && groups[i] != groups[byGroup[at-1]] {
			clear(groupLoad)
		}
		free, familiar := rng.Perm(n), make([]int, n) // familiar counts meetings with the team so far
		for range d.Overlap {
			g := slices.MinFunc(free, func(a, b int) int {
				return cmp.Or(groupLoad[a]-groupLoad[b], load[a]-load[b], familiar[a]-familiar[b])
			})
			free = slices.DeleteFunc(free, func(other int) bool { return other == g })
			for _, other := range teams[i] {
				met[g*n+other]++
				met[other*n+g]++
			}
			for other := range familiar {
				familiar[other] += met[g*n+other]
			}
			teams[i] = append(teams[i], g)
			load[g]++
			groupLoad[g]++
		}
	}

	work := make([][]int, n)
	for _, i := range order {
		for _, g := range teams[i] {
			work[g] = append(work[g], i)
		}
	}
	p := &Plan{Design: *d, docs: docs, groupBy: groupBy, groups: groups, batches: make([][][]int, n)}
	for g, all := range work {
		count := (len(all)-1)/d.BatchSize + 1
		for b := range min(count, len(all)) {
			p.batches[g] = append(p.batches[g], all[b*len(all)/count:(b+1)*len(all)/count])
		}
	}
	return p
}
