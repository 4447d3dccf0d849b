package evidence

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/spool"
)

func counted(name string, keep func(argument.Component) bool) column {
	return ofRecord(name, float64(len(name)+3), asNumber, func(d *argument.Document) string {
		if d.Components == nil {
			return ""
		}
		return strconv.Itoa(len(slices.DeleteFunc(slices.Clone(d.Components), func(c argument.Component) bool { return !keep(c) })))
	})
}

// countColumns take the place of the findings in the sheet of records.
var countColumns = []column{
	counted("main_claims", func(c argument.Component) bool { return c.Main }),
	counted("claims", func(c argument.Component) bool { return c.Type == argument.Claim }),
	counted("evidence", func(c argument.Component) bool { return c.Type == argument.Evidence }),
}

// maxLinks is the number of DOIs in a sheet that can be clicked. Each one more
// takes longer to add, and Excel refuses a sheet with 65,530.
const maxLinks = 10000

type workbook struct {
	*excelize.File
	cells
	header int
	styles [asLink + 1]int
}

// WriteXLSX writes a workbook with the sheets Evidence, Records and About.
func WriteXLSX(w io.Writer, records *spool.Records, summary *outline.Summary, warn func(string)) error {
	own, err := ownColumns(records, warn)
	if err != nil {
		return err
	}
	b := workbook{File: excelize.NewFile()}
	defer b.Close()
	if err := errors.Join(b.SetSheetName("Sheet1", "Evidence"), b.addStyles()); err != nil {
		return err
	}
	if err := b.addTable("Evidence", slices.Concat(leadColumns, findingColumns, citationColumns, own, originColumns), records, rows); err != nil {
		return err
	}
	alone := func(n int, doc *argument.Document) []row { return []row{{n: n, doc: doc}} }
	if err := b.addTable("Records", slices.Concat(leadColumns, countColumns, contentColumns, citationColumns, own, originColumns), records, alone); err != nil {
		return err
	}
	if err := b.addAbout(summary); err != nil {
		return err
	}
	b.report(warn)
	return b.Write(w)
}

func (b *workbook) addStyles() error {
	var errs []error
	add := func(s excelize.Style) int {
		id, err := b.NewStyle(&s)
		errs = append(errs, err)
		return id
	}
	wrapped := &excelize.Alignment{WrapText: true, Vertical: "top", Horizontal: "left"}
	rule := []excelize.Border{{Type: "bottom", Color: "D0D7DE", Style: 1}}
	const twoDecimals, text = 2, 49 // built-in number formats; a text cell stays one when it is edited
	b.header = add(excelize.Style{
		Font: &excelize.Font{Family: "Calibri", Size: 11, Bold: true, Color: "FFFFFF"}, Alignment: wrapped, NumFmt: text,
		Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"1F3A5F"}},
	})
	b.styles = [...]int{
		asText:   add(excelize.Style{Alignment: wrapped, Border: rule}),
		asNumber: add(excelize.Style{Alignment: wrapped, Border: rule}),
		asScore:  add(excelize.Style{Alignment: wrapped, Border: rule, NumFmt: twoDecimals}),
		asLink:   add(excelize.Style{Alignment: wrapped, Border: rule, Font: &excelize.Font{Family: "Calibri", Size: 11, Color: "0B57D0", Underline: "single"}}),
	}
	return errors.Join(errs...)
}

// cell makes a string or number, never a formula. Text becomes a number only if
// nothing is lost, so "007" stays as it is.
func (b *workbook) cell(s style, value string) excelize.Cell {
	c := excelize.Cell{StyleID: b.styles[s]}
	const exactDigits = 11 // spreadsheets show longer numbers with an exponent
	n, err := strconv.ParseFloat(value, 64)
	switch {
	case value == "":
	case err == nil && (s == asScore || s == asNumber && len(value) <= exactDigits && strings.Trim(value, "-.0123456789") == "" && strconv.FormatFloat(n, 'f', -1, 64) == value):
		c.Value = n
	default:
		c.Value = b.fit(value)
	}
	return c
}

