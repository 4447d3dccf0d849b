package conll

import (
	"errors"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

const labelPrefix = "__label__"

// IsPairs reports whether a text starts like a table of relations.
func IsPairs(head string) bool {
	start := strings.ToLower(head[:min(len(head), 4096)])
	return strings.Contains(start, labelPrefix+"norel") || strings.Contains(start, labelPrefix+"support") || strings.Contains(start, labelPrefix+"attack")
}

var pairTypes = map[string]argument.RelationType{
	"norel": "", "support": argument.Support, "attack": argument.Attack, "partial-attack": argument.Attack,
}

// ReadPairs reads rows of label, source and target. The table lists every pair
// of components in one abstract after another, so a row that shares no quote
// with the rows before it starts a record. The record's text is its quotes.
func ReadPairs(in *record.Input) error {
	in.Warnf(0, "a table of relations gives no types: a quote that another supports or attacks is taken for a claim, and the rest for evidence")
	b, index := new(builder), map[string]int{}
	linked := map[argument.Relation]bool{}
	emit := func() error {
		done := b
		b = new(builder)
		clear(index)
		clear(linked)
		if done.points == 0 {
			return nil
		}
		done.doc.Text = done.text.String()
		return in.Emit(done.doc, done.line)
	}
	component := func(quote string) int {
		if _, ok := index[quote]; !ok {
			index[quote] = len(b.doc.Components)
			b.sentence = false
			b.add(quote, argument.Evidence, true)
		}
		return index[quote]
	}
	err := in.EachLine(func(line string) error {
		if line = strings.TrimSpace(line); line == "" {
			return nil
		}
		f := strings.Split(line, "\t")
		for i := range f {
			f[i] = unquote(strings.TrimSpace(f[i]))
		}
		kind, known := pairTypes[strings.TrimPrefix(strings.ToLower(f[0]), labelPrefix)]
		if len(f) != 3 || !known || f[1] == "" || f[2] == "" {
			return in.Damaged(in.Line(), errors.New("expected __label__Support, __label__Attack or __label__noRel and two quotes, with tabs between"))
		}
		_, seenSource := index[f[1]]
		if _, seenTarget := index[f[2]]; !seenSource && !seenTarget {
			if err := emit(); err != nil {
				return err
			}
			b.line, b.doc.Relations = in.Line(), []argument.Relation{}
		}
		if b.text.Len() > record.MaxBytes {
			return in.Fault(b.line, record.ErrTooLarge)
		}
		source, target := component(f[1]), component(f[2])
		r := argument.Relation{Source: b.doc.Components[source].ID, Target: b.doc.Components[target].ID, Type: kind}
		if kind != "" && source != target && !linked[r] {
			linked[r] = true
			b.doc.Components[target].Type = argument.Claim
			b.doc.Relations = append(b.doc.Relations, r)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return emit()
}

// unquote undoes the quoting of a spreadsheet.
func unquote(cell string) string {
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return cell
	}
	inner := cell[1 : len(cell)-1]
	if strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
		return cell
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}
