// Package dedupe finds the records that are the same paper, and merges them.
package dedupe

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
)

// The keys that records are matched by, in order of trust.
const (
	byDOI = iota
	byPMID
	byTitle // with the year
	keys
)

var reasons = [keys]string{"same DOI", "same PMID", "same title and year"}

// fingerprint holds a 64-bit hash of each key, or 0 where a record lacks it.
type fingerprint [keys]uint64

var seed = maphash.MakeSeed()

func hash(key string) uint64 {
	if key == "" {
		return 0
	}
	return maphash.String(seed, key) | 1
}

func newFingerprint(doc *argument.Document) fingerprint {
	f := fingerprint{byDOI: hash(cmp.Or(clean.DOI(doc.DOI), identifier(doc.DOI))), byPMID: hash(clean.PMID(doc.PMID))}
	if title := plainTitle(doc.Title); title != "" && doc.Year != 0 && !clean.Missing(doc.Title) {
		f[byTitle] = hash(strconv.Itoa(doc.Year) + title)
	}
	return f
}

// identifier returns a malformed DOI that still tells papers apart, and "" for "n/a" or "pending".
func identifier(s string) string {
	if slices.ContainsFunc([]byte(s), func(c byte) bool { return '1' <= c && c <= '9' }) {
		return s
	}
	return ""
}

// plainTitle keeps only letters and digits, without case or accents.
func plainTitle(title string) string {
	plain := make([]byte, 0, len(title))
	for _, r := range norm.NFKD.String(title) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			plain = utf8.AppendRune(plain, unicode.ToLower(r))
		}
	}
	return string(plain)
}

// Index holds 24 bytes for each record. Its zero value is empty and ready.
type Index struct{ prints []fingerprint }

// Add adds the next record.
func (x *Index) Add(doc *argument.Document) { x.prints = append(x.prints, newFingerprint(doc)) }

// Len returns the number of records.
func (x *Index) Len() int { return len(x.prints) }

// Count returns the number of records that merging would remove.
func (x *Index) Count() int {
	n := 0
	for i, first := range x.firsts() {
		if int(first) != i {
			n++
		}
	}
	return n
}

// firsts returns, for each record, the first record that is the same paper.
func (x *Index) firsts() []int32 {
	g := groups{parent: make([]int32, len(x.prints)), ids: make([]identity, len(x.prints))}
	order := make([]int32, len(x.prints))
	for i, f := range x.prints {
		g.parent[i], order[i], g.ids[i] = int32(i), int32(i), identity{f[byDOI], f[byPMID]}
	}
	for key := range keys {
		slices.SortFunc(order, func(a, b int32) int {
			return cmp.Or(cmp.Compare(x.prints[a][key], x.prints[b][key]), cmp.Compare(a, b))
		})
		for start, end := 0, 0; start < len(order); start = end {
			value := x.prints[order[start]][key]
			for end < len(order) && x.prints[order[end]][key] == value {
				end++
			}
			if value != 0 && end-start > 1 {
				g.join(order[start:end])
			}
		}
	}
	for i := range g.parent {
		g.parent[i] = g.find(int32(i))
	}
	return g.parent
}

// identity is a group's DOI and PMID. No group has two of either.
type identity [2]uint64

// groups is a union-find forest whose roots are the earliest records.
type groups struct {
	parent []int32
	ids    []identity // of the roots
}

func (g groups) find(i int32) int32 {
	for g.parent[i] != i {
		g.parent[i] = g.parent[g.parent[i]]
		i = g.parent[i]
	}
	return i
}

// join merges records that share a key. If their identifiers conflict, it
// merges only those with the very same: a record with none could be either paper.
func (g groups) join(members []int32) {
	var all identity
	conflict := false
	for _, i := range members {
		for k, id := range g.ids[g.find(i)] {
			conflict = conflict || id != 0 && all[k] != 0 && id != all[k]
			all[k] = cmp.Or(all[k], id)
		}
	}
	firsts := map[identity]int32{}
	for _, i := range members {
		root, id := g.find(i), all
		if conflict {
			id = g.ids[root]
		}
		if first, ok := firsts[id]; ok {
			g.parent[max(root, first)] = min(root, first)
			root = min(root, first)
		}
		firsts[id], g.ids[root] = root, id
	}
}
