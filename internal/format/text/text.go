// Package text writes findings for people to read in a terminal.
package text

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
)

// Options say what the destination can show.
type Options struct {
	// Width is the number of columns to wrap at, or 0 to keep each quote on one line.
	Width  int
	Colour bool
}

// Terminal styles. Blue and yellow stay apart for colour-blind readers, and the
// words say the same without them.
const (
	plain   = ""
	bold    = "1"
	faint   = "2"
	claim   = "1;36"
	support = "94"
	attack  = "1;33"
	alarm   = "1;31"
)

// Writer writes one block of text for each record.
type Writer struct {
	w      io.Writer
	opts   Options
	buf    bytes.Buffer
	any    bool // a record was written
	linked bool // and one had a link
	scored bool
}

// NewWriter returns a writer to w.
func NewWriter(w io.Writer, opts Options) *Writer { return &Writer{w: w, opts: opts} }

func (w *Writer) paint(style, s string) string {
	if !w.opts.Colour || style == plain || s == "" {
		return s
	}
	return "\x1b[" + style + "m" + s + "\x1b[0m"
}

// block writes text after a lead that is painted already and takes up indent
// columns, and lines up the wrapped lines beneath.
func (w *Writer) block(lead string, indent int, style, text string) {
	const narrowest = 24
	width := w.opts.Width
	if width > 0 {
		width = max(width-indent, narrowest)
	}
	for _, line := range outline.Wrap(outline.Printable(text), width) {
		w.buf.WriteString(lead + w.paint(style, line) + "\n")
		lead = strings.Repeat(" ", indent)
	}
}

// Write writes one record.
func (w *Writer) Write(doc argument.Document) error {
	w.buf.Reset()
	if w.any {
		w.buf.WriteByte('\n')
	}
	w.any = true
	w.head(&doc)
	for _, line := range outline.Targets(&doc) {
		w.block("  ", 2, support, line)
	}
	switch reason := outline.Reason(&doc); {
	case reason == "":
		w.findings(outline.New(&doc))
	case doc.Components == nil && strings.TrimSpace(doc.Text) != "":
		for paragraph := range strings.SplitSeq(outline.Abstract(&doc), "\n\n") {
			w.block("  ", 2, plain, paragraph)
		}
	default:
		w.block("  ", 2, plain, strings.ToUpper(reason[:1])+reason[1:]+".")
	}
	_, err := w.buf.WriteTo(w.w)
	return err
}

func (w *Writer) head(doc *argument.Document) {
	heading, place := outline.Heading(doc), outline.Place(doc.Source)
	w.block("", 0, bold, heading)
	pmid := ""
	if doc.PMID != "" {
		pmid = "PMID " + doc.PMID
	}
	if place == heading {
		place = ""
	}
	if details := outline.Join(" · ", outline.Citation(doc), doc.Journal, cmp.Or(outline.DOILink(doc), doc.DOI), pmid, strings.Join(doc.TrialRegistrations, ", "), place); details != "" {
		w.block("", 0, faint, details)
	}
	for i, words := range outline.Flags(doc) {
		switch doc.Flags[i] {
		case argument.FlagNoAbstract:
		case argument.FlagRetracted:
			w.block("  ", 2, alarm, "Warning: this paper has been retracted.")
		default:
			w.block("  ", 2, attack, "Warning: "+words+".")
		}
	}
}

func (w *Writer) findings(o outline.Outline) {
	const deepest = 6
	if len(o.Claims) == 0 {
		w.block("  ", 2, plain, "No claim stated.")
	}
	for _, e := range o.Tree() {
		w.scored = w.scored || e.Score > 0
		if e.Link == nil {
			w.root(e)
			continue
		}
		w.linked = true
		style, verb := support, "+ supported by "
		if e.Link.Type == argument.Attack {
			style, verb = attack, "- attacked by  "
		}
		// The quote goes on its own line in a narrow window, where a hanging indent leaves no room.
		margin := strings.Repeat("  ", 1+min(e.Depth, deepest))
		label := e.Label + " " + bracket(e.Link.Score)
		lead := margin + w.paint(style, verb+e.Label) + w.paint(faint, strings.TrimPrefix(label, e.Label))
		indent := len(margin) + len(verb) + len(label)
		if w.opts.Width > 0 && w.opts.Width < indent+45 {
			w.buf.WriteString(strings.TrimRight(lead, " ") + "\n")
			lead, indent = margin+"  ", len(margin)+2
		}
		w.block(lead, indent, plain, e.Text)
	}
}

// root writes a claim, or evidence that leads to none.
func (w *Writer) root(e outline.Entry) {
	name, style, quote := "Claim", claim, plain
	switch {
	case e.Type != argument.Claim:
		name, style = "Unlinked evidence", plain
		if len(e.In)+len(e.Out) > 0 {
			name = "Evidence"
		}
	case e.Main:
		name, quote = "Main claim", bold
	}
	name += " " + e.Label + " "
	score := bracket(e.Score)
	w.buf.WriteByte('\n')
	if w.opts.Width == 0 {
		w.block("  "+w.paint(style, name)+w.paint(faint, score), 0, quote, e.Text)
		return
	}
	w.buf.WriteString("  " + w.paint(style, strings.TrimSpace(name)) + w.paint(faint, strings.TrimRight(" "+score, " ")) + "\n")
	w.block("  ", 2, quote, e.Text)
}

func bracket(score float64) string {
	if score == 0 {
		return ""
	}
	return "(" + outline.Score(score) + ") "
}

// Close explains the terms that were used.
func (w *Writer) Close() error {
	w.buf.Reset()
	if w.linked || w.scored {
		w.buf.WriteByte('\n')
	}
	if w.linked {
		w.block("", 0, faint, outline.SupportNote)
	}
	if w.scored {
		w.block("", 0, faint, "In brackets is the model's probability that the claim, evidence or link is right.")
	}
	_, err := w.buf.WriteTo(w.w)
	return err
}
