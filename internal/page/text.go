package page

import (
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/argmine/argmine/internal/format/outline"
)

// lineWidth is where paragraphs wrap, in columns.
const lineWidth = 96

// WriteText writes the page for a terminal.
func (p *Page) WriteText(w io.Writer) error {
	var parts []string
	add := func(lines ...string) { parts = append(parts, strings.Join(lines, "\n")+"\n") }
	for _, b := range p.Blocks {
		switch {
		case b.Heading != "":
			heading := outline.Printable(b.Heading)
			add(heading, strings.Repeat("=", uniseg.StringWidth(heading)))
		case b.Subheading != "":
			heading := outline.Printable(b.Subheading)
			add(heading, strings.Repeat("-", uniseg.StringWidth(heading)))
		case b.Text+b.Note != "":
			add(wrap(b.Text+b.Note, "")...)
		case b.Table != nil:
			add(b.Table.lines()...)
		case b.Figure != nil:
			add(b.Figure.Lines...)
		case len(b.Quotes) > 0:
			var lines []string
			for _, q := range b.Quotes {
				lines = append(lines, outline.Printable(q.Title+": "+q.Remark))
				lines = append(lines, wrap(q.Text, "    ")...)
			}
			add(lines...)
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

func wrap(text, indent string) (lines []string) {
	width := lineWidth
	for word := range strings.FieldsSeq(outline.Printable(text)) {
		size := uniseg.StringWidth(word)
		if width += 1 + size; width > lineWidth {
			lines, width = append(lines, indent+word), len(indent)+size
		} else {
			lines[len(lines)-1] += " " + word
		}
	}
	return lines
}

func (t *Table) lines() []string {
	rows, widths := append([][]string{t.Head}, t.Rows...), make([]int, len(t.Head))
	for _, row := range rows {
		for c, cell := range row {
			widths[c] = max(widths[c], uniseg.StringWidth(outline.Printable(cell)))
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for c, cell := range row {
			cell = outline.Printable(cell)
			if space := strings.Repeat(" ", widths[c]-uniseg.StringWidth(cell)); t.IsWords(c) {
				cells[c] = cell + space
			} else {
				cells[c] = space + cell
			}
		}
		lines[i] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return lines
}
