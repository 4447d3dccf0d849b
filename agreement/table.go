package agreement

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Rating is the label that one annotator gave one item.
type Rating struct {
	Item, Annotator, Label string
}

// Undefined is the reason why some ratings give no figure.
type Undefined string

func (u Undefined) Error() string { return "undefined: " + string(u) }

const errAnonymous = Undefined("a table of counts does not say who gave each rating")

// origin is the form that the ratings came in. irrCAC has a variance for each.
type origin uint8

const (
	fromRatings origin = iota
	fromCounts
	fromCrossTable
)

// cell is one rating of an item.
type cell struct{ annotator, label int32 }

// Table holds ratings. It never changes, so it is safe for concurrent use.
// Its methods need memory for the ratings, and for annotators times labels.
type Table struct {
	origin                    origin
	items, annotators, labels []string // in order of first appearance

	cells  []cell
	starts []int // item i has cells[starts[i]:starts[i+1]], at least one, in order of annotator
	shared int   // items with two or more ratings
}

// New returns the table of some ratings. A rating with an empty label is a
// missing one. It is an error for an annotator to rate an item twice.
func New(ratings []Rating) (*Table, error) {
	var items, annotators, labels names
	owners, cells := make([]int32, 0, len(ratings)), make([]cell, 0, len(ratings))
	for _, r := range ratings {
		if r.Label != "" {
			owners = append(owners, items.number(r.Item))
			cells = append(cells, cell{annotators.number(r.Annotator), labels.number(r.Label)})
		}
	}
	t := &Table{items: items.list, annotators: annotators.list, labels: labels.list, cells: make([]cell, len(cells))}
	t.starts = bucket(len(t.items), len(cells), func(i int) int32 { return owners[i] }, func(to, from int) { t.cells[to] = cells[from] })

	for i := range t.items {
		row := t.row(i)
		slices.SortFunc(row, func(a, b cell) int { return int(a.annotator - b.annotator) })
		for j, c := range row[1:] {
			if c.annotator == row[j].annotator {
				return nil, fmt.Errorf("annotator %q rates item %q twice", t.annotators[c.annotator], t.items[i])
			}
		}
		if len(row) > 1 {
			t.shared++
		}
	}
	return t, nil
}

// FromCounts returns the table in which counts[i][k] annotators gave item i the
// label labels[k]. Items are named "1", "2" and so on. Figures that need to
// know the annotators are undefined for it.
func FromCounts(labels []string, counts [][]int) (*Table, error) {
	t, err := newCounted(fromCounts, labels, counts)
	if err != nil {
		return nil, err
	}
	for i, row := range counts {
		for k, n := range row {
			for range n {
				t.cells = append(t.cells, cell{label: int32(k)})
			}
		}
		t.endItem(i + 1)
	}
	return t, nil
}

// FromCrossTable returns the table of two annotators, "rows" and "columns", in
// which counts[j][k] items got labels[j] from the first and labels[k] from the
// second. Items are named "1", "2" and so on.
func FromCrossTable(labels []string, counts [][]int) (*Table, error) {
	if len(counts) != len(labels) {
		return nil, fmt.Errorf("the cross table has %d rows for %d labels", len(counts), len(labels))
	}
	t, err := newCounted(fromCrossTable, labels, counts)
	if err != nil {
		return nil, err
	}
	t.annotators = []string{"rows", "columns"}
	for j, row := range counts {
		for k, n := range row {
			for range n {
				t.cells = append(t.cells, cell{0, int32(j)}, cell{1, int32(k)})
				t.endItem(len(t.items) + 1)
			}
		}
	}
	return t, nil
}

// maxCount bounds the memory that a few large counts can ask for.
const maxCount = 10_000_000

func newCounted(from origin, labels []string, counts [][]int) (*Table, error) {
	if sorted := slices.Sorted(slices.Values(labels)); len(slices.Compact(sorted)) < len(labels) || slices.Contains(labels, "") {
		return nil, errors.New("each label needs a name of its own")
	}
	total := 0
	for i, row := range counts {
		if len(row) != len(labels) {
			return nil, fmt.Errorf("row %d has %d counts for %d labels", i+1, len(row), len(labels))
		}
		for _, n := range row {
			if n < 0 {
				return nil, fmt.Errorf("row %d has the negative count %d", i+1, n)
			}
			if n > maxCount-total {
				return nil, fmt.Errorf("the counts add up to more than the limit of %d", maxCount)
			}
			total += n
		}
	}
	return &Table{origin: from, labels: slices.Clone(labels), starts: []int{0}}, nil
}

// endItem makes an item of the cells that were added since the last one, if any were.
func (t *Table) endItem(number int) {
	size := len(t.cells) - t.starts[len(t.items)]
	if size > 0 {
		t.items, t.starts = append(t.items, strconv.Itoa(number)), append(t.starts, len(t.cells))
	}
	if size > 1 {
		t.shared++
	}
}

func (t *Table) row(item int) []cell { return t.cells[t.starts[item]:t.starts[item+1]] }

// Size counts what a [Table] holds.
type Size struct {
	Items      int
	Shared     int // items with two or more ratings
	Annotators int // zero for a table of counts
	Ratings    int
}

// Size returns the table's counts.
func (t *Table) Size() Size { return Size{len(t.items), t.shared, len(t.annotators), len(t.cells)} }

// Labels returns each label with the number of ratings that gave it.
func (t *Table) Labels() map[string]int {
	totals := make([]int, len(t.labels))
	for _, c := range t.cells {
		totals[c.label]++
	}
	labels := make(map[string]int, len(totals))
	for k, n := range totals {
		labels[t.labels[k]] = n
	}
	return labels
}

// names numbers strings in order of first appearance.
type names struct {
	list    []string
	numbers map[string]int32
	last    int32
}

func (n *names) number(name string) int32 {
	if n.list == nil {
		n.numbers = map[string]int32{}
	} else if n.list[n.last] == name { // ratings mostly come item by item
		return n.last
	}
	var known bool
	if n.last, known = n.numbers[name]; !known {
		n.last = int32(len(n.list))
		n.list, n.numbers[name] = append(n.list, name), n.last
	}
	return n.last
}

// bucket is a stable counting sort of n things by a key below keys. It calls
// move for each, and returns where each key starts, and then n.
func bucket(keys, n int, key func(i int) int32, move func(to, from int)) []int {
	starts := make([]int, keys+2)
	for i := range n {
		starts[key(i)+2]++
	}
	for k := range keys {
		starts[k+2] += starts[k+1]
	}
	for i := range n {
		next := &starts[key(i)+1]
		move(*next, i)
		*next++
	}
	return starts[:keys+1]
}
