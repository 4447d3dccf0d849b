package ratings

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/agreement"
	"github.com/argmine/argmine/internal/format/table"
)

// The layouts of a table.
const (
	Long   = "long"   // a row for each rating
	Wide   = "wide"   // a row for each item, and a column for each annotator
	Counts = "counts" // a row for each item, and a column for each label
	Cross  = "cross"  // two annotators' labels against each other
)

// Options overrule what a table's header suggests. Each may be empty.
type Options struct {
	Layout, Sheet string
	// Annotator is the one column of a long table, or the several of a wide one.
	Item, Annotator, Label []string
	Text, Group            string
	// Missing lists what stands for no rating, beside an empty cell.
	Missing []string
	// Stdin is read for the path "-".
	Stdin io.Reader
}

type reader struct {
	Options
	study           Study
	labels, people  *vocabulary
	main, relations collector
	several         bool // there is more than one table
	workbook        bool // the current one is a sheet of a workbook
}

// Read reads the ratings in some tables, which count as one. A row that cannot
// be read is one of the study's faults; a table that cannot is an error.
func Read(paths []string, opts Options) (*Study, error) {
	r := &reader{Options: opts, labels: newVocabulary(opts.Missing), people: newVocabulary(nil)}
	var sheets []*sheet
	for i, owner := range Owners(paths) {
		more, err := r.open(paths[i], owner)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, more...)
	}
	r.several = len(sheets) > 1
	for _, s := range sheets {
		if err := r.readSheet(s); err != nil {
			return nil, fmt.Errorf("%s: %w", s.place, err)
		}
	}
	if err := r.finish(); err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	return &r.study, nil
}

// Owners names the annotator of each path: by its last element without the
// extension or, where those are alike, by the whole path.
func Owners(paths []string) []string {
	names, seen := make([]string, len(paths)), map[string]bool{}
	for i, path := range paths {
		if whole, err := filepath.Abs(path); err == nil {
			path = whole
		}
		names[i] = filepath.Base(path)
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			names[i] = strings.TrimSuffix(names[i], filepath.Ext(path))
		}
		if seen[fold(names[i])] {
			return paths
		}
		seen[fold(names[i])] = true
	}
	return names
}

