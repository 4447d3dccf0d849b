package graph

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/spool"
)

// Colours that colour-blind readers can tell apart. An attack is dashed too.
const (
	claimFill    = "#dcebfa"
	claimLine    = "#1f5fa8"
	evidenceFill = "#fdf3d1"
	evidenceLine = "#9a7400"
	supportLine  = "#44546a"
	attackLine   = "#c2410c"
)

// Style is the CSS that a page needs to show [Inline] graphs.
const Style = `svg text{font:12px Arial,Helvetica,sans-serif;fill:#1b1f24}` +
	`svg .name{font-weight:bold;font-size:11px}svg .heading{font-weight:bold;font-size:14px}` +
	`svg .claim rect{fill:` + claimFill + `;stroke:` + claimLine + `}svg .main rect{stroke-width:2.5}` +
	`svg .evidence rect{fill:` + evidenceFill + `;stroke:` + evidenceLine + `}` +
	`svg .support{stroke:` + supportLine + `;fill:` + supportLine + `}svg .attack{stroke:` + attackLine + `;fill:` + attackLine + `}` +
	`svg .way{fill:none;stroke-width:1.5}svg .attack .way{stroke-dasharray:5 3;stroke-width:2}`

// Legend says how to read the links.
const Legend = "A solid arrow supports and a dashed arrow attacks."

func escape(s string) string { return html.EscapeString(outline.Printable(s)) }

// caption returns "Main claim C1 (0.95)".
func caption(n *outline.Node) string {
	text := strings.ToUpper(n.Kind()[:1]) + n.Kind()[1:] + " " + n.Label
	if n.Score > 0 {
		text += " (" + outline.Score(n.Score) + ")"
	}
	return text
}

// Class returns the CSS classes of a node.
func Class(n *outline.Node) string {
	if n.Type == argument.Claim {
		return n.Kind()
	}
	return "evidence"
}

func (l layout) draw(b *bytes.Buffer) {
	for _, r := range l.routes {
		l.drawRoute(b, r)
	}
	for _, s := range l.slots {
		fmt.Fprintf(b, `<g class="%s" data-ref="%s" transform="translate(%.0f %.0f)"><rect width="%.0f" height="%.0f" rx="5"/><text x="%d" y="%d" class="name">%s</text>`,
			Class(s.node), s.node.Label, l.x(s), s.y, l.boxWidth, s.height, padding, lineHeight, escape(caption(s.node)))
		for i, line := range s.lines {
			fmt.Fprintf(b, `<text x="%d" y="%d">%s</text>`, padding, (i+2)*lineHeight, html.EscapeString(line))
		}
		b.WriteString("</g>")
	}
}

func (l layout) drawRoute(b *bytes.Buffer, r route) {
	const arrow = 8
	kind, first, last := "support", r.slots[0], r.slots[len(r.slots)-1]
	shift := 0.0 // keeps an attack clear of the supports that meet the same box
	if r.Type == argument.Attack {
		kind, shift = "attack", 11
	}
	x, y := l.x(first)+l.boxWidth, first.middle()+shift
	tip := fmt.Sprintf("M%.0f %.0fl%d -4v8z", x, y, arrow)
	if r.backward {
		tip = fmt.Sprintf("M%.0f %.0fl-%d -4v8z", l.x(last), last.middle()+shift, arrow)
	}
	title := outline.Join(" ", r.From.Label, r.Verb(), r.To.Label, outline.Score(r.Score))
	fmt.Fprintf(b, `<g class="%s"><title>%s</title><path class="way" d="M%.0f %.0fh%d`, kind, escape(title), x, y, arrow)
	for _, s := range r.slots[1:] {
		to, bend := s.middle(), l.x(s)-columnGap/2
		if s == last {
			to += shift
		}
		fmt.Fprintf(b, "C%.0f %.0f %.0f %.0f %.0f %.0fH%.0f", bend, y, bend, to, l.x(s)-arrow, to, l.x(s))
		if y = to; s != last {
			fmt.Fprintf(b, "h%.0f", l.boxWidth)
		}
	}
	fmt.Fprintf(b, `"/><path d="%s"/></g>`, tip)
}

// Inline returns an svg element for a page that shows the quotes in full elsewhere.
func Inline(o outline.Outline) string {
	l := newLayout(o, 34, 3)
	var b bytes.Buffer
	fmt.Fprintf(&b, `<svg role="img" aria-label="Argument graph" width="%.0f" viewBox="-2 -2 %.0f %.0f">`, l.width+4, l.width+4, l.height+4)
	l.draw(&b)
	b.WriteString("</svg>")
	return b.String()
}

// WriteSVG writes one picture, with the records' graphs one below another.
func WriteSVG(w io.Writer, records *spool.Records) error {
	const margin, textWidth, headingChars = 20, 800, 96
	var b bytes.Buffer
	// pass draws everything and returns its size, which the first tag needs beforehand.
	pass := func(w io.Writer) (width, height float64, err error) {
		width, height = textWidth, margin
		say := func(class, text string) {
			for _, line := range outline.Wrap(outline.Printable(text), headingChars) {
				height += lineHeight + 2
				fmt.Fprintf(&b, `<text class="%s" x="%d" y="%.0f">%s</text>`, class, margin, height, html.EscapeString(line))
			}
		}
		err = records.Each(func(_ int, doc argument.Document) error {
			say("heading", outline.Heading(&doc))
			if details := details(&doc); details != "" {
				say("details", details)
			}
			if len(doc.Components) > 0 {
				l := newLayout(outline.New(&doc), 48, 0)
				fmt.Fprintf(&b, `<g transform="translate(%d %.0f)">`, margin, height+rowGap)
				l.draw(&b)
				b.WriteString("</g>")
				width, height = max(width, l.width), height+rowGap+l.height
			}
			height += margin
			b.WriteByte('\n')
			_, err := b.WriteTo(w)
			return err
		})
		if err == nil {
			say("details", Legend+" "+outline.SupportNote)
			_, err = b.WriteTo(w)
		}
		return width + 2*margin, height + margin, err
	}
	width, height, err := pass(io.Discard)
	if err != nil {
		return err
	}
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0f %.0f">`+"\n", width, height, width, height)
	b.WriteString("<style>" + Style + `</style><rect width="100%" height="100%" fill="#fff"/>` + "\n")
	if _, _, err := pass(w); err != nil {
		return err
	}
	_, err = io.WriteString(w, "</svg>\n")
	return err
}

// details returns the line beneath a graph's heading.
func details(doc *argument.Document) string {
	notes := outline.Flags(doc)
	if reason := outline.Reason(doc); !slices.Contains(notes, reason) {
		notes = append(notes, reason)
	}
	return outline.Join(" · ", append([]string{outline.Citation(doc), doc.DOI}, notes...)...)
}
