package graph

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
)

func TestAnyGraphIsShownWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var doc argument.Document
		n := rapid.IntRange(1, 8).Draw(t, "nodes")
		for i := range n {
			kind := rapid.SampledFrom([]argument.ComponentType{argument.Claim, argument.Evidence}).Draw(t, "type")
			doc.Components = append(doc.Components, argument.Component{ID: fmt.Sprint(i), Type: kind, Text: strings.Repeat("word ", rapid.IntRange(1, 40).Draw(t, "words"))})
		}
		for _, pair := range rapid.SliceOfN(rapid.IntRange(0, n*n-1), 0, 12).Draw(t, "links") {
			if pair/n != pair%n {
				doc.Relations = append(doc.Relations, argument.Relation{Source: fmt.Sprint(pair / n), Target: fmt.Sprint(pair % n), Type: argument.Support})
			}
		}
		o := outline.New(&doc)
		full, links := 0, 0
		for _, e := range o.Tree() {
			if !e.Brief {
				full++
			}
			if e.Link != nil {
				links++
			}
		}
		l := newLayout(o, 30, 0)
		if full != n || links != len(doc.Relations) || len(l.slots) != n || len(l.routes) != links {
			t.Fatalf("the tree has %d nodes and %d links, the layout %d and %d", full, links, len(l.slots), len(l.routes))
		}
		slots := l.slots
		for _, r := range l.routes {
			for i, s := range r.slots {
				if slots = append(slots, s); s.column != r.slots[0].column+i {
					t.Fatal("a link skips a column")
				}
			}
		}
		for _, a := range slots {
			for _, b := range slots {
				if a != b && a.column == b.column && a.y < b.y+b.height && b.y < a.y+a.height || a.y+a.height > l.height {
					t.Fatalf("%+v overlaps %+v, or the edge", a, b)
				}
			}
		}
	})
}
