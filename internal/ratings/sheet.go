package ratings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/format/table"
)

// sheet is one table with its header found and its cells trimmed.
type sheet struct {
	place string // the file, and the sheet if the workbook has several
	owner string // the annotator, if the table names none
	names []string
	kinds []kind
	rows  []table.Row // each as wide as names
}

// headRows is the number of rows that are searched for the header.
const headRows = 30

func (r *reader) newSheet(place, owner string, rows []table.Row) (*sheet, error) {
	if len(rows) < 2 {
		return nil, errors.New("no ratings found: a table needs a header row, and ratings below it")
	}
	for _, row := range rows {
		for i, cell := range row.Cells {
			row.Cells[i] = strings.TrimSpace(cell)
		}
	}
	at := findHeader(rows[:min(len(rows)-1, headRows)], rows[:min(len(rows), 2*headRows)])
	s := &sheet{place: place, owner: owner, names: trimEnd(rows[at].Cells)}
	for _, name := range s.names {
		s.kinds = append(s.kinds, kindOf(name))
	}
	if at > 0 {
		r.warnf("%s: the header is taken to be line %d, and the rows above it are left out", place, rows[at].Line)
	}
	short := tally{}
	s.rows = rows[at+1 : at+1]
	for _, row := range rows[at+1:] {
		cells := trimEnd(row.Cells)
		switch {
		case slices.Equal(cells, s.names): // joined files repeat their header
		case row.Damaged:
			r.faultf(s, row, "a quote is not closed: mend the quotes")
		case len(cells) > len(s.names):
			r.faultf(s, row, "the row has %d cells and the header %d: check its separators and quotes", len(cells), len(s.names))
		case len(s.names) > 1 && filled(cells) == 1 && strings.Contains(cells[0], " ") && s.kinds[0] != textColumn && len(row.Cells) < len(s.names):
			r.warnf("%s:%d: the row is a note, and is left out: %.60q", place, row.Line, cells[0])
		case filled(cells) > 0 && isTotal(cells[slices.IndexFunc(cells, func(c string) bool { return c != "" })]):
			r.warnf("%s:%d: the row of totals is left out", place, row.Line)
		default:
			if missing := len(s.names) - len(row.Cells); missing > 0 {
				row.Cells = append(row.Cells, make([]string, missing)...)
				short.add(row.Line)
			}
			s.rows = append(s.rows, row)
		}
	}
	if short.count > 0 && !r.workbook { // a workbook never stores the empty cells at the end of a row
		r.warnf("%s:%d: the row ends early, so its last cells are taken as empty%s", place, short.first, short.more())
	}
	if len(s.rows) == 0 {
		return nil, errors.New("no ratings found below the header")
	}
	return s, nil
}

// findHeader returns the first candidate that is as full as most rows, unless a
// later one names more kinds of column.
func findHeader(candidates, sample []table.Row) int {
	sizes := make([]int, len(sample))
	for i, row := range sample {
		sizes[i] = filled(row.Cells)
	}
	slices.Sort(sizes)
	best, bestKnown := -1, 0
	for i, row := range candidates {
		size, known := filled(row.Cells), map[kind]bool{}
		if row.Cells[0] == "" { // the corner, or R's column of row names
			size++
		}
		for _, cell := range row.Cells {
			if k := kindOf(cell); k != unknown && k != personColumn && k != asideColumn {
				known[k] = true
			}
		}
		if size >= sizes[len(sizes)/2] && (best < 0 || len(known) > max(bestKnown, 1)) {
			best, bestKnown = i, len(known)
		}
	}
	return max(best, 0)
}

func isTotal(cell string) bool {
	return slices.ContainsFunc([]string{"total", "totals", "grand total", "sum"}, func(word string) bool { return strings.EqualFold(cell, word) })
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

func trimEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// tally counts the rows that one warning stands for.
type tally struct{ first, count int }

func (t *tally) add(line int) {
	if t.count++; t.count == 1 {
		t.first = line
	}
}

func (t *tally) more() string {
	if t.count < 2 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", t.count-1)
}

// ofKind returns the columns of a kind.
func (s *sheet) ofKind(kinds ...kind) (columns []int) {
	for i, k := range s.kinds {
		if slices.Contains(kinds, k) {
			columns = append(columns, i)
		}
	}
	return columns
}

// claim makes the columns that a flag names the only ones of their kind.
func (s *sheet) claim(k kind, flag string, names ...string) error {
	if len(names) == 0 || names[0] == "" {
		return nil
	}
	for _, i := range s.ofKind(k) {
		s.kinds[i] = asideColumn
	}
	for _, name := range names {
		i, err := s.column(flag, name)
		if err != nil {
			return err
		}
		s.kinds[i] = k
	}
	return nil
}

func (s *sheet) column(flag, name string) (int, error) {
	i := slices.Index(s.names, name)
	if i < 0 && plain(name) != "" {
		i = slices.IndexFunc(s.names, func(n string) bool { return plain(n) == plain(name) })
	}
	if i < 0 {
		return 0, fmt.Errorf("no column is named %q (there are %s): correct %s", name, quoteList(s.names), flag)
	}
	return i, nil
}

func (s *sheet) namesOf(columns []int) []string { return pick(s.names, columns) }

func pick(cells []string, columns []int) []string {
	picked := make([]string, len(columns))
	for i, c := range columns {
		picked[i] = cells[c]
	}
	return picked
}

// key returns the item that a row's cells name. A spreadsheet may have turned 7 into 7.0.
func key(cells []string, columns []int) string {
	if len(columns) == 1 {
		return canonical(cells[columns[0]])
	}
	parts := pick(cells, columns)
	for i, part := range parts {
		parts[i] = canonical(part)
	}
	return Key(parts...)
}

// repeats counts the rows whose cells in some columns are those of an earlier row, up to a limit.
func (s *sheet) repeats(columns []int, limit int) (n int) {
	seen := map[string]bool{}
	for _, row := range s.rows {
		if k := key(row.Cells, columns); !seen[k] {
			seen[k] = true
		} else if n++; n == limit {
			break
		}
	}
	return n
}

// describe returns a function that gives a row's text and group.
func (s *sheet) describe() func(cells []string) Item {
	texts, groups := s.ofKind(textColumn), s.ofKind(groupColumn)
	if len(texts) == 0 { // a column such as "sentence" may hold the number or the words
		texts = slices.DeleteFunc(s.ofKind(itemColumn), func(c int) bool { return strings.Count(s.rows[0].Cells[c], " ") < 3 })
	}
	return func(cells []string) (item Item) {
		if len(texts) > 0 {
			item.Text = cells[texts[len(texts)-1]]
		}
		if len(groups) > 0 {
			item.Group = canonical(cells[groups[0]])
		}
		return item
	}
}

// quoteList spells the first few of some names.
func quoteList(names []string) string {
	const most = 15
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%.40q", names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
