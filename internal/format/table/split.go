package table

import (
	"errors"
	"io"
	"strings"

	"github.com/argmine/argmine/internal/format/record"
)

// splitter cuts lines into rows. encoding/csv will not do: after a stray quote
// it either stops or swallows the rows that follow.
type splitter struct {
	sep  byte
	next func() (string, error)

	ahead []string // lines read and not yet used
	line  int      // number of the last line used
	err   error    // what next returned at the end
	width int      // cells in the header; 0 until it is known
}

// peek returns the line i places ahead.
func (s *splitter) peek(i int) (string, bool) {
	for len(s.ahead) <= i && s.err == nil {
		var line string
		if line, s.err = s.next(); s.err == nil {
			s.ahead = append(s.ahead, line)
		}
	}
	if i >= len(s.ahead) {
		return "", false
	}
	return s.ahead[i], true
}

// quoting is a way to read a cell that starts with a quote.
type quoting uint8

const (
	strict  quoting = iota // RFC 4180
	literal                // a cell that breaks the rules is plain text, quotes and all
	oneLine                // as literal, and no cell goes on to the next line
	lazy                   // only a quote before a separator or line end closes the cell
	damaged                // no reading gives a row as wide as the header
)

// row returns the next row, and how its quotes had to be read.
func (s *splitter) row() (row, quoting, error) {
	if _, ok := s.peek(0); !ok {
		return row{}, strict, s.err
	}
	how := strict
	cells, lines := s.parse(strict)
	if cells == nil {
		cells, lines, how = s.repair()
	} else if lines > 1 && !s.fits(cells) {
		// A stray quote may have paired up with one in a later row.
		if alone, _ := s.parse(oneLine); s.fits(alone) {
			cells, lines, how = alone, 1, oneLine
		}
	}
	r := row{cells, s.line + 1}
	s.line += lines
	if lines == len(s.ahead) {
		s.ahead = s.ahead[:0]
	} else {
		s.ahead = s.ahead[lines:]
	}
	return r, how, nil
}

func (s *splitter) fits(cells []string) bool {
	return s.width == 0 || len(cells) == s.width || len(cells) == s.width+1 && cells[s.width] == ""
}

func (s *splitter) repair() (cells []string, lines int, how quoting) {
	// A cell that never closes, and ends the file, is where the file was cut.
	cells, lines = s.parse(literal)
	if _, more := s.peek(lines); s.fits(cells) && (more || !neverClosed(cells[len(cells)-1])) {
		return cells, lines, literal
	}
	if cells, lines := s.parse(lazy); cells != nil && s.fits(cells) {
		return cells, lines, lazy
	}
	return cells, lines, damaged
}

func neverClosed(cell string) bool { return strings.LastIndexByte(cell, '"') == 0 }

// parse reads one row and counts its lines. It returns nil if the quotes do not allow one.
func (s *splitter) parse(how quoting) (cells []string, lines int) {
	cells = make([]string, 0, s.width)
	rest, at := s.ahead[0], 0
	for {
		cell, quoted := "", false
		if open := strings.TrimLeft(rest, " "); strings.HasPrefix(open, `"`) {
			if value, after, last, ok := s.quotedCell(open[1:], at, how); ok {
				cell, rest, at, quoted = value, after, last, true
			} else if how != literal && how != oneLine {
				return nil, 0
			}
		}
		if !quoted {
			end := strings.IndexByte(rest, s.sep)
			if end < 0 {
				end = len(rest)
			}
			cell, rest = rest[:end], rest[end:]
		}
		if cells = append(cells, cell); rest == "" || len(cells) > maxColumns {
			return cells, at + 1
		}
		rest = rest[1:]
	}
}

// maxColumns is Excel's limit, and bounds the memory that a row takes.
const maxColumns = 16384

// quotedCell reads from just after an opening quote in line at. It returns what
// follows the closing quote, from the separator on, and that line's index.
func (s *splitter) quotedCell(text string, at int, how quoting) (value, rest string, last int, ok bool) {
	var b strings.Builder
	const lineCost = 16
	lenient := how == lazy
	for first := at; b.Len()+lineCost*(at-first) <= record.MaxBytes; {
		end := strings.IndexByte(text, '"')
		if end < 0 {
			b.WriteString(text)
			b.WriteByte('\n')
			at++
			if text, ok = s.peek(at); !ok || lenient || how == oneLine {
				break
			}
			continue
		}
		after := text[end+1:]
		rest = strings.TrimLeft(after, " ")
		closes := rest == "" || rest[0] == s.sep && (!lenient || !strings.HasPrefix(rest[1:], " "))
		switch {
		case closes && b.Len() == 0:
			return text[:end], rest, at, true
		case closes:
			b.WriteString(text[:end])
			return b.String(), rest, at, true
		case strings.HasPrefix(after, `"`) && (!lenient || len(after) > 1 && after[1] != s.sep):
			after = after[1:]
		case !lenient:
			return "", "", 0, false
		}
		b.WriteString(text[:end+1])
		text = after
	}
	return "", "", 0, false
}

// headRows splits the start of a file into its first non-empty rows.
func headRows(head string, sep byte) []row {
	s := splitter{sep: sep, next: func() (line string, err error) {
		if head == "" {
			return "", io.EOF
		}
		line, head, _ = strings.Cut(head, "\n")
		return line, nil
	}}
	var rows []row
	for len(rows) < maxPreamble {
		r, _, err := s.row()
		if errors.Is(err, io.EOF) {
			break
		}
		if n, _ := r.filled(); n > 0 {
			rows = append(rows, r)
		}
	}
	return rows
}
