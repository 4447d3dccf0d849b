// Package brat reads and writes brat standoff annotation: a text in NAME.txt
// and its claims, evidence and links in NAME.ann.
package brat

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
)

// AnnPath returns the path of the annotations that belong to a text file.
func AnnPath(txtPath string) string {
	return strings.TrimSuffix(txtPath, filepath.Ext(txtPath)) + ".ann"
}

// Read reads NAME.txt with NAME.ann. The text is never altered, and Components
// and Relations are never nil. Repairs and skipped annotations are reported to
// warn, which may be nil.
func Read(txtPath string, warn func(string)) (argument.Document, error) {
	text, err := os.ReadFile(txtPath)
	if err != nil {
		return argument.Document{}, err
	}
	ann, err := os.ReadFile(AnnPath(txtPath))
	if err != nil {
		return argument.Document{}, err
	}
	return Parse(txtPath, string(text), string(ann), warn)
}

// Parse is [Read] for the contents of the two files.
func Parse(txtPath, text, ann string, warn func(string)) (argument.Document, error) {
	found := Inspect(txtPath, text, ann)
	for _, p := range found.Problems {
		if p.Fatal {
			return argument.Document{}, errors.New(p.String())
		}
		if warn != nil {
			warn(p.String())
		}
	}
	return found.Doc, nil
}

type parser struct {
	path    string
	line    int
	locator locator
	kept    map[string]bool // every span's ID: false if its type is not one of ours
	Inspection
}

func (p *parser) report(kind string, fatal bool, format string, args ...any) {
	p.Problems = append(p.Problems, Problem{p.path, p.line, kind, fatal, fmt.Sprintf(format, args...)})
}

func (p *parser) warnf(format string, args ...any) { p.report(Changed, false, format, args...) }

// plainType lets "Partial-Attack", "partial_attack" and "PartialAttack" agree.
func plainType(name string) string {
	return strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
}

func (p *parser) span(line string) error {
	if line[0] != 'T' {
		if !strings.ContainsRune("REAMN#*", rune(line[0])) {
			return fmt.Errorf("%.40q is not a brat annotation", line)
		}
		return nil
	}
	id, rest, _ := strings.Cut(line, "\t")
	place, quote, _ := strings.Cut(rest, "\t")
	name, offsets, _ := strings.Cut(strings.TrimSpace(place), " ")
	parts, ok := parseFragments(offsets)
	if !ok {
		return fmt.Errorf("%.40q is not a span: expected an ID, a tab, \"Type start end\", a tab and the quote", line)
	}
	if _, dup := p.kept[id]; dup {
		return fmt.Errorf("%s is defined twice: give each span its own ID", id)
	}
	c := argument.Component{ID: id}
	switch plainType(name) {
	case "premise", "evidence":
		c.Type = argument.Evidence
	case "claim":
		c.Type = argument.Claim
	case "majorclaim", "mainclaim":
		c.Type, c.Main = argument.Claim, true
	default:
		p.kept[id] = false
		p.warnf("%s is left out: its type %q is not Premise, Evidence, Claim or MajorClaim", id, name)
		return nil
	}
	found, repair, ok := p.locator.find(parts, quote)
	if !ok {
		p.kept[id] = false
		p.report(Offsets, true, "%s quotes %.60q, which is not the text at %s: correct the offsets or restore the text", id, quote, offsets)
		return nil
	}
	c.Start, c.End = found[0].start, found[len(found)-1].end
	c.Text = p.locator.slice(c.Start, c.End)
	if repair != "" {
		p.report(Offsets, false, "%s does not match its quote at %s (%s): moved to %d %d", id, offsets, repair, c.Start, c.End)
	}
	if fold(c.Text) != p.locator.quote(found) {
		p.warnf("%s is discontinuous: it now includes the text between its parts", id)
	}
	p.kept[id] = true
	p.Doc.Components = append(p.Doc.Components, c)
	return nil
}

func (p *parser) relation(line string) error {
	if line[0] != 'R' {
		return nil
	}
	f := strings.Fields(line)
	if len(f) < 4 || !strings.Contains(f[2], ":") || !strings.Contains(f[3], ":") {
		return fmt.Errorf("%.40q is not a relation: expected an ID, a tab and \"Type Arg1:T1 Arg2:T2\"", line)
	}
	if strings.HasPrefix(f[2], "Arg2:") {
		f[2], f[3] = f[3], f[2]
	}
	var r argument.Relation
	_, r.Source, _ = strings.Cut(f[2], ":")
	_, r.Target, _ = strings.Cut(f[3], ":")
	switch plainType(f[1]) {
	case "support", "supports":
		r.Type = argument.Support
	case "attack", "attacks", "partialattack":
		r.Type = argument.Attack
	default:
		p.warnf("%s is left out: its type %q is not Support, Attack or Partial-Attack", f[0], f[1])
		return nil
	}
	for _, id := range []string{r.Source, r.Target} {
		kept, defined := p.kept[id]
		if !defined {
			return fmt.Errorf("%s names %s, which is not defined: add the span or remove the relation", f[0], id)
		}
		if !kept {
			p.warnf("%s is left out, as %s is", f[0], id)
			return nil
		}
	}
	if r.Source == r.Target {
		p.report(SelfLink, false, "%s is left out: it links %s to itself", f[0], r.Source)
	} else if p.Links = append(p.Links, Link{r, p.line}); !slices.Contains(p.Doc.Relations, r) {
		p.Doc.Relations = append(p.Doc.Relations, r)
	}
	return nil
}
