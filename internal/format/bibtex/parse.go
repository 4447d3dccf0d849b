package bibtex

import (
	"errors"
	"fmt"
	"strings"

	"github.com/argmine/argmine/internal/format/record"
)

type field struct{ name, value string } // name in lower case; value still in LaTeX

type entry struct {
	kind, key string
	fields    []field
}

// raw returns the first of the named fields that has a value.
func (e *entry) raw(names ...string) string {
	for _, name := range names {
		for _, f := range e.fields {
			if f.name == name && strings.TrimSpace(f.value) != "" {
				return f.value
			}
		}
	}
	return ""
}

// parser consumes text.
type parser struct {
	text   string
	macros map[string]string
	bytes  int // of values so far, which macros can make far longer than the text
}

const (
	space     = " \t\n\u00a0"
	maxFields = 10000
)

var errUnclosed = errors.New("the entry does not end: a brace or quote is not closed")

// until consumes the text before any of the stops.
func (p *parser) until(stops string) string {
	end := strings.IndexAny(p.text, stops)
	if end < 0 {
		end = len(p.text)
	}
	taken := p.text[:end]
	p.text = p.text[end:]
	return strings.TrimSpace(taken)
}

// accept consumes white space, comments and then, if it comes next, c.
func (p *parser) accept(c string) bool {
	for p.text = strings.TrimLeft(p.text, space); strings.HasPrefix(p.text, "%"); p.text = strings.TrimLeft(p.text, space) {
		p.until("\n")
	}
	var ok bool
	p.text, ok = strings.CutPrefix(p.text, c)
	return ok
}

func (p *parser) entry() (entry, error) {
	p.accept("@")
	e := entry{kind: strings.ToLower(p.until("{("))}
	if e.kind == "comment" || e.kind == "preamble" {
		if _, err := p.delimited(); err != nil {
			p.text = ""
		}
		return e, nil
	}
	closer := "}"
	if !p.accept("{") && p.accept("(") {
		closer = ")"
	}
	// Scopus puts almost anything in a key, and some entries have none.
	whole := p.text
	if e.key = p.until(",=\n"); e.kind == "string" || strings.HasPrefix(p.text, "=") {
		e.key, p.text = "", whole
	}
	if strings.HasSuffix(e.key, closer) && !strings.HasPrefix(p.text, ",") {
		return e, nil
	}
	for {
		p.accept(",")
		if p.accept(closer) {
			return e, nil
		}
		name := strings.ToLower(p.until("={}\n"))
		switch {
		case p.text == "":
			return e, errUnclosed
		case len(e.fields) == maxFields:
			return e, record.ErrTooLarge
		case !p.accept("="):
			return e, fmt.Errorf("expected a field, as in title = {...}, at %.30q: check the braces before it", name)
		}
		value, err := p.value(closer)
		if err != nil {
			return e, err
		}
		e.fields = append(e.fields, field{name, value})
	}
}

// value reads pieces joined by "#".
func (p *parser) value(closer string) (string, error) {
	var pieces []string
	for {
		p.text = strings.TrimLeft(p.text, space)
		var piece string
		if strings.HasPrefix(p.text, "{") || strings.HasPrefix(p.text, `"`) {
			var err error
			if piece, err = p.delimited(); err != nil {
				return "", err
			}
		} else if piece = p.until(",#\n" + closer); p.macros[strings.ToLower(piece)] != "" {
			piece = p.macros[strings.ToLower(piece)]
		}
		if p.bytes += len(piece); p.bytes > record.MaxBytes {
			return "", record.ErrTooLarge
		}
		if pieces = append(pieces, piece); !p.accept("#") {
			return strings.Join(pieces, ""), nil
		}
	}
}

// delimited reads a value in braces or quotes, and returns what is between them.
func (p *parser) delimited() (string, error) {
	closer := byte('}')
	if p.text[0] == '"' {
		closer = '"'
	}
	depth := 0
	for i := 1; i < len(p.text); i++ {
		switch c := p.text[i]; {
		case c == '\\' && !strings.HasPrefix(p.text[i+1:], "},\n"): // a path may end in a backslash
			i++
		case c == closer && depth == 0:
			value := p.text[1:i]
			p.text = p.text[i+1:]
			return value, nil
		case c == '{':
			if depth++; depth > record.MaxDepth {
				return "", record.ErrTooDeep
			}
		case c == '}':
			depth--
		}
	}
	return "", errUnclosed
}
