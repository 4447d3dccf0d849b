package annotation

import (
	"errors"
	"fmt"
	"maps"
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

// Assign deals the abstracts round the annotators group by group, so that loads
// differ by at most one, overall and within each group. It then mixes the teams
// until all pairs meet about equally often. Every annotator gets the abstracts
// in the same random order, so that agreement can be measured as soon as the
// first batches are done.
func (d *Design) Assign(docs []argument.Document, groupBy string, groups []string) *Plan {
	rng, n := rand.New(rand.NewPCG(d.Seed, 0)), len(d.Annotators)
	order, peers := rng.Perm(len(docs)), map[string][]int{}
	for _, i := range order {
		peers[groups[i]] = append(peers[groups[i]], i)
	}
	teams, next := make([][]int, len(docs)), 0
	for _, group := range slices.Sorted(maps.Keys(peers)) {
		for _, i := range peers[group] {
			for range d.Overlap {
				teams[i], next = append(teams[i], next), (next+1)%n
			}
		}
	}
	mix(teams, n, rng, func(i int) []int { return peers[groups[i]] })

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

// mix swaps annotators between abstracts of one group, which changes no load,
// whenever that does not raise the sum of the squares of how often each pair meets.
func mix(teams [][]int, annotators int, rng *rand.Rand, peers func(abstract int) []int) {
	const triesPerAbstract = 200
	met, squares := make([]int, annotators*annotators), 0
	count := func(team []int, change int) {
		for i, a := range team {
			for _, b := range team[:i] {
				n := &met[min(a, b)*annotators+max(a, b)]
				squares += change * (2**n + change)
				*n += change
			}
		}
	}
	swap := func(first, second []int, a, b int) {
		count(first, -1)
		count(second, -1)
		first[a], second[b] = second[b], first[a]
		count(first, 1)
		count(second, 1)
	}
	for _, team := range teams {
		count(team, 1)
	}
	for try := range triesPerAbstract * len(teams) {
		i := try % len(teams)
		first, second := teams[i], teams[peers(i)[rng.IntN(len(peers(i)))]]
		a, b := rng.IntN(len(first)), rng.IntN(len(second))
		if slices.Contains(second, first[a]) || slices.Contains(first, second[b]) {
			continue
		}
		before := squares
		if swap(first, second, a, b); squares > before {
			swap(first, second, a, b)
		}
	}
}
