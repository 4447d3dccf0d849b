package curate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/page"
	"github.com/argmine/argmine/internal/ratings"
)

// Splitting says how to split a corpus.
type Splitting struct {
	// Folds is the number of folds, or 0 to leave out one group at a time.
	Folds int
	// Dev is the share of what a fold does not test on that is for development.
	Dev  float64
	Seed uint64
}

// The parts of a fold, which name its files.
const (
	train = iota
	dev
	test
)

var partNames = [...]string{"train", "dev", "test"}

// Splits is a corpus in folds.
type Splits struct {
	names    []string
	folds    [][3][]argument.Document
	together int // texts that are with an earlier duplicate
}

// family is a text and its duplicates, which are never parted. It is in the group of its first text.
type family struct {
	members []int
	group   string
	fold    int
}

// Split makes folds in which every text is tested on exactly once. Each group
// is spread evenly over the folds and the development sets, unless it is a fold itself.
func (c *Corpus) Split(how Splitting) (*Splits, error) {
	families, rng := c.families(), rand.New(rand.NewPCG(how.Seed, 0))
	s := &Splits{together: len(c.docs) - len(families)}
	shuffle := func() {
		rng.Shuffle(len(families), func(i, j int) { families[i], families[j] = families[j], families[i] })
		slices.SortStableFunc(families, func(a, b family) int { return ratings.CompareNames(a.group, b.group) })
	}
	shuffle()
	switch {
	case how.Folds == 0:
		if s.names = foldByGroup(families); len(s.names) < 2 {
			return nil, errors.New("leaving one group out needs at least two groups: name their field with --group")
		}
	case how.Folds > len(families):
		return nil, fmt.Errorf("%d folds need more than %s: lower --folds", how.Folds, page.Count(len(families), "different text"))
	default:
		s.names = foldEvenly(families, how.Folds)
	}

	s.folds = make([][3][]argument.Document, len(s.names))
	for f := range s.folds {
		shuffle()
		parts, seen, held := make([]int, len(c.docs)), 0, 0
		for _, fam := range families {
			part := test
			if fam.fold != f {
				part, seen = train, seen+len(fam.members)
				if float64(held+len(fam.members)) <= math.Round(how.Dev*float64(seen)) {
					part, held = dev, held+len(fam.members)
				}
			}
			for _, i := range fam.members {
				parts[i] = part
			}
		}
		for i, part := range parts {
			s.folds[f][part] = append(s.folds[f][part], c.docs[i])
		}
		if s.folds[f][train] == nil || how.Dev > 0 && held == 0 {
			return nil, fmt.Errorf("%s leaves %s, too few for both training and development: change --dev", s.names[f], page.Count(seen, "text"))
		}
	}
	return s, nil
}

func (c *Corpus) families() (families []family) {
	places := map[int]int{}
	for i, first := range originals(c.docs) {
		if first == i {
			places[i], families = len(families), append(families, family{group: c.groups[i]})
		}
		families[places[first]].members = append(families[places[first]].members, i)
	}
	return families
}

// foldEvenly deals the families, which are in order of group, to the smallest fold.
func foldEvenly(families []family, folds int) (names []string) {
	sizes := make([]int, folds)
	slices.SortStableFunc(families, func(a, b family) int { return cmp.Compare(len(b.members), len(a.members)) })
	for i := range families {
		families[i].fold = slices.Index(sizes, slices.Min(sizes))
		sizes[families[i].fold] += len(families[i].members)
	}
	for f := range folds {
		names = append(names, fmt.Sprint("fold", f+1))
	}
	return names
}

// foldByGroup makes a fold of each group. The families are in order of group.
func foldByGroup(families []family) (names []string) {
	for i, fam := range families {
		if i == 0 || fam.group != families[i-1].group {
			name := "test_" + strings.Map(func(r rune) rune {
				if unicode.IsLetter(r) || unicode.IsDigit(r) {
					return unicode.ToLower(r)
				}
				return '-'
			}, fmt.Sprintf("%.40s", fam.group))
			for slices.Contains(names, name) {
				name += fmt.Sprint("-", len(names)+1)
			}
			names = append(names, name)
		}
		families[i].fold = len(names) - 1
	}
	return names
}

// Write writes a folder for each fold, with train.jsonl, dev.jsonl and test.jsonl.
func (s *Splits) Write(dir string) error {
	for f, fold := range s.folds {
		folder := filepath.Join(dir, s.names[f])
		if err := os.Mkdir(folder, 0o777); err != nil {
			return err
		}
		for part, docs := range fold {
			if docs == nil {
				continue
			}
			if err := corpus.Save(filepath.Join(folder, partNames[part]+".jsonl"), docs); err != nil {
				return err
			}
		}
	}
	return nil
}

// Page gives the size of each part.
func (s *Splits) Page() *page.Page {
	p, t := &page.Page{}, page.Table{Head: []string{"Fold", "Train", "Dev", "Test"}}
	for f, fold := range s.folds {
		t.Add(s.names[f], strconv.Itoa(len(fold[train])), strconv.Itoa(len(fold[dev])), strconv.Itoa(len(fold[test])))
	}
	if p.Table(t); s.together > 0 {
		p.Textf("%s kept with the first text like it.", page.Count(s.together, "duplicate"))
	}
	return p
}
