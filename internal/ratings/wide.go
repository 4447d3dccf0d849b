package ratings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/argmine/argmine/agreement"
)

// readWide reads a row for each item and a column for each annotator.
func (r *reader) readWide(s *sheet) error {
	people, values := r.personColumns(s)
	if len(people) == 0 {
		return fmt.Errorf("no two columns (there are %s) hold the same labels: for a column for each annotator, list them with --annotator; for a row for each rating, give --item, --annotator and --label", quoteList(s.names))
	}
	if r.Annotator == nil && r.Layout == "" && !slices.ContainsFunc(people, func(c int) bool { return values[fold(s.names[c])] == 0 && s.names[c] != "" }) {
		return errors.New("the first row holds labels: add a header row that names the annotators or, if these are their names, give --layout wide")
	}
	names := s.namesOf(people)
	for i, name := range names {
		if names[i] = r.people.get(name); name == "" || slices.Index(names, names[i]) < i {
			return fmt.Errorf("column %d has no name, or that of an earlier one (%q): give each annotator a name of their own", people[i]+1, name)
		}
	}
	items := s.ofKind(itemColumn)
	if items == nil && !slices.Contains(people, 0) && s.kinds[0] == unknown && s.repeats([]int{0}, 1) == 0 {
		items = []int{0}
	}
	columns, keyOf := r.rowKeys(s, items)
	r.readAs(s, "a row for each item, named by %s, and a column for each annotator: %s", quoteList(columns), quoteList(names))
	unused := slices.DeleteFunc(s.ofKind(unknown, labelColumn, asideColumn), func(c int) bool { return slices.Contains(people, c) || slices.Contains(items, c) })
	if len(unused) > 0 && r.Annotator == nil {
		r.warnf("%s: %s not taken as an annotator; --annotator lists the annotators' columns", s.place, quoteList(s.namesOf(unused)))
	}
	if err := r.main.begin(columns, len(s.rows)*len(people)); err != nil {
		return err
	}
	describe := s.describe()
	for i, row := range s.rows {
		item := keyOf(i)
		r.main.describe(item, describe(row.Cells))
		for j, c := range people {
			r.main.add(agreement.Rating{Item: item, Annotator: names[j], Label: r.labels.get(row.Cells[c])}, place{s, row.Line})
		}
	}
	return nil
}

// rowKeys names each row, with its line where the items' columns do not tell rows apart.
func (r *reader) rowKeys(s *sheet, items []int) (columns []string, keyOf func(row int) string) {
	columns = s.namesOf(items)
	if len(items) > 0 {
		n := s.repeats(items, -1)
		if n == 0 {
			return columns, func(i int) string { return key(s.rows[i].Cells, items) }
		}
		r.warnf("%s: %d rows have the %s of an earlier row; each row counts as an item of its own", s.place, n, quoteList(columns))
	}
	return append(columns, "line"), func(i int) string {
		line := strconv.Itoa(s.rows[i].Line)
		if r.several {
			line = s.place + ":" + line
		}
		if len(items) == 0 {
			return line
		}
		return Key(key(s.rows[i].Cells, items), line)
	}
}

// personColumns returns the columns that are named as an annotator's, and those
// whose values mostly occur in other columns too. It also returns, for each
// value, the number of columns that hold it.
func (r *reader) personColumns(s *sheet) (people []int, values map[string]int) {
	if r.Annotator != nil {
		return s.ofKind(personColumn), nil
	}
	candidates := s.ofKind(unknown, personColumn)
	if len(candidates) > 0 && s.kinds[candidates[0]] == unknown && s.numbersRows(candidates[0]) {
		candidates = candidates[1:]
	}
	counts, values := make([]map[string]int, len(s.names)), map[string]int{}
	for _, c := range candidates {
		spellings := map[string]int{}
		for _, row := range s.rows {
			spellings[row.Cells[c]]++
		}
		counts[c] = map[string]int{}
		for spelling, n := range spellings {
			if value := fold(spelling); !r.labels.isMissing(value) {
				if counts[c][value] += n; counts[c][value] == n {
					values[value]++
				}
			}
		}
	}
	for _, c := range candidates {
		var common, all int
		for value, n := range counts[c] {
			if all += n; values[value] > 1 {
				common += n
			}
		}
		if s.kinds[c] == personColumn || all > 0 && 2*common >= all {
			people = append(people, c)
		}
	}
	if len(people) < 2 && len(candidates) <= 2 && s.ofKind(labelColumn) == nil && s.isPlainWide(candidates) {
		return candidates, values
	}
	return people, values
}

// isPlainWide reports whether one or two columns can only be annotators, as
// each row names an item of its own.
func (s *sheet) isPlainWide(candidates []int) bool {
	items := s.ofKind(itemColumn)
	return len(candidates) > 0 && items != nil && s.repeats(items, 1) == 0
}

// numbersRows reports whether a column counts up from 0 or 1, on enough rows to rule out labels.
func (s *sheet) numbersRows(c int) bool {
	first, err := strconv.Atoi(s.rows[0].Cells[c])
	if err != nil || first > 1 || len(s.rows) < 4 && s.names[c] != "" {
		return false
	}
	for i, row := range s.rows {
		if row.Cells[c] != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}
