package ratings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/argmine/argmine/agreement"
)

// countColumns returns the columns that would be the labels in a table of counts.
func (s *sheet) countColumns() []int {
	columns := s.ofKind(unknown, personColumn, labelColumn)
	if len(columns) > 0 && columns[0] == 0 && (!isCount(s.rows[0].Cells[0]) || s.numbersRows(0)) {
		return columns[1:]
	}
	return columns
}

// count reads a number of annotators or items. An empty cell is 0.
func count(cell string) (int, error) {
	n, err := strconv.Atoi(cmp.Or(canonical(cell), "0"))
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%.40q is not a count: write a whole number", cell)
	}
	return n, nil
}

func isCount(cell string) bool {
	_, err := count(cell)
	return err == nil
}

func (s *sheet) counts(rows, columns []int) ([][]int, error) {
	counts := make([][]int, len(rows))
	for i, at := range rows {
		counts[i] = make([]int, len(columns))
		for k, c := range columns {
			var err error
			if counts[i][k], err = count(s.rows[at].Cells[c]); err != nil {
				return nil, fmt.Errorf("line %d: %w", s.rows[at].Line, err)
			}
		}
	}
	return counts, nil
}

func (s *sheet) allRows() []int {
	rows := make([]int, len(s.rows))
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// holdsCounts tells counts of annotators from numbers that are labels: counts
// have zeros, and the same sum on every row or, if ratings are missing, on most.
func (s *sheet) holdsCounts() (sure, likely bool) {
	columns := s.countColumns()
	if len(columns) < 2 || s.ofKind(personColumn) != nil {
		return false, false
	}
	counts, err := s.counts(s.allRows(), columns)
	if err != nil {
		return false, false
	}
	sums, zeros, greatest := map[int]int{}, false, 0
	for i, row := range counts {
		sum := 0
		for k, n := range row {
			sum, zeros, greatest = sum+n, zeros || n == 0 && s.rows[i].Cells[columns[k]] != "", max(greatest, n)
		}
		sums[sum]++
	}
	if !zeros || greatest < 2 || sums[0] > 0 {
		return false, false
	}
	return len(sums) == 1 && len(counts) > 3, 2*slices.Max(slices.Collect(maps.Values(sums))) > len(counts)
}

// readCounts reads a row for each item and a column for each label.
func (r *reader) readCounts(s *sheet) error {
	columns := s.countColumns()
	labels := s.namesOf(columns)
	counts, err := s.counts(s.allRows(), columns)
	if err != nil {
		return err
	}
	l := &Layer{Name: Labels, Items: map[string]Item{}, Groups: map[string]*agreement.Table{}, counted: map[string][]Vote{}}
	if l.Table, err = agreement.FromCounts(labels, counts); err != nil {
		return err
	}
	items := s.ofKind(itemColumn)
	if items == nil && s.kinds[0] == unknown && !slices.Contains(columns, 0) {
		items = []int{0}
	}
	var keyOf func(int) string
	l.Columns, keyOf = r.rowKeys(s, items)
	describe, groups := s.describe(), map[string][][]int{}
	for i, row := range counts {
		number, item := strconv.Itoa(i+1), describe(s.rows[i].Cells)
		item.Name = keyOf(i)
		l.Items[number] = item
		for k, n := range row {
			if n > 0 {
				l.counted[number] = append(l.counted[number], Vote{Label: labels[k], Count: n})
			}
		}
		if item.Group != "" {
			groups[item.Group] = append(groups[item.Group], row)
		}
	}
	for group, rows := range groups {
		if l.Groups[group], err = agreement.FromCounts(labels, rows); err != nil {
			return err
		}
	}
	r.readAs(s, "a row for each item, with the number of annotators who chose each of %s", quoteList(labels))
	r.study.Layers = []*Layer{l}
	return nil
}

// crossColumns returns the columns that would be the labels in a cross table.
func (s *sheet) crossColumns() (columns []int) {
	for c := 1; c < len(s.names); c++ {
		if !isTotal(s.names[c]) {
			columns = append(columns, c)
		}
	}
	return columns
}

// crossRows returns the row for each of the columns, or nil unless the rows
// are named as the columns are.
func (s *sheet) crossRows() (rows []int) {
	columns := s.crossColumns()
	if len(columns) != len(s.rows) || len(columns) < 2 {
		return nil
	}
	named := map[string]int{}
	for i, row := range s.rows {
		named[fold(row.Cells[0])] = i
	}
	for _, c := range columns {
		i, ok := named[fold(s.names[c])]
		if !ok || slices.Contains(rows, i) {
			return nil
		}
		rows = append(rows, i)
	}
	return rows
}

// readCross reads the counts of two annotators' labels against each other.
func (r *reader) readCross(s *sheet) error {
	rows, columns := s.crossRows(), s.crossColumns()
	if rows == nil {
		return errors.New("a cross table needs the same labels down its first column as along its header")
	}
	counts, err := s.counts(rows, columns)
	if err != nil {
		return err
	}
	table, err := agreement.FromCrossTable(s.namesOf(columns), counts)
	r.readAs(s, "a cross table of two annotators, with the labels %s", quoteList(s.namesOf(columns)))
	r.study.GroupBy, r.study.Layers = "", []*Layer{{Name: Labels, Table: table, Nameless: true}}
	return err
}
