package evaluate

import (
	"cmp"
	_ "embed" // for the page's template
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/internal/page"
)

// Formats maps the name of each format of a report to its writer.
var Formats = map[string]func(*Report, io.Writer) error{
	"text": (*Report).writeText, "json": (*Report).writeJSON, "html": (*Report).writeHTML,
}

func (r *Report) writeJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(r)
}

// table is what the text and the page both show: Head and each row are a label, then numbers.
type table struct {
	Head []string
	Rows []row
}

// row is a line of a table, or the heading of a group of lines if it has no cells.
type row struct {
	Label string
	Cells []string
}

// view is a result laid out for people.
type view struct {
	Title, Subtitle string
	Figures         table
	Details         []table // confusion matrices, then kinds of error
	Cases           []errorCase
}

func (r *Report) views() []view {
	var views []view
	for _, result := range slices.Concat(r.Sets, r.Means) {
		v := view{Title: result.Name, Figures: r.figureTable(&result), Cases: result.cases}
		v.Subtitle = fmt.Sprintf("%s on %s", result.System, page.Count(result.Texts, "text"))
		if result.Against != "" {
			v.Subtitle += ", against " + result.Against
		}
		if result.TrainedOn > 0 {
			v.Subtitle += fmt.Sprintf("; TRAINED ON %d OF THEM", result.TrainedOn)
		}
		if result.Missing > 0 {
			v.Subtitle += fmt.Sprintf("; no prediction for %d", result.Missing)
		}
		for _, m := range result.Confusion {
			v.Details = append(v.Details, matrixTable(m))
		}
		if len(result.Errors) > 0 {
			v.Details = append(v.Details, errorTable(result.Errors))
		}
		views = append(views, v)
	}
	return views
}

func (r *Report) figureTable(result *Result) table {
	interval := fmt.Sprintf("%.0f%% interval", 100*r.Confidence)
	t := table{Head: []string{"", "value", interval, "against", "difference", interval, "p", "Wilcoxon p"}}
	group := ""
	for _, named := range catalogue {
		f, ok := result.Figures[named.key]
		if !ok {
			continue
		}
		if named.group != group {
			group = named.group
			t.Rows = append(t.Rows, row{Label: group})
		}
		value, span := f.cells("%.*f", named.decimals)
		against, _ := f.Against.cells("%.*f", named.decimals)
		difference, differenceSpan := f.Difference.cells("%+.*f", named.decimals)
		t.Rows = append(t.Rows, row{named.name, []string{value, span, against, difference, differenceSpan, pCell(f.BootstrapP), pCell(f.WilcoxonP)}})
	}
	t.dropEmptyColumns()
	return t
}

func (t *table) dropEmptyColumns() {
	for c := len(t.Head) - 2; c >= 0; c-- {
		if slices.ContainsFunc(t.Rows, func(r row) bool { return r.Cells != nil && r.Cells[c] != "" }) {
			continue
		}
		t.Head = slices.Delete(t.Head, c+1, c+2)
		for i, r := range t.Rows {
			if r.Cells != nil {
				t.Rows[i].Cells = slices.Delete(r.Cells, c, c+1)
			}
		}
	}
}

func (e *Estimate) cells(format string, decimals int) (value, interval string) {
	if e == nil {
		return "", ""
	}
	if e.Interval != nil {
		interval = fmt.Sprintf(format+" to "+format, decimals, e.Interval[0], decimals, e.Interval[1])
	}
	return fmt.Sprintf(format, decimals, e.Value), interval
}

func pCell(p *float64) string {
	switch {
	case p == nil:
		return ""
	case *p < 0.001:
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", *p)
}

func matrixTable(m Matrix) table {
	t := table{Head: append([]string{m.Name + ` (gold \ predicted)`}, m.Labels...)}
	for i, counts := range m.Counts {
		r := row{Label: m.Labels[i]}
		for _, n := range counts {
			r.Cells = append(r.Cells, strconv.Itoa(n))
		}
		t.Rows = append(t.Rows, r)
	}
	return t
}

func errorTable(counts map[string]int) table {
	t := table{Head: []string{"Errors", "count"}}
	commonest := func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }
	for _, kind := range slices.SortedFunc(maps.Keys(counts), commonest) {
		t.Rows = append(t.Rows, row{kind, []string{strconv.Itoa(counts[kind])}})
	}
	return t
}

// method says how the figures were made.
func (r *Report) method() string {
	s := "Figures are percentages, except calibration error (0 to 1)."
	if r.Resamples > 0 {
		s += fmt.Sprintf(" Intervals: %s of the texts, seed %d.", page.Count(r.Resamples, "resample"), r.Seed)
	}
	if r.Without.Titles {
		s += " Titles were taken out of sentence-labelled texts."
	}
	if r.Without.Headings {
		s += " Headings were taken out of sentence-labelled texts."
	}
	return s
}

func (r *Report) writeText(w io.Writer) error {
	var b strings.Builder
	for _, v := range r.views() {
		fmt.Fprintf(&b, "== %s ==\n%s\n\n", printable(v.Title), printable(v.Subtitle))
		v.Figures.write(&b)
		for _, t := range v.Details {
			t.write(&b)
		}
	}
	b.WriteString(r.method() + "\n")
	_, err := io.WriteString(w, b.String())
	return err
}

// printable keeps a file's name from steering the terminal.
func printable(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(s)
	}
	return s
}

func (t table) write(b *strings.Builder) {
	lines := [][]string{t.Head}
	for _, r := range t.Rows {
		if r.Cells == nil {
			lines = append(lines, []string{r.Label})
		} else {
			lines = append(lines, append([]string{"  " + r.Label}, r.Cells...))
		}
	}
	widths := make([]int, len(t.Head))
	for _, line := range lines {
		for c, cell := range line {
			widths[c] = max(widths[c], utf8.RuneCountInString(cell))
		}
	}
	for _, line := range lines {
		text := fmt.Sprintf("%-*s", widths[0], line[0])
		for c, cell := range line[1:] {
			text += fmt.Sprintf("  %*s", widths[c+1], cell)
		}
		b.WriteString(strings.TrimRight(text, " ") + "\n")
	}
	b.WriteString("\n")
}

//go:embed report.html
var reportTemplate string

func (r *Report) writeHTML(w io.Writer) error {
	tmpl, err := template.New("report").Funcs(template.FuncMap{"counted": page.Count}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	return tmpl.Execute(w, map[string]any{"Views": r.views(), "Warnings": r.Warnings, "Method": r.method(), "Schema": r.Schema})
}
