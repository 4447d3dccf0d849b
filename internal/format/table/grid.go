package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/argmine/argmine/internal/format/charset"
)

// Grid is the non-empty rows of a sheet or a CSV file, for tables that hold
// something other than records.
type Grid struct {
	Sheet string // empty for CSV
	Rows  []Row
}

// Row is one row of a [Grid].
type Row struct {
	Cells   []string
	Line    int
	Damaged bool // a quote is not closed
}

// ReadGrids reads every sheet of a workbook, or CSV with any common separator and encoding.
func ReadGrids(data []byte) ([]Grid, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return workbookGrids(data)
	}
	var decoded strings.Builder
	decoded.Grow(len(data))
	if _, err := io.Copy(&decoded, charset.NewReader(bytes.NewReader(data), data)); err != nil {
		return nil, err
	}
	text := decoded.String()
	head := text[:min(len(text), 64<<10)]
	if charset.Binary([]byte(head)) {
		return nil, errors.New("not a table: save it as CSV, TSV or xlsx")
	}
	s := splitter{next: func() (line string, err error) {
		if text == "" {
			return "", io.EOF
		}
		line, text, _ = strings.Cut(text, "\n")
		return line, nil
	}}
	s.sep, s.width = evenSeparator(head)
	grid := Grid{Rows: make([]Row, 0, strings.Count(text, "\n")+1)}
	for {
		r, how, err := s.row()
		if errors.Is(err, io.EOF) {
			return []Grid{grid}, nil
		}
		if n, _ := r.filled(); n > 0 {
			grid.Rows = append(grid.Rows, Row{r.cells, r.line, how == damaged})
		}
	}
}

// evenSeparator returns the separator that gives most rows one width, and that width.
func evenSeparator(head string) (sep byte, width int) {
	sep, most := byte(','), 0
	for _, candidate := range []byte{'\t', ';', ',', '|'} {
		rows := map[int]int{}
		for _, r := range headRows(head, candidate) {
			n := len(r.cells)
			if rows[n]++; n > 1 && (rows[n] > most || rows[n] == most && n > width) {
				sep, width, most = candidate, n, rows[n]
			}
		}
	}
	return sep, width
}

func workbookGrids(data []byte) ([]Grid, error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxWorkbook})
	if err != nil {
		return nil, fmt.Errorf("the workbook cannot be opened (%w): save it again, or as CSV", err)
	}
	defer book.Close()
	var grids []Grid
	for _, name := range book.GetSheetList() {
		grid := Grid{Sheet: name}
		err := eachRow(book, name, func(r row) error {
			grid.Rows = append(grid.Rows, Row{Cells: r.cells, Line: r.line})
			return nil
		})
		if err != nil {
			return nil, err
		}
		grids = append(grids, grid)
	}
	return grids, nil
}
