// Package review lays people's corrections over a model's findings.
//
// A correction names its spans by their offsets and says in full what they are,
// so it holds whichever model's findings lie beneath it.
package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
)

// Action is the kind of a correction.
type Action string

// The things that a reviewer can do.
const (
	Accept Action = "accept" // Span is right as it is
	Reject Action = "reject" // Span is no finding
	Label  Action = "label"  // Span has this type, whether or not it was found
	Move   Action = "move"   // Span should be To, with the same links
	Link   Action = "link"   // Span supports or attacks To
	Unlink Action = "unlink" // Span does neither to To
)

// Span is a range of code points and what it is.
type Span struct {
	Start int                    `json:"start"`
	End   int                    `json:"end"`
	Type  argument.ComponentType `json:"type" enum:"claim,evidence"`
	Main  bool                   `json:"main,omitempty"`
}

func spanOf(c argument.Component) Span { return Span{c.Start, c.End, c.Type, c.Main} }

func (s Span) overlap(start, end int) int { return min(s.End, end) - max(s.Start, start) }

// Edit is one correction.
type Edit struct {
	Action Action `json:"action" enum:"accept,reject,label,move,link,unlink"`
	Span   Span   `json:"span"`
	To     Span   `json:"to,omitzero" required:"false" doc:"The new place in a move, or the target of a link."`
	// Relation is the type of a link.
	Relation argument.RelationType `json:"relation,omitempty" enum:"support,attack"`
}

// Step is what a reviewer did at one stroke, and can undo at one.
type Step struct {
	ID       int64  `json:"id"`
	Reviewer string `json:"reviewer"`
	Time     string `json:"time" format:"date-time"`
	Edits    []Edit `json:"edits"`
}

func (e *Edit) spans() []*Span {
	if e.Action == Move || e.Action == Link || e.Action == Unlink {
		return []*Span{&e.Span, &e.To}
	}
	return []*Span{&e.Span}
}

// Check reports why the edit cannot apply to text.
func (e Edit) Check(text string) error {
	if !slices.Contains([]Action{Accept, Reject, Label, Move, Link, Unlink}, e.Action) {
		return fmt.Errorf("%q is not accept, reject, label, move, link or unlink", e.Action)
	}
	doc, length := argument.Document{Text: text}, utf8.RuneCountInString(text)
	for _, s := range e.spans() {
		switch {
		case s.Start < 0 || s.End > length || strings.TrimSpace(doc.Slice(s.Start, s.End)) == "":
			return fmt.Errorf("[%d,%d) holds no words of the text's %d code points", s.Start, s.End, length)
		case s.Type != argument.Claim && s.Type != argument.Evidence:
			return fmt.Errorf("the type %q is not claim or evidence", s.Type)
		case s.Main && s.Type != argument.Claim:
			return errors.New("only a claim can be main")
		}
	}
	switch {
	case e.Action != Link:
		return nil
	case e.Relation != argument.Support && e.Relation != argument.Attack:
		return fmt.Errorf("the relation %q is not support or attack", e.Relation)
	case e.Span.overlap(e.To.Start, e.To.End) > 0:
		return errors.New("a link needs two different findings")
	case e.Span.Type == argument.Claim && e.To.Type != argument.Claim:
		return errors.New("a claim can only support or attack another claim")
	}
	return nil
}

// Carry moves edits from a text to its revision. It leaves out an edit unless each
// of its quotes occurs exactly once in the revision.
func Carry(edits []Edit, from, to string) (carried []Edit) {
	old := argument.Document{Text: from}
	for _, e := range edits {
		lost := false
		for _, s := range e.spans() {
			quote := old.Slice(s.Start, s.End)
			if lost = strings.Count(to, quote) != 1; lost {
				break
			}
			before, _, _ := strings.Cut(to, quote)
			shift := utf8.RuneCountInString(before) - s.Start
			s.Start, s.End = s.Start+shift, s.End+shift
		}
		if !lost && e.Check(to) == nil {
			carried = append(carried, e)
		}
	}
	return carried
}
