package brat

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
)

// The kinds of [Problem].
const (
	Unreadable = "unreadable" // a file or line that is not brat's
	Offsets    = "offsets"    // a span that does not match its quote
	SelfLink   = "self_link"
	Changed    = "changed" // an annotation that a record cannot hold as it is
)

// Problem is something wrong in a pair of files.
type Problem struct {
	File string
	Line int // 0 for the whole file
	Kind string
	// Fatal marks a problem that has no repair, for which [Parse] refuses the pair.
	Fatal   bool
	Message string
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Link is a relation and the line that states it.
type Link struct {
	argument.Relation
	Line int
}

// Inspection is all that can be read from a pair of files.
type Inspection struct {
	Doc argument.Document
	// Links has Doc's relations as they are written, so one may occur twice.
	Links    []Link
	Problems []Problem
}

// Inspect is [Parse] that goes on after every problem.
func Inspect(txtPath, text, ann string) Inspection {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Inspection{Problems: []Problem{{txtPath, 0, Unreadable, true, "not UTF-8 text, which brat's offsets need: save it as UTF-8"}}}
	}
	p := parser{path: AnnPath(txtPath), locator: newLocator(text), kept: map[string]bool{}}
	p.Doc = argument.Document{
		ID:         strings.TrimSuffix(filepath.Base(txtPath), filepath.Ext(txtPath)),
		Text:       text,
		Components: []argument.Component{},
		Relations:  []argument.Relation{},
	}
	ann = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(ann, "\ufeff"))
	lines := strings.Split(ann, "\n")
	// Two passes, because a relation may come before the spans that it names.
	for _, pass := range []func(string) error{p.span, p.relation} {
		for i, line := range lines {
			p.line = i + 1
			if line = strings.TrimLeft(line, " \t"); line == "" {
				continue
			}
			if err := pass(line); err != nil {
				p.report(Unreadable, true, "%v", err)
			}
		}
	}
	slices.SortStableFunc(p.Doc.Components, func(a, b argument.Component) int { return cmp.Compare(a.Start, b.Start) })
	return p.Inspection
}
