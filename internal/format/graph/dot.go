package graph

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
)

// DOTWriter writes one Graphviz graph, with a cluster for each record.
type DOTWriter struct {
	w       io.Writer
	buf     bytes.Buffer
	records int
}

// NewDOTWriter returns a writer to w.
func NewDOTWriter(w io.Writer) *DOTWriter {
	d := &DOTWriter{w: w}
	fmt.Fprintf(&d.buf, `digraph arguments {
  graph [rankdir=RL, fontname=Helvetica, fontsize=12, labeljust=l, label=%s];
  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=10];
  edge [fontname=Helvetica, fontsize=9];
`, label(200, outline.SupportNote))
	return d
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// label quotes paragraphs as left-aligned lines of a width.
func label(width int, paragraphs ...string) string {
	var lines []string
	for _, p := range paragraphs {
		if p == "" {
			continue
		}
		for _, line := range outline.Wrap(outline.Printable(p), width) {
			lines = append(lines, dotEscaper.Replace(line)+`\l`)
		}
	}
	return `"` + strings.Join(lines, "") + `"`
}

// Write writes one record.
func (d *DOTWriter) Write(doc argument.Document) error {
	d.records++
	b, n := &d.buf, d.records
	fmt.Fprintf(b, "  subgraph cluster_%d {\n    graph [label=%s, color=gray70];\n", n, label(90, outline.Heading(&doc), details(&doc)))
	o := outline.New(&doc)
	if len(o.Nodes) == 0 { // Graphviz does not draw an empty cluster
		fmt.Fprintf(b, "    r%d [style=invis, shape=point];\n", n)
	}
	for _, node := range o.Nodes {
		fill, line, pen := evidenceFill, evidenceLine, 1
		if node.Type == argument.Claim {
			fill, line = claimFill, claimLine
		}
		if node.Main {
			pen = 3
		}
		fmt.Fprintf(b, "    r%d_%s [label=%s, fillcolor=%q, color=%q, penwidth=%d];\n", n, node.Label, label(48, caption(node), node.Text), fill, line, pen)
	}
	for _, node := range o.Nodes {
		for _, link := range node.In {
			colour, style := supportLine, "solid"
			if link.Type == argument.Attack {
				colour, style = attackLine, "dashed"
			}
			fmt.Fprintf(b, "    r%d_%s -> r%d_%s [label=%s, color=%q, style=%s];\n",
				n, link.From.Label, n, node.Label, label(48, link.Verb()+" "+outline.Score(link.Score)), colour, style)
		}
	}
	b.WriteString("  }\n")
	_, err := b.WriteTo(d.w)
	return err
}

// Close ends the graph.
func (d *DOTWriter) Close() error {
	d.buf.WriteString("}\n")
	_, err := d.buf.WriteTo(d.w)
	return err
}
