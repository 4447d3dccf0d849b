package evidence

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/spool"
)

// WriteCSV writes the table with a separator. It starts with a byte order mark,
// without which Excel does not read UTF-8.
func WriteCSV(w io.Writer, records *spool.Records, separator rune, warn func(string)) error {
	own, err := ownColumns(records, warn)
	if err != nil {
		return err
	}
	columns := slices.Concat(leadColumns, findingColumns, citationColumns, own, originColumns, contentColumns)
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	var c cells
	line := make([]string, len(columns))
	write := func(value func(column) string) error {
		for i, col := range columns {
			line[i] = Defuse(c.fit(value(col)))
		}
		return out.Write(line)
	}
	if err := write(func(col column) string { return col.name }); err != nil {
		return err
	}
	err = records.Each(func(n int, doc argument.Document) error {
		for _, r := range rows(n, &doc) {
			if err := write(func(col column) string { return col.value(r) }); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.report(warn)
	out.Flush()
	return out.Error()
}

var signedNumber = regexp.MustCompile(`^[-+]\d+(?:\.\d+)?$`)

// Defuse puts an apostrophe before what a spreadsheet would run as a formula.
func Defuse(cell string) string {
	start := strings.TrimSpace(cell)
	if strings.IndexAny(start[:min(len(start), 3)], "=+-@＝＋－＠") == 0 && !signedNumber.MatchString(cell) {
		return "'" + cell
	}
	return cell
}
