// Package conll reads and writes the token files of the AbstRCT authors, and
// reads their tables of relations.
package conll

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

// token splits "0 We _ _ O", or just "We O". label is "O", or starts "B-" or "I-".
func token(line string) (word, label string, ok bool) {
	f := strings.Fields(line)
	if len(f) < 2 {
		return "", "", false
	}
	word, label = f[0], f[len(f)-1]
	if len(f) > 2 && strings.Trim(word, "0123456789") == "" {
		word = f[1]
	}
	return word, label, label == "O" || len(label) > 2 && (label[:2] == "B-" || label[:2] == "I-")
}

func isComment(line string) bool { return strings.HasPrefix(line, "# ") && len(line) > len("# O") }

// Is reports whether a text starts like CoNLL.
func Is(head string) bool {
	tokens, others := 0, 0
	for line := range strings.Lines(head[:min(len(head), 2000)]) {
		if _, _, ok := token(line); ok {
			tokens++
		} else if line = strings.TrimSpace(line); line != "" && !isComment(line) {
			others++
		}
	}
	return tokens > others && others <= 1+tokens/10 && (tokens >= 8 || strings.Contains(head, "\t") || strings.Contains(head, " B-"))
}

// builder joins tokens into a text.
type builder struct {
	doc      argument.Document
	text     strings.Builder
	points   int
	line     int
	sentence bool // a sentence is open
	inside   bool // the last token was part of a component
	from     int  // the byte at which that component starts
}

func (b *builder) add(word string, kind argument.ComponentType, begins bool) {
	if b.points > 0 {
		b.text.WriteByte(' ')
		b.points++
	}
	start := b.points
	b.text.WriteString(word)
	b.points += utf8.RuneCountInString(word)
	if !b.sentence {
		b.doc.Sentences = append(b.doc.Sentences, argument.Sentence{Start: start})
	}
	b.doc.Sentences[len(b.doc.Sentences)-1].End = b.points
	if n := len(b.doc.Components); kind != "" && (begins || !b.inside || b.doc.Components[n-1].Type != kind) {
		b.doc.Components = append(b.doc.Components, argument.Component{ID: fmt.Sprint("T", n+1), Type: kind, Start: start})
		b.from = b.text.Len() - len(word)
	}
	if b.sentence, b.inside = true, kind != ""; b.inside {
		c := &b.doc.Components[len(b.doc.Components)-1]
		c.End, c.Text = b.points, b.text.String()[b.from:]
	}
}

// Read reads one record for each abstract. A blank line ends a sentence; two of
// them, "-DOCSTART-" or "# newdoc" end an abstract. The text is the tokens with
// a space between them.
func Read(in *record.Input) error {
	b := new(builder)
	emit := func() error {
		done := b
		if b = new(builder); done.points == 0 {
			return nil
		}
		done.doc.Text = done.text.String()
		if done.doc.Components == nil {
			done.doc.Components = []argument.Component{}
		}
		return in.Emit(done.doc, done.line)
	}
	err := in.EachLine(func(line string) error {
		word, label, ok := token(line)
		blank := strings.TrimSpace(line) == ""
		switch {
		case blank && !b.sentence, strings.HasPrefix(line, "-DOCSTART-"), strings.HasPrefix(line, "# newdoc"):
			return emit()
		case blank:
			b.sentence = false
			return nil
		case !ok && isComment(line):
			return nil
		case !ok:
			return in.Damaged(in.Line(), errors.New("the line is not a token and a BIO label, and is left out of its abstract"))
		case b.text.Len() > record.MaxBytes:
			return in.Fault(b.line, record.ErrTooLarge)
		case b.points == 0:
			b.line = in.Line()
		}
		var kind argument.ComponentType
		switch name := strings.ToLower(label[min(len(label), 2):]); name {
		case "premise", "evidence":
			kind = argument.Evidence
		case "claim", "majorclaim":
			kind = argument.Claim
		default:
			if label[0] == 'B' {
				in.Warnf(in.Line(), "the label %q is not a claim or evidence, and is left out", label)
			}
		}
		b.add(word, kind, label[0] == 'B')
		return nil
	})
	if err != nil {
		return err
	}
	return emit()
}
