package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// box is in points, with y growing down the page.
type box struct{ left, right, top, bottom float64 }

func (b box) union(c box) box {
	return box{min(b.left, c.left), max(b.right, c.right), min(b.top, c.top), max(b.bottom, c.bottom)}
}

type style struct {
	size float64 // in points, to the nearest tenth
	font string
}

func newStyle(font string, size float64) style {
	if _, name, subset := strings.Cut(font, "+"); subset {
		font = name
	}
	return style{max(math.Round(size*10)/10, 1), font}
}

// near reports whether two styles have the same size.
func (s style) near(t style) bool { return math.Abs(s.size-t.size) <= 0.045*t.size }

type char struct {
	text string
	box
	style
}

// line is a run of text on one baseline, within one column.
type line struct {
	text string
	box
	style     // of most of its characters
	page  int // from 0
}

type page []line

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "\u200b", "", "\u2010", "-", "\u2011", "-")

// gather joins characters, in the order in which they are drawn, into lines. A
// gap wider than the type is high ends a line, as it may be a gutter.
func gather(chars []char) page {
	var lines page
	var run []char
	var bounds box
	size := 0.0
	for _, c := range chars {
		if strings.TrimSpace(c.text) == "" {
			if len(run) > 0 && run[len(run)-1].text != " " {
				run = append(run, char{text: " "})
			}
			continue
		}
		if len(run) > 0 {
			size = max(size, c.size)
			sameRow := c.top < bounds.bottom+0.1*size && c.bottom > bounds.top-0.45*size
			if !sameRow || c.left > bounds.right+size || c.left < bounds.right-2*size {
				lines, run = append(lines, newLine(run, bounds)), nil
			}
		}
		if len(run) == 0 {
			bounds, size = c.box, c.size
		}
		run, bounds = append(run, c), bounds.union(c.box)
	}
	if len(run) > 0 {
		lines = append(lines, newLine(run, bounds))
	}
	return lines
}

func newLine(run []char, bounds box) line {
	l := line{box: bounds}
	counts := map[style]int{}
	for _, c := range run {
		if counts[c.style]++; c.text != " " && counts[c.style] > counts[l.style] || l.size == 0 {
			l.style = c.style
		}
	}
	var b strings.Builder
	raised := false
	for i, c := range run {
		// Small raised digits are a citation after punctuation or a word, and a power after a digit.
		wasRaised := raised
		raised = c.text != " " && c.size < 0.85*l.size && c.bottom < bounds.bottom-0.4*l.size && strings.ContainsAny(c.text, "0123456789,-–−") || c.text == " " && raised
		switch {
		case c.text == "\x02" || c.text == "\ufffe" || c.text == "\u00ad": // PDFium's marks for a hyphen that ends a line
			b.WriteByte('-')
		case raised && !wasRaised && i > 0 && strings.ContainsAny(run[i-1].text, "0123456789"):
			b.WriteString("^" + c.text)
		case raised && c.text != " " && isCitation(b.String()):
		default:
			b.WriteString(c.text)
		}
	}
	l.text = strings.ReplaceAll(strings.Join(strings.Fields(ligatures.Replace(b.String())), " "), " )", ")")
	return l
}

// isCitation reports whether a raised number after this text is a citation, and
// not the power of a unit, as in "kg/m2".
func isCitation(before string) bool {
	before = strings.TrimRight(before, " ")
	word := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	return len(word) > 3 || word == "al" || word == "" && strings.ContainsAny(before[max(0, len(before)-1):], ".,;:)")
}

// order sorts lines for reading. It cuts the region at a gutter that runs all
// the way down it or, failing that, into bands that each have one or none.
func order(lines page) page {
	if len(lines) < 2 {
		return lines
	}
	rows := bands(lines)
	if len(rows) == 1 {
		return joinRow(lines)
	}
	var ordered, group page
	if isLoose(lines, len(rows)) {
		for _, row := range rows {
			ordered = append(ordered, joinRow(row)...)
		}
		return ordered
	}
	if left, right := splitAtGutter(lines); right != nil {
		return append(order(left), order(right)...)
	}
	for _, row := range rows {
		joined := slices.Concat(group, row)
		if _, right := splitAtGutter(joined); right == nil && group != nil {
			ordered, joined = append(ordered, order(group)...), row
		}
		group = joined
	}
	return append(ordered, order(group)...)
}

