// Package graph writes argument graphs: as SVG with a layout of its own, as
// Graphviz DOT, and as xAIF.
package graph

import (
	"slices"

	"github.com/argmine/argmine/internal/format/outline"
)

// Sizes in pixels.
const (
	lineHeight = 16
	padding    = 8
	rowGap     = 10
	columnGap  = 56
	laneHeight = 4 // of the room that a link takes to pass a column
	charWidth  = 6.6
)

// slot is a node's box, or the room for a link to pass through a column.
type slot struct {
	node     *outline.Node // nil for a link's room
	lines    []string
	column   int
	y        float64 // of its top
	height   float64
	children []*slot // in the next column, and placed beside it
	placed   bool    // it is some slot's child
}

// route is a link's way through one slot in each column, from left to right.
type route struct {
	outline.Link
	slots    []*slot
	backward bool // it closes a cycle, and so points right
}

// layout has each node to the left of all that supports or attacks it. Links
// run only between neighbouring columns, so none crosses a box.
type layout struct {
	slots         []*slot
	routes        []route
	boxWidth      float64
	width, height float64
}

// newLayout wraps quotes at a number of characters and, unless maxLines is 0, shortens them.
func newLayout(o outline.Outline, chars, maxLines int) layout {
	l := layout{boxWidth: float64(int(float64(chars)*charWidth) + 2*padding)}
	slots := map[*outline.Node]*slot{}
	var visit func(n *outline.Node) *slot
	open := map[*outline.Node]bool{}
	visit = func(n *outline.Node) *slot {
		if slots[n] != nil {
			return slots[n]
		}
		s := &slot{node: n, lines: outline.Wrap(outline.Printable(n.Text), chars)}
		if maxLines > 0 && len(s.lines) > maxLines {
			s.lines = append(s.lines[:maxLines-1], s.lines[maxLines-1]+"…")
		}
		s.height = float64((len(s.lines)+1)*lineHeight + padding + padding/2)
		slots[n], open[n] = s, true
		for _, link := range n.Out {
			if !open[link.To] {
				s.column = max(s.column, visit(link.To).column+1)
			}
		}
		open[n] = false
		return s
	}
	for _, n := range slices.Concat(o.Claims, o.Evidence) {
		l.slots = append(l.slots, visit(n))
	}
	for _, target := range l.slots {
		for _, link := range target.node.In {
			l.routes = append(l.routes, newRoute(link, target, slots[link.From]))
		}
	}
	for _, s := range l.slots {
		if !s.placed {
			l.height = place(s, l.height)
		}
		l.width = max(l.width, l.x(s)+l.boxWidth)
	}
	l.height -= rowGap
	return l
}

func newRoute(link outline.Link, left, right *slot) route {
	r := route{Link: link, backward: left.column > right.column}
	if r.backward {
		left, right = right, left
	}
	r.slots = []*slot{left}
	for left.column+1 < right.column {
		lane := &slot{column: left.column + 1, height: laneHeight, placed: true}
		left.children, r.slots, left = append(left.children, lane), append(r.slots, lane), lane
	}
	if !right.placed && right.column > left.column {
		left.children, right.placed = append(left.children, right), true
	}
	r.slots = append(r.slots, right)
	return r
}

// place stacks a slot's children from top down, centres it on them, and returns
// where the next slot may start.
func place(s *slot, top float64) (bottom float64) {
	bottom = top
	for _, child := range s.children {
		bottom = place(child, bottom)
	}
	s.y = top + max(0, bottom-rowGap-top-s.height)/2
	return max(bottom, s.y+s.height+rowGap)
}

func (l layout) x(s *slot) float64 { return float64(s.column) * (l.boxWidth + columnGap) }

func (s *slot) middle() float64 { return s.y + s.height/2 }
