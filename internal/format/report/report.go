// Package report writes one self-contained HTML page: every record with its
// highlighted abstract and argument graph, and a search over them.
package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/graph"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/spool"
)

var (
	//go:embed report.html
	markup string
	//go:embed report.css
	style string
	//go:embed report.js
	script string
)

type page struct {
	*outline.Summary
	Policy string
	Style  template.CSS
	Script template.JS
	Notes  []string
}

type article struct {
	argument.Document
	N       int
	Outline outline.Outline
}

// Marks lists what the page's filter can pick the record by.
func (a article) Marks() string {
	marks := []string{"none"}
	if len(a.Components) > 0 {
		marks[0] = "found"
	}
	if slices.ContainsFunc(a.Components, func(c argument.Component) bool { return c.Main }) {
		marks = append(marks, "main")
	}
	if slices.ContainsFunc(a.Relations, func(r argument.Relation) bool { return r.Type == argument.Attack }) {
		marks = append(marks, "attack")
	}
	if len(a.Flags) > 0 {
		marks = append(marks, "flagged")
	}
	return strings.Join(marks, " ")
}

// Write writes the page.
func Write(w io.Writer, records *spool.Records, summary *outline.Summary) error {
	t, err := template.New("").Funcs(template.FuncMap{
		"heading": outline.Heading, "citation": outline.Citation, "doiLink": outline.DOILink, "pubmedLink": outline.PubMedLink,
		"flags": outline.Flags, "reason": outline.Reason, "place": outline.Place, "runs": outline.Runs, "score": outline.Score,
		"legible": outline.Legible, "join": strings.Join, "class": graph.Class, "targets": outline.Targets,
		// graph escapes all text that it draws.
		"graph": func(o outline.Outline) template.HTML { return template.HTML(graph.Inline(o)) },
	}).Parse(markup)
	if err != nil {
		return err
	}
	// The policy lets only our own script run, and nothing be fetched.
	sum := sha256.Sum256([]byte(script))
	p := page{
		Summary: summary,
		Policy:  "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'",
		Style:   template.CSS(style + graph.Style),
		Script:  template.JS(script),
		Notes:   []string{graph.Legend, outline.SupportNote, outline.ScoreNote},
	}
	if err := t.ExecuteTemplate(w, "top", p); err != nil {
		return err
	}
	err = records.Each(func(n int, doc argument.Document) error {
		return t.ExecuteTemplate(w, "record", &article{doc, n, outline.New(&doc)})
	})
	if err != nil {
		return err
	}
	return t.ExecuteTemplate(w, "bottom", p)
}
