package graph

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/spool"
)

type aifNode struct {
	ID     string `json:"nodeID"`
	Text   string `json:"text"`
	Type   string `json:"type"`
	Scheme string `json:"scheme,omitempty"`
	// Finding keeps what AIF has no place for.
	Finding *aifFinding `json:"argmine,omitempty"`
}

type aifFinding struct {
	Record string  `json:"record"`
	Kind   string  `json:"kind"`
	Range  []int   `json:"range,omitempty"`
	Score  float64 `json:"score,omitempty"`
}

type aifEdge struct {
	ID   int    `json:"edgeID"`
	From string `json:"fromID"`
	To   string `json:"toID"`
}

// aif returns the nodes and edges of record n. A component is an I node, and a
// link an RA or CA node between two edges.
func aif(n int, doc *argument.Document) (nodes []aifNode, edges []aifEdge) {
	o := outline.New(doc)
	for _, node := range o.Nodes {
		finding := &aifFinding{doc.ID, node.Kind(), []int{node.Start, node.End}, node.Score}
		nodes = append(nodes, aifNode{ID: nodeID(n, node), Text: node.Text, Type: "I", Finding: finding})
	}
	for _, node := range o.Nodes {
		for _, link := range node.In {
			kind, scheme := "RA", "Default Inference"
			if link.Type == argument.Attack {
				kind, scheme = "CA", "Default Conflict"
			}
			id := fmt.Sprintf("%d_L%d", n, len(edges)/2+1)
			nodes = append(nodes, aifNode{id, scheme, kind, scheme, &aifFinding{doc.ID, string(link.Type), nil, link.Score}})
			edges = append(edges, aifEdge{From: nodeID(n, link.From), To: id}, aifEdge{From: id, To: nodeID(n, node)})
		}
	}
	return nodes, edges
}

func nodeID(n int, node *outline.Node) string { return fmt.Sprintf("%d_%s", n, node.Label) }

// WriteXAIF writes all records as one xAIF document. Its text is HTML in which
// a span marks each component, as OVA expects.
func WriteXAIF(w io.Writer, records *spool.Records) error {
	var out bytes.Buffer
	items := 0
	item := func(v any) {
		data, _ := json.Marshal(v) // plain structs of what was JSON before
		if items++; items > 1 {
			out.WriteByte(',')
		}
		out.WriteString("\n" + string(data))
	}
	passes := []struct {
		start string
		write func(n int, doc *argument.Document)
	}{
		{`{"AIF":{"nodes":[`, func(n int, doc *argument.Document) {
			nodes, _ := aif(n, doc)
			for _, node := range nodes {
				item(node)
			}
		}},
		{`],"edges":[`, func(n int, doc *argument.Document) {
			_, edges := aif(n, doc)
			for _, edge := range edges {
				edge.ID = items + 1
				item(edge)
			}
		}},
		{`],"schemefulfillments":[],"descriptorfulfillments":[],"participants":[],"locutions":[]},` + "\n" + `"dialog":false,"text":{"txt":"`,
			func(n int, doc *argument.Document) {
				data, _ := json.Marshal(markedText(n, doc))
				out.Write(data[1 : len(data)-1])
			}},
	}
	for _, pass := range passes {
		items = 0
		out.WriteString(pass.start)
		err := records.Each(func(n int, doc argument.Document) error {
			pass.write(n, &doc)
			_, err := out.WriteTo(w)
			return err
		})
		if err != nil {
			return err
		}
	}
	out.WriteString("\"}}\n")
	_, err := out.WriteTo(w)
	return err
}

func markedText(n int, doc *argument.Document) string {
	var b strings.Builder
	b.WriteString(escape(outline.Heading(doc)) + "<br>")
	for _, run := range outline.Runs(doc, outline.New(doc)) {
		if text := html.EscapeString(run.Text); run.Node != nil {
			fmt.Fprintf(&b, `<span class="highlighted" id="node%s">%s</span>`, nodeID(n, run.Node), text)
		} else {
			b.WriteString(text)
		}
	}
	return b.String() + "<br><br>"
}
