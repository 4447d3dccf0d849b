package ratings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/agreement"
)

// readLong reads a row for each rating. A table with no column of annotators is one annotator's.
func (r *reader) readLong(s *sheet) error {
	who := s.ofKind(annotatorColumn)
	if len(who) > 1 {
		return fmt.Errorf("%s could each name the annotator: choose one with --annotator", quoteList(s.namesOf(who)))
	}
	labels, err := r.labelColumns(s, who)
	if err != nil {
		return err
	}
	items := r.keyColumns(s, who, labels)
	if len(items) == 0 {
		return fmt.Errorf("no column is known to name the items (there are %s): name it with --item", quoteList(s.names))
	}
	by := fmt.Sprintf("all by %q", s.owner)
	if who != nil {
		by = "annotators in " + quoteList(s.namesOf(who))
	}
	r.readAs(s, "a row for each rating, with items in %s, labels in %s, and %s", quoteList(s.namesOf(items)), quoteList(s.namesOf(labels)), by)
	if err := r.main.begin(s.namesOf(items), len(s.rows)); err != nil {
		return err
	}
	links := slices.Concat(s.ofKind(targetColumn), s.ofKind(relationColumn))
	if len(links) != 2 || s.kinds[links[0]] == s.kinds[links[1]] {
		links = nil
	} else {
		r.readAs(s, "each item's relation is its target in %q together with its type in %q", s.names[links[0]], s.names[links[1]])
		if err := r.relations.begin(s.namesOf(items), len(s.rows)); err != nil {
			return err
		}
	}

	describe := s.describe()
	for _, row := range s.rows {
		rating := agreement.Rating{Item: key(row.Cells, items), Annotator: s.owner, Label: r.label(row.Cells, labels)}
		if who != nil {
			rating.Annotator = r.people.get(row.Cells[who[0]])
		}
		blank := slices.IndexFunc(items, func(c int) bool { return row.Cells[c] == "" || slices.Contains(r.Missing, row.Cells[c]) })
		switch {
		case rating.Label == "" && (rating.Annotator == "" || blank >= 0):
		case rating.Annotator == "":
			r.faultf(s, row, "the label %q has no annotator: fill in %q", rating.Label, s.names[who[0]])
		case blank >= 0:
			r.faultf(s, row, "the label %q has no item: fill in %q on every row, or name other columns with --item", rating.Label, s.names[items[blank]])
		default:
			item := describe(row.Cells)
			r.main.add(rating, place{s, row.Line})
			r.main.describe(rating.Item, item)
			if links != nil && rating.Label != "" {
				rating.Label = r.link(row.Cells[links[0]], row.Cells[links[1]])
				r.relations.add(rating, place{s, row.Line})
				r.relations.describe(rating.Item, item)
			}
		}
	}
	return nil
}

// label joins a row's labels. It is missing if any of them is.
func (r *reader) label(cells []string, columns []int) string {
	label := r.labels.get(cells[columns[0]])
	for _, c := range columns[1:] {
		part := r.labels.get(cells[c])
		if label == "" || part == "" {
			return ""
		}
		label += " + " + part
	}
	return label
}

// link names a relation. On a row that has a label, an empty one means that there is no link.
func (r *reader) link(target, relation string) string {
	if relation = fold(relation); r.labels.isMissing(relation) || relation == "none" {
		return "none"
	}
	return strings.TrimSpace(relation + " → " + canonical(target))
}

func (r *reader) labelColumns(s *sheet, who []int) ([]int, error) {
	known := s.ofKind(labelColumn)
	if r.Label != nil {
		return known, nil
	}
	if known != nil {
		rank := func(c int) int { return slices.Index(labelNames, plain(s.names[c])) }
		return []int{slices.MinFunc(known, func(a, b int) int { return rank(a) - rank(b) })}, nil
	}
	others := s.ofKind(unknown)
	if len(others) > 1 && who != nil && s.ofKind(itemColumn) == nil { // those before the annotator name the item
		others = slices.DeleteFunc(others, func(c int) bool { return c < who[0] })
	}
	if len(others) != 1 {
		return nil, fmt.Errorf("it is not clear which column holds the labels (there are %s): name it with --label", quoteList(s.names))
	}
	return others, nil
}

// keyColumns returns the columns that together name an item.
func (r *reader) keyColumns(s *sheet, who, labels []int) []int {
	items := s.ofKind(itemColumn)
	if r.Item != nil {
		return items
	}
	if items == nil {
		items = slices.DeleteFunc(s.ofKind(unknown), func(c int) bool { return c >= slices.Min(slices.Concat(who, labels)) })
	}
	// A column that differs on every row numbers the ratings, unless all do.
	if who != nil && len(items) > 1 {
		if shared := slices.DeleteFunc(slices.Clone(items), func(c int) bool { return s.repeats([]int{c}, 1) == 0 }); len(shared) > 0 &&
			len(shared) < len(items) && s.repeats(slices.Concat(shared, who), 1) == 0 {
			items = shared
		}
	}
	// Numbers may start again in each group, and a sentence may have no number but its text.
	extras := s.ofKind(groupColumn, textColumn)
	if len(items) == 0 {
		items = s.ofKind(textColumn)
	}
	if len(items) == 0 || extras == nil {
		return items
	}
	clashes := s.repeats(slices.Concat(items, who), -1)
	for _, c := range extras {
		if clashes == 0 {
			break
		}
		if n := s.repeats(slices.Concat(items, who, []int{c}), -1); 2*n < clashes {
			items, clashes = append(items, c), n
		}
	}
	return items
}
