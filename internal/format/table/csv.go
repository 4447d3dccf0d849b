package table

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/argmine/argmine/internal/format/record"
)

// layout is how a file's text makes a table.
type layout struct {
	sep    byte
	header *Header
	names  row
	below  []row // the first rows under the header
	above  int   // the number of non-empty rows over it
}

// findLayout tries each separator, and keeps the one that gives the best header.
func findLayout(head string, opts record.Options) (best layout, ok bool) {
	for _, sep := range []byte{',', '\t', ';', '|'} {
		rows := headRows(head, sep)
		if len(rows) == 0 {
			continue
		}
		i, h := findHeader(rows, opts)
		if !ok || h.score > best.header.score || h.score == best.header.score && len(h.roles) > len(best.header.roles) {
			best, ok = layout{sep, h, rows[i], rows[i+1:], i}, true
		}
	}
	return best, ok
}

// IsCSV reports whether a text starts like a table and not like prose with commas.
func IsCSV(head string, opts record.Options) bool {
	l, ok := findLayout(head, opts)
	width := len(l.names.cells)
	if !ok || width < 2 {
		return false
	}
	even := 0
	for _, r := range l.below {
		if len(r.cells) == width {
			even++
		}
	}
	named := true // the header holds names, and no clause of a sentence
	for _, cell := range l.names.cells {
		cell = strings.TrimSpace(cell)
		named = named && strings.Count(cell, " ") < 4 && (!strings.HasSuffix(cell, ".") || len(cell) < 10)
	}
	switch score := l.header.score; {
	case score >= 6:
		return true
	case score >= 2 && l.header.Usable():
		return named && l.above == 0 || even*2 > len(l.below)
	default:
		return named && l.above == 0 && even > 0 && even >= len(l.below)*4/5 && !strings.HasPrefix(l.names.cells[1], " ")
	}
}

// StartsWithHeader reports whether a text's first line can only be a table's
// header. Such a table's cells may hold pieces of any other format.
func StartsWithHeader(head string) bool {
	first, _, _ := strings.Cut(head, "\n")
	l, ok := findLayout(first, record.Options{})
	return ok && l.header.HasAbstract() && l.header.score >= 4 && !strings.ContainsAny(first, "{<") && IsCSV(head, record.Options{})
}

// HasHeader reports whether any row at the start of a text names a known column.
func HasHeader(head string, opts record.Options) bool {
	l, ok := findLayout(head, opts)
	return ok && l.header.Usable()
}

// ReadCSV reads a table whose text starts with head.
func ReadCSV(in *record.Input, head string) error {
	l, ok := findLayout(head, in.Options)
	if !ok {
		return nil
	}
	if err := l.header.check(in.Options); err != nil {
		return in.Fault(l.names.line, err)
	}
	width := len(l.names.cells)
	s := splitter{sep: l.sep, next: in.ReadLine}
	if width == 1 {
		s.sep = '\n' // one column: commas are text
	}
	b := newBody(in, l.header, l.names)
	for {
		r, how, err := s.row()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case r.line <= l.names.line:
			if r.line == l.names.line {
				s.width = width
			}
			continue
		case how == damaged:
			err = in.Damaged(r.line, fmt.Errorf("a quote is not closed, so the row does not fit the header's %d columns: mend the quotes, or export the file again", width))
		default:
			if n, _ := r.filled(); how != strict && l.sep != '\t' { // tab-separated exports seldom quote at all
				in.Warnf(r.line, "a quote is not escaped, and is kept as text")
			} else if n > 1 && len(r.cells) < l.header.at[abstract] {
				in.Warnf(r.line, "the row ends before the abstract's column")
			}
			err = b.add(r)
		}
		if err != nil {
			return err
		}
	}
}
