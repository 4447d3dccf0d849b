package brief

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
)

// OutputFor is [format.OutputFor] for a brief: the format is html or docx, and
// its writer adds each record to a copy of b.
func (b *Brief) OutputFor(name, path string) (format.Output, error) {
	out, write := format.Output{Name: "html"}, WriteHTML
	switch name = cmp.Or(name, strings.TrimPrefix(filepath.Ext(path), "."), "html"); strings.ToLower(name) {
	case "html", "htm":
	case "docx":
		out.Name, out.Binary, write = "docx", true, WriteDocx
	default:
		return out, fmt.Errorf("a brief is written as html or docx, not %q", name)
	}
	out.New = func(t format.Target) format.Writer { return &writer{brief: *b, target: t, write: write} }
	return out, nil
}

type writer struct {
	brief   Brief
	target  format.Target
	write   func(io.Writer, Brief) error
	unmined int
}

func (w *writer) Write(doc argument.Document) error {
	matched := w.brief.Records
	if w.brief.Add(doc); w.brief.Records > matched && doc.Components == nil && doc.Text != "" {
		w.unmined++
	}
	return nil
}

func (w *writer) Close() error {
	if w.unmined > 0 {
		w.target.Warn("the brief lacks the claims of " + outline.Plural(w.unmined, "matching record") + " not yet mined: run argmine mine first")
	}
	return w.write(w.target.W, w.brief)
}
