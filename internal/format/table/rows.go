package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/format/record"
)

// maxPreamble is the number of non-empty rows that are searched for the header.
const maxPreamble = 50

type row struct {
	cells []string
	line  int
}

// filled counts the cells that hold something, and returns the last one's index.
func (r row) filled() (n, last int) {
	for i, cell := range r.cells {
		if strings.TrimSpace(cell) != "" {
			n, last = n+1, i
		}
	}
	return n, last
}

// findHeader returns the row that names the most known columns or, if none
// does, the first of the widest. rows must not be empty.
func findHeader(rows []row, opts record.Options) (index int, header *Header) {
	widest := 0
	for i, r := range rows {
		h := NewHeader(r.cells, opts)
		n, _ := r.filled()
		if header == nil || h.score > header.score || h.score == header.score && n > widest {
			index, header, widest = i, h, n
		}
	}
	return index, header
}

// check explains why a header will not do.
func (h *Header) check(opts record.Options) error {
	switch {
	case opts.AbstractColumn != "" && h.at[abstract] == 0:
		return fmt.Errorf("no column is named %q (there are %s): correct --abstract-column", opts.AbstractColumn, h.Names())
	case opts.TitleColumn != "" && h.at[title] == 0:
		return fmt.Errorf("no column is named %q (there are %s): correct --title-column", opts.TitleColumn, h.Names())
	case !h.Usable():
		return fmt.Errorf("no column is known as an abstract or title (there are %s): name it with --abstract-column, or add a header row", h.Names())
	}
	return nil
}

// body turns the rows below a header into records.
type body struct {
	in     *record.Input
	header *Header
	names  []string // the header as it was written
}

func newBody(in *record.Input, header *Header, names row) body {
	if !header.HasAbstract() {
		in.Advice = header.advice()
	}
	return body{in, header, names.cells}
}

func (b body) add(r row) error {
	h := b.header
	n, last := r.filled()
	switch {
	case n == 0 || slices.Equal(r.cells, b.names): // joined files repeat their header
		return nil
	case n == 1 && b.isNote(r, last):
		b.in.Warnf(r.line, "the row is a note, not a record, and is left out: %.60q", r.cells[last])
		return nil
	case last >= len(h.roles):
		b.in.Warnf(r.line, "the row has %d cells and the header %d, so values may be in the wrong columns: check its separators and quotes", last+1, len(h.roles))
	}
	doc := h.Document(r.cells)
	if first := firstValue(r); doc.Text == "" && doc.DOI == "" && doc.PMID == "" && totals[plain(first)] {
		b.in.Warnf(r.line, "the row %q is a sum, not a record, and is left out", first)
		return nil
	}
	if h.at[title] > 0 && doc.Title == "" && doc.Text == "" && doc.DOI == "" && doc.PMID == "" {
		b.in.Warnf(r.line, "the row has no title, abstract, DOI or PMID: it is kept, but may not be a record")
	}
	return b.in.Emit(doc, r.line)
}

var totals = map[string]bool{"total": true, "totals": true, "grandtotal": true, "sum": true}

func firstValue(r row) string {
	return r.cells[slices.IndexFunc(r.cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })]
}

// isNote reports whether a row's only value is a remark below or between records.
func (b body) isNote(r row, i int) bool {
	if len(r.cells) == 1 && len(b.header.roles) > 2 && b.header.roles[0] != abstract {
		return true
	}
	if i >= len(b.header.roles) {
		return true
	}
	role := b.header.roles[i]
	return role != abstract && role != title && strings.Contains(strings.TrimSpace(r.cells[i]), " ")
}
