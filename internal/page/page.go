// Package page lays out a report of paragraphs, tables and quotes once, and
// writes it for a terminal or as one self-contained HTML file.
package page

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"
	"sync"
)

// Page is a report. Every string in it is plain text.
type Page struct {
	Title  string
	Blocks []Block
}

// Block is one part of a page. One of its fields is set.
type Block struct {
	Heading, Subheading string
	Text, Note          string
	Warnings            []string
	Table               *Table
	Quotes              []Quote
	Figure              *Figure
}

// Table has a first column of names, and then columns of figures.
type Table struct {
	Head []string
	Rows [][]string
	// Words is the number of columns at the end that hold words, not figures.
	Words int
}

// Quote is a passage of a text, with a remark on it.
type Quote struct{ Title, Text, Remark string }

// Figure is a drawing, and what stands for it in a terminal.
type Figure struct {
	SVG   template.HTML
	Lines []string
}

// Heading starts a section.
func (p *Page) Heading(text string) { p.add(Block{Heading: text}) }

// Subheading starts a part of a section.
func (p *Page) Subheading(text string) { p.add(Block{Subheading: text}) }

// Textf adds a paragraph.
func (p *Page) Textf(format string, args ...any) { p.add(Block{Text: fmt.Sprintf(format, args...)}) }

// Notef adds a paragraph in the background.
func (p *Page) Notef(format string, args ...any) { p.add(Block{Note: fmt.Sprintf(format, args...)}) }

// Warnings adds warnings to the HTML only: a terminal has had them on standard error.
func (p *Page) Warnings(warnings []string) { p.add(Block{Warnings: warnings}) }

// Table adds a table, unless it has no rows.
func (p *Page) Table(t Table) {
	if len(t.Rows) > 0 {
		p.add(Block{Table: &t})
	}
}

// Quotes adds passages.
func (p *Page) Quotes(quotes []Quote) { p.add(Block{Quotes: quotes}) }

// Figure adds a drawing.
func (p *Page) Figure(f Figure) { p.add(Block{Figure: &f}) }

func (p *Page) add(b Block) { p.Blocks = append(p.Blocks, b) }

// Add adds a row. Cells beyond those given are empty.
func (t *Table) Add(cells ...string) {
	t.Rows = append(t.Rows, append(cells, make([]string, len(t.Head)-len(cells))...))
}

// IsWords reports whether a column is set flush left.
func (t *Table) IsWords(column int) bool { return column == 0 || column >= len(t.Head)-t.Words }

// Fixed writes a figure with some decimals, or "undefined" for NaN.
func Fixed(x float64, decimals int) string {
	if math.IsNaN(x) {
		return "undefined"
	}
	s := fmt.Sprintf("%.*f", decimals, x)
	if strings.Trim(s, "-0.") == "" {
		return strings.TrimPrefix(s, "-")
	}
	return s
}

// Count writes "1 item" or "2 items".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

//go:embed page.html
var source string

var layout = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(source)) })

// WriteHTML writes the page as a file that loads nothing and runs no script.
func (p *Page) WriteHTML(w io.Writer) error { return layout().Execute(w, p) }
