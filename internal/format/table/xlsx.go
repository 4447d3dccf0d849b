package table

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"github.com/argmine/argmine/internal/format/record"
)

// maxWorkbook bounds a workbook's unpacked size, in bytes.
const maxWorkbook = 4 << 30

type sheet struct {
	name   string
	header *Header
	names  row
}

// ReadXLSX reads every sheet that has a column of abstracts or, if none has,
// the sheet with the best header. A record's line is its row.
func ReadXLSX(in *record.Input, r io.ReaderAt, size int64) error {
	damage := checkSheets(r, size)
	if errors.Is(damage, record.ErrTooDeep) {
		return damage
	}
	err := readBook(in, io.NewSectionReader(r, 0, size))
	if damage == nil || errors.Is(err, record.ErrStop) {
		return err
	}
	return fmt.Errorf("the workbook is damaged (%w), so rows may be missing: save it again, or as CSV", damage)
}

// checkSheets finds broken XML, at which excelize stops as if the sheet ended there.
func checkSheets(r io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return err
	}
	sheets, _ := fs.Glob(archive, "xl/worksheets/*.xml") // the pattern is valid
	for _, name := range sheets {
		part, err := archive.Open(name)
		if err != nil {
			return err
		}
		tokens := xml.NewDecoder(part)
		tokens.CharsetReader = charset.NewReaderLabel
		for depth := 0; err == nil; {
			var token xml.Token
			switch token, err = tokens.Token(); token.(type) {
			case xml.StartElement:
				if depth++; depth > record.MaxDepth {
					err = record.ErrTooDeep
				}
			case xml.EndElement:
				depth--
			}
		}
		if part.Close(); !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

func readBook(in *record.Input, r io.Reader) error {
	book, err := excelize.OpenReader(r, excelize.Options{UnzipSizeLimit: maxWorkbook})
	if err != nil {
		return fmt.Errorf("the workbook cannot be opened (%w): save it again, or as CSV", err)
	}
	defer book.Close()
	var sheets []sheet
	for _, name := range book.GetSheetList() {
		var head []row
		err := eachRow(book, name, func(r row) error {
			if head = append(head, r); len(head) == maxPreamble {
				return io.EOF
			}
			return nil
		})
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(head) > 0 {
			i, h := findHeader(head, in.Options)
			sheets = append(sheets, sheet{name, h, head[i]})
		}
	}
	if len(sheets) == 0 {
		return errors.New("the workbook is empty")
	}
	best := slices.MaxFunc(sheets, func(a, b sheet) int { return a.weight() - b.weight() })
	if err := best.header.check(in.Options); err != nil {
		return in.Fault(best.names.line, err)
	}
	file := in.Name
	defer func() { in.Name = file }()
	for _, s := range sheets {
		in.Name = file
		if s.name != best.name && (!s.header.HasAbstract() || s.header.score < 3) {
			in.Warnf(0, "the sheet %q has no column of abstracts and is left out", s.name)
			continue
		}
		if s.name != best.name {
			in.Name = file + "#" + s.name
		}
		if err := readSheet(in, book, s); err != nil {
			return err
		}
	}
	return nil
}

func (s sheet) weight() int {
	if s.header.HasAbstract() && s.header.score >= 3 {
		return s.header.score + int(roles)
	}
	return s.header.score
}

func readSheet(in *record.Input, book *excelize.File, s sheet) error {
	total := 1
	if rows, err := book.Rows(s.name); err == nil {
		for rows.Next() {
			total++
		}
		_ = rows.Close() // only counted
	}
	b := newBody(in, s.header, s.names)
	return eachRow(book, s.name, func(r row) error {
		if r.line <= s.names.line {
			return nil
		}
		in.Progress(float64(r.line) / float64(total))
		// A workbook leaves out the empty cells at the end of a row.
		r.cells = append(r.cells, make([]string, max(0, len(s.names.cells)-len(r.cells)))...)
		return b.add(r)
	})
}

// eachRow visits the non-empty rows of a sheet, with values as Excel shows them.
func eachRow(book *excelize.File, name string, visit func(row) error) error {
	damaged := func(err error) error {
		return fmt.Errorf("the sheet %q is damaged (%w): save the workbook again, or as CSV", name, err)
	}
	rows, err := book.Rows(name)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns()
		if err != nil {
			return damaged(err)
		}
		r := row{cells, line}
		if n, _ := r.filled(); n == 0 {
			continue
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	if err := rows.Error(); err != nil {
		return damaged(err)
	}
	return nil
}