func (b *workbook) addTable(sheet string, columns []column, records *spool.Records, rowsOf func(int, *argument.Document) []row) error {
	if _, err := b.NewSheet(sheet); err != nil {
		return err
	}
	out, err := b.NewStreamWriter(sheet)
	if err != nil {
		return err
	}
	line := make([]any, len(columns))
	for i, col := range columns {
		err = errors.Join(err, out.SetColWidth(i+1, i+1, col.width))
		line[i] = excelize.Cell{StyleID: b.header, Value: b.fit(col.name)}
	}
	frozen := &excelize.Panes{Freeze: true, XSplit: 2, YSplit: 1, TopLeftCell: "C2", ActivePane: "bottomRight"}
	if err := errors.Join(err, out.SetPanes(frozen), out.SetRow("A1", line)); err != nil {
		return err
	}
	last, links := 1, 0
	err = records.Each(func(n int, doc argument.Document) error {
		for _, r := range rowsOf(n, &doc) {
			if last++; last > excelize.TotalRows {
				return fmt.Errorf("the table has more than a sheet's %s rows: use --format csv", outline.Number(excelize.TotalRows))
			}
			lines := 1
			for i, col := range columns {
				value := col.value(r)
				lines = max(lines, linesNeeded(value, col.width))
				line[i] = b.cell(col.style, value)
				if col.style == asLink && links < maxLinks && len(value) < 255 && value != "" && value == outline.DOILink(&doc) {
					links++
					if err := b.SetCellHyperLink(sheet, cellName(i+1, last), value, "External"); err != nil {
						return err
					}
				}
			}
			if err := out.SetRow(cellName(1, last), line, height(lines)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(b.AutoFilter(sheet, "A1:"+cellName(len(columns), last), nil), out.Flush())
}

// linesNeeded estimates how a value wraps, since not every program fits rows to
// their text on opening. A long list in a narrow column does not stretch its row.
func linesNeeded(value string, width float64) int {
	const narrow, mostIfNarrow = 40, 6
	const lettersPerDigit = 1.08 // a column's width is in digits
	lines := 0
	for paragraph := range strings.SplitSeq(value[:min(len(value), maxCell)], "\n") {
		lines += len(outline.Wrap(paragraph, int(width*lettersPerDigit)))
	}
	if width <= narrow {
		return min(lines, mostIfNarrow)
	}
	return lines
}

func height(lines int) excelize.RowOpts {
	const pointsPerLine = 15
	return excelize.RowOpts{Height: min(float64(lines*pointsPerLine+3), excelize.MaxRowHeight)}
}

func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column, row) // both are within a sheet's limits
	return name
}

func (b *workbook) addAbout(summary *outline.Summary) error {
	const sheet = "About"
	if _, err := b.NewSheet(sheet); err != nil {
		return err
	}
	out, err := b.NewStreamWriter(sheet)
	if err != nil {
		return err
	}
	lines := [][2]string{{"Model", outline.Join(", ", summary.Models...)}}
	if len(summary.Models) == 0 {
		lines[0][1] = "none: the records were not mined"
	}
	for _, c := range summary.Counts() {
		lines = append(lines, [2]string{c.Name, strconv.Itoa(c.N)})
	}
	lines = append(lines,
		[2]string{"Evidence sheet", "One row for each claim. Evidence that no claim's row covers, and each record with no finding, has a row that gives the reason."},
		[2]string{"Support", outline.SupportNote},
		[2]string{"Scores", outline.ScoreNote + " Supporting and attacking scores are those of the links. Check each finding against its abstract before you cite it."},
		[2]string{"References", "C1 and E1 name the first claim and the first piece of evidence within one record."},
	)
	err = errors.Join(out.SetColWidth(1, 1, 26), out.SetColWidth(2, 2, 90),
		out.SetRow("A1", []any{excelize.Cell{StyleID: b.header, Value: "Made by"}, excelize.Cell{StyleID: b.header, Value: "argmine"}}))
	for i, line := range lines {
		err = errors.Join(err, out.SetRow(cellName(1, i+2), []any{b.cell(asText, line[0]), b.cell(asNumber, line[1])}, height(linesNeeded(line[1], 90))))
	}
	return errors.Join(err, out.Flush())
}
