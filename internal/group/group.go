// Package group sorts records into groups, such as SDGs or diseases, by one of
// their fields or by a table of IDs.
package group

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/table"
)

// Folder is the field whose value is the folder of a brat file, or the name of any other file.
const Folder = "folder"

// None is the group of a record that lacks the field.
const None = "(none)"

// By says how to group. With neither field set, records that have an SDG are grouped by it.
type By struct {
	// Field is a column of the input, "sdg", "year", "journal", "language" or
	// [Folder]; or, with Table, one of its columns.
	Field string
	// Table is the path of a table with a header, and IDs in its first column.
	Table string
}

// Assign returns the name of the grouping and each record's group. files[i]
// holds docs[i]. The name is empty, as are the groups, if there is no grouping.
func (by By) Assign(docs []argument.Document, files []string) (name string, groups []string, err error) {
	name = cmp.Or(by.Field, "sdg")
	value := func(i int) string { return field(&docs[i], files[i], name) }
	if by.Table != "" {
		var byID map[string]string
		if name, byID, err = by.readTable(); err != nil {
			return "", nil, fmt.Errorf("%s: %w", by.Table, err)
		}
		value = func(i int) string { return cmp.Or(byID[docs[i].ID], byID[docs[i].ID+".txt"], byID[docs[i].PMID]) }
	}
	groups, found := make([]string, len(docs)), false
	for i := range docs {
		groups[i] = cmp.Or(strings.TrimSpace(value(i)), None)
		found = found || groups[i] != None
	}
	switch {
	case found:
		return name, groups, nil
	case by == By{} || len(docs) == 0:
		return "", make([]string, len(docs)), nil
	case by.Table != "":
		return "", nil, fmt.Errorf("%s: its first column has none of the texts' IDs, such as %q", by.Table, docs[0].ID)
	}
	known := []string{Folder}
	for _, f := range docs[0].Meta {
		known = append(known, f.Name)
	}
	return "", nil, fmt.Errorf("no text has the field %q: give one of %q, or a table of IDs and groups with --groups", name, known)
}

func field(doc *argument.Document, file, name string) string {
	if i := slices.IndexFunc(doc.Meta, func(f argument.Field) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return doc.Meta[i].Value
	}
	switch name = strings.ToLower(name); {
	case name == "sdg" && len(doc.SDG) > 0:
		best := slices.MaxFunc(doc.SDG, func(a, b argument.SDGTag) int { return len(a.Terms) - len(b.Terms) })
		return strconv.Itoa(best.Goal)
	case name == "year" && doc.Year != 0:
		return strconv.Itoa(doc.Year)
	case name == "journal":
		return doc.Journal
	case name == "language":
		return doc.Language
	case name == Folder:
		if whole, err := filepath.Abs(file); err == nil && slices.Contains([]string{".ann", ".txt"}, filepath.Ext(file)) {
			file = filepath.Dir(whole)
		}
		return filepath.Base(file)
	}
	return ""
}

func (by By) readTable() (name string, groups map[string]string, err error) {
	data, err := os.ReadFile(by.Table)
	if err != nil {
		return "", nil, err
	}
	grids, err := table.ReadGrids(data)
	if err != nil {
		return "", nil, err
	}
	if len(grids) == 0 || len(grids[0].Rows) < 2 || len(grids[0].Rows[0].Cells) < 2 {
		return "", nil, fmt.Errorf("a table of groups needs a header row, a column of IDs and a column of groups")
	}
	header, column := grids[0].Rows[0].Cells, 1
	if by.Field != "" {
		if column = slices.IndexFunc(header, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), by.Field) }); column < 0 {
			return "", nil, fmt.Errorf("no column is named %q (there are %q): correct --group", by.Field, header)
		}
	}
	groups = map[string]string{}
	for _, row := range grids[0].Rows[1:] {
		id := strings.TrimSpace(row.Cells[0])
		if id == "" || column >= len(row.Cells) {
			continue
		}
		value := strings.TrimSpace(row.Cells[column])
		if earlier, ok := groups[id]; ok && earlier != value {
			return "", nil, fmt.Errorf("line %d: %q is in both %q and %q: keep one", row.Line, id, earlier, value)
		}
		groups[id] = value
	}
	return strings.TrimSpace(header[column]), groups, nil
}
