package xmlexport

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

// node is an element or, with no name, a run of text. Its methods accept nil,
// so that a path through missing elements gives empty values.
type node struct {
	name        string // without a namespace prefix
	raw         string // an element's attributes, or the text, still escaped
	first, next *node
}

// tree holds the nodes of one record, in blocks that the next record reuses.
type tree struct {
	blocks [][]node
	used   int
}

const (
	blockSize = 1024
	maxNodes  = 4 << 20
)

func (t *tree) add(name, raw string) *node {
	if t.used == len(t.blocks)*blockSize {
		t.blocks = append(t.blocks, make([]node, blockSize))
	}
	n := &t.blocks[t.used/blockSize][t.used%blockSize]
	*n = node{name: name, raw: raw}
	t.used++
	return n
}

// parse parses one element. With an error, it returns the offset of the fault.
func (t *tree) parse(s string) (root *node, at int, err error) {
	type frame struct{ parent, last *node }
	t.used = 0
	top := frame{parent: t.add("", "")}
	stack := make([]frame, 0, 32)
	link := func(name, raw string) {
		n := t.add(name, raw)
		if top.last == nil {
			top.parent.first = n
		} else {
			top.last.next = n
		}
		top.last = n
	}
	for at < len(s) {
		rest := s[at:]
		size := markupSize(rest)
		switch {
		case t.used > maxNodes:
			return nil, 0, record.ErrTooLarge
		case size == 0: // text, which may start with the bare "<" of "p < 0.05"
			if size = 1 + strings.IndexByte(rest[1:], '<'); size == 0 {
				size = len(rest)
			}
			link("", rest[:size])
		case strings.HasPrefix(rest, "<![CDATA["):
			link("", strings.ReplaceAll(strings.TrimSuffix(rest[len("<![CDATA["):size], "]]>"), "&", "&amp;"))
		case rest[1] == '!' || rest[1] == '?':
		case rest[1] == '/':
			if name := local(rest[2 : 2+nameSize(rest[2:])]); name != top.parent.name || len(stack) == 0 {
				return nil, at, fmt.Errorf("</%.40s> comes where </%.40s> should: the record's XML is damaged", name, top.parent.name)
			}
			top, stack = stack[len(stack)-1], stack[:len(stack)-1]
		default:
			end := 1 + nameSize(rest[1:])
			link(local(rest[1:end]), rest[end:size-1])
			if rest[size-2] != '/' {
				if stack = append(stack, top); len(stack) > record.MaxDepth {
					return nil, at, record.ErrTooDeep
				}
				top = frame{parent: top.last}
			}
		}
		at += size
	}
	if len(stack) > 0 {
		return nil, 0, errors.New("an element is not closed: the record's XML is damaged")
	}
	return top.parent.first, 0, nil
}

// markupSize returns the length of the tag, comment or the like that s starts with, or 0.
func markupSize(s string) int {
	if len(s) < len("<a>") || s[0] != '<' {
		return 0
	}
	switch c := s[1]; {
	case c == '!' || c == '?':
		end := ">"
		if strings.HasPrefix(s, "<!--") {
			end = "-->"
		} else if strings.HasPrefix(s, "<![CDATA[") {
			end = "]]>"
		}
		if at := strings.Index(s, end); at >= 0 {
			return at + len(end)
		}
		return len(s)
	case c != '/' && c != '_' && (c|0x20 < 'a' || c|0x20 > 'z'):
		return 0
	}
	var quote byte
	for i := 2; i < len(s); i++ {
		switch c := s[i]; {
		case c > '>':
		case c == '<':
			return 0
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return i + 1
		}
	}
	return 0
}

// children visits the child elements with a name, or all of them for "".
func (n *node) children(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n == nil {
			return
		}
		for c := n.first; c != nil; c = c.next {
			if c.name != "" && (name == "" || c.name == name) && !yield(c) {
				return
			}
		}
	}
}

// child follows a path of names, taking the first match at each step.
func (n *node) child(path ...string) *node {
	for _, name := range path {
		if n == nil {
			return nil
		}
		for n = n.first; n != nil && n.name != name; {
			n = n.next
		}
	}
	return n
}

// walk visits the elements with a name at any depth, but not those inside them.
func (n *node) walk(name string, visit func(*node)) {
	for c := range n.children("") {
		if c.name == name {
			visit(c)
		} else {
			c.walk(name, visit)
		}
	}
}

func (n *node) attr(name string) string {
	if n == nil {
		return ""
	}
	for rest := n.raw; ; {
		key, value, _ := strings.Cut(rest, "=")
		if value = strings.TrimSpace(value); value == "" {
			return ""
		}
		value, rest, _ = strings.Cut(value[1:], value[:1])
		if strings.TrimSpace(key) == name {
			return clean.Entities(value)
		}
	}
}

// text returns all the text inside an element.
func (n *node) text() string { return n.textWithout(nil) }

// textWithout is text without the elements that omit picks.
func (n *node) textWithout(omit func(*node) bool) string {
	if n == nil || n.first == nil {
		return ""
	}
	if n.first.name == "" && n.first.next == nil {
		return strings.TrimSpace(clean.Entities(n.first.raw))
	}
	var b strings.Builder
	n.writeText(&b, omit, false)
	return strings.TrimSpace(b.String())
}

func (n *node) writeText(b *strings.Builder, omit func(*node) bool, math bool) {
	for c := n.first; c != nil; c = c.next {
		if c.name == "" {
			// In MathML, white space between elements is only indentation.
			if !math || strings.TrimSpace(c.raw) != "" {
				b.WriteString(clean.Entities(c.raw))
			}
			continue
		}
		kind := clean.Classify(c.name)
		if c.name == "annotation" || c.name == "tex-math" && n.child("math") != nil || omit != nil && omit(c) {
			continue
		}
		if kind == clean.Superscript && c.first != nil {
			b.WriteString(clean.Exponent(b.String(), c.first.raw))
		}
		if kind == clean.Block || kind == clean.Heading {
			b.WriteString("\n\n")
		}
		c.writeText(b, omit, math || c.name == "math")
		if kind == clean.Block || kind == clean.Heading {
			b.WriteString("\n\n")
		}
	}
}

// texts returns the text of each child with a name.
func (n *node) texts(name string) []string {
	var texts []string
	for c := range n.children(name) {
		texts = append(texts, c.text())
	}
	return texts
}