// isLoose reports whether a few rows are justified so widely that each word came
// apart. Their gaps may line up, but are no gutter.
func isLoose(pieces page, rows int) bool {
	spaces := 0
	for _, p := range pieces {
		spaces += strings.Count(p.text, " ")
	}
	return rows <= 5 && len(pieces) > 2*rows && spaces < len(pieces)
}

// bands groups lines that overlap vertically, from the top down.
func bands(lines page) []page {
	lines = slices.SortedStableFunc(slices.Values(lines), func(a, b line) int { return cmp.Compare(a.top, b.top) })
	var rows []page
	bottom := math.Inf(-1)
	for _, l := range lines {
		if len(rows) == 0 || l.top > bottom-0.25*l.size {
			rows = append(rows, nil)
		}
		rows[len(rows)-1], bottom = append(rows[len(rows)-1], l), max(bottom, l.bottom)
	}
	return rows
}

// splitAtGutter returns the lines on each side of the leftmost vertical gap.
// right is nil if there is none.
func splitAtGutter(lines page) (left, right page) {
	const minGutter = 5 // points
	lines = slices.SortedStableFunc(slices.Values(lines), func(a, b line) int { return cmp.Compare(a.left, b.left) })
	edge := lines[0].right
	for i, l := range lines {
		if i > 0 && l.left > edge+minGutter {
			return lines[:i:i], lines[i:]
		}
		edge = max(edge, l.right)
	}
	return lines, nil
}

// joinRow orders one band. Pieces that widely set words cut a line into become
// one line again. A band can also be whole columns whose baselines alternate.
func joinRow(lines page) page {
	bounds, size := lines[0].box, 0.0
	for _, l := range lines {
		bounds, size = bounds.union(l.box), max(size, l.size)
	}
	if bounds.bottom-bounds.top > 1.6*size {
		if left, right := splitAtGutter(lines); right != nil {
			return append(order(left), order(right)...)
		}
		return bands(lines)[0]
	}
	lines = slices.SortedStableFunc(slices.Values(lines), func(a, b line) int { return cmp.Compare(a.left, b.left) })
	joined := lines[:1]
	for _, l := range lines[1:] {
		last := &joined[len(joined)-1]
		if l.left > last.right+4*size {
			joined = append(joined, l)
			continue
		}
		if len(l.text) > len(last.text) {
			last.style = l.style
		}
		last.text, last.box = last.text+" "+l.text, last.union(l.box)
	}
	return joined
}

// maxLines is the most lines on a page that are put in order. A page with more
// is a chart, and is left as it is drawn.
const maxLines = 2000

// readingOrder returns all lines in order, without running heads and page numbers.
func readingOrder(pages []page) []line {
	key := func(l line) string {
		return strings.TrimSpace(strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, l.text))
	}
	// marginal visits the lines at the very top or bottom of a page's text.
	marginal := func(p page) func(line) bool {
		top, bottom := math.Inf(1), math.Inf(-1)
		for _, l := range p {
			top, bottom = min(top, l.top), max(bottom, l.bottom)
		}
		return func(l line) bool { return l.top < top+1.5*l.size || l.bottom > bottom-1.5*l.size }
	}
	repeats := map[string]int{}
	for _, p := range pages {
		atEdge, seen := marginal(p), map[string]bool{}
		for _, l := range p {
			if atEdge(l) && !seen[key(l)] {
				seen[key(l)] = true
				repeats[key(l)]++
			}
		}
	}
	var all []line
	for i, p := range pages {
		atEdge := marginal(p)
		p = slices.DeleteFunc(slices.Clone(p), func(l line) bool {
			return l.text == "" || atEdge(l) && (key(l) == "" || repeats[key(l)] >= max(2, len(pages)/3))
		})
		if len(p) <= maxLines {
			p = order(p)
		}
		for _, l := range p {
			l.page = i
			all = append(all, l)
		}
	}
	return all
}