// open returns a file's table or, of a workbook, the largest sheet and all with the same header.
func (r *reader) open(path, owner string) (sheets []*sheet, err error) {
	var data []byte
	if path == "-" {
		path = "stdin"
		data, err = io.ReadAll(r.Stdin)
	} else {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	grids, err := table.ReadGrids(data)
	if err == nil {
		grids, err = r.chooseSheets(path, grids)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, grid := range grids {
		place := path
		if r.workbook = grid.Sheet != ""; len(grids) > 1 {
			place, owner = path+"#"+grid.Sheet, grid.Sheet
		}
		s, err := r.newSheet(place, owner, grid.Rows)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

func (r *reader) chooseSheets(path string, grids []table.Grid) ([]table.Grid, error) {
	var names []string
	for _, grid := range grids {
		if names = append(names, grid.Sheet); r.Sheet != "" && strings.EqualFold(grid.Sheet, r.Sheet) {
			return []table.Grid{grid}, nil
		}
	}
	if r.Sheet != "" && names != nil && names[0] != "" {
		return nil, fmt.Errorf("no sheet is named %q (there are %s): correct --sheet", r.Sheet, quoteList(names))
	}
	if grids = slices.DeleteFunc(grids, func(g table.Grid) bool { return len(g.Rows) == 0 }); len(grids) == 0 {
		return nil, errors.New("the table is empty")
	}
	size := func(g table.Grid) (cells int) {
		for _, row := range g.Rows[:min(len(g.Rows), 10000)] {
			cells += len(row.Cells) - 1
		}
		return cells
	}
	header := func(g table.Grid) []string {
		head := g.Rows[:min(len(g.Rows), headRows)]
		return head[findHeader(head, head)].Cells
	}
	want := header(slices.MaxFunc(grids, func(a, b table.Grid) int { return size(a) - size(b) }))
	return slices.DeleteFunc(grids, func(g table.Grid) bool {
		other := !slices.Equal(header(g), want)
		if other {
			r.warnf("%s: the sheet %q has other columns, and is left out; --sheet chooses one", path, g.Sheet)
		}
		return other
	}), nil
}

func (r *reader) readSheet(s *sheet) error {
	people := annotatorColumn
	if r.Layout == Wide || len(r.Annotator) > 1 {
		people = personColumn
	}
	err := errors.Join(
		s.claim(itemColumn, "--item", r.Item...), s.claim(people, "--annotator", r.Annotator...), s.claim(labelColumn, "--label", r.Label...),
		s.claim(textColumn, "--text", r.Text), s.claim(groupColumn, "--group", r.Group))
	if err != nil {
		return err
	}
	if groups := s.ofKind(groupColumn); groups != nil {
		r.study.GroupBy = s.names[groups[0]]
	}
	layout := r.Layout
	if layout == "" {
		if layout, err = r.detect(s); err != nil {
			return err
		}
	}
	switch {
	case layout == Long:
		return r.readLong(s)
	case layout == Wide:
		return r.readWide(s)
	case r.several:
		return errors.New("a table of counts cannot be joined with others: give it alone")
	case layout == Counts:
		return r.readCounts(s)
	default:
		return r.readCross(s)
	}
}

func (r *reader) detect(s *sheet) (string, error) {
	switch {
	case len(r.Annotator) > 1:
		return Wide, nil
	case s.ofKind(annotatorColumn) != nil || r.Label != nil:
		return Long, nil
	case s.crossRows() != nil && isCount(s.rows[0].Cells[1]):
		return Cross, nil
	}
	if sure, likely := s.holdsCounts(); sure {
		return Counts, nil
	} else if likely {
		return "", errors.New("the numbers could be labels, or counts of annotators: give --layout wide or --layout counts")
	}
	if people, _ := r.personColumns(s); len(people) < 2 && s.ofKind(labelColumn) != nil {
		return Long, nil
	}
	return Wide, nil
}

func (r *reader) finish() error {
	if r.labels.absent != nil {
		r.warnf("%s taken as no rating; --missing sets the list", quoteList(r.labels.absent))
	}
	if merged := slices.Concat(r.labels.merged, r.people.merged); merged != nil {
		r.warnf("%s taken as the same as an earlier spelling that differs only in case, spacing or form", quoteList(merged))
	}
	if r.study.Layers != nil {
		return nil
	}
	// Memory grows with annotators times labels.
	const mostLabels, mostProduct = 2000, 20_000_000
	if labels := len(r.labels.folded); labels > mostLabels || labels*len(r.people.folded) > mostProduct {
		return fmt.Errorf("%d different labels from %d annotators are too many to be categories: name the columns with --label and --annotator", labels, len(r.people.folded))
	}
	layer, err := r.layer(Labels, &r.main)
	if err == nil {
		r.warnOfStrays(layer.Table)
	}
	if r.study.Layers = []*Layer{layer}; err == nil && r.relations.ratings != nil {
		layer, err = r.layer(Relations, &r.relations)
		r.study.Layers = append(r.study.Layers, layer)
	}
	return err
}

// warnOfStrays names the labels that occur once, if they are the exception.
func (r *reader) warnOfStrays(t *agreement.Table) {
	var strays []string
	labels := t.Labels()
	for label, n := range labels {
		if n == 1 {
			strays = append(strays, label)
		}
	}
	if slices.Sort(strays); strays != nil && t.Size().Ratings >= 4*len(labels) {
		r.warnf("%s given only once: if that is a slip, correct it, or list it with --missing", quoteList(strays))
	}
}

func (r *reader) warnf(format string, args ...any) {
	r.study.Warnings = append(r.study.Warnings, fmt.Sprintf(format, args...))
}

func (r *reader) readAs(s *sheet, format string, args ...any) {
	r.study.Read = append(r.study.Read, s.place+": "+fmt.Sprintf(format, args...))
}

func (r *reader) faultf(s *sheet, row table.Row, format string, args ...any) {
	r.study.Faults = append(r.study.Faults, fmt.Errorf("%s:%d: %s", s.place, row.Line, fmt.Sprintf(format, args...)))
}
