package brief

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/argmine/argmine/internal/format/outline"
)

//go:embed brief.html
var markup string

// WriteHTML writes the brief as one self-contained page, laid out for screen and paper.
// The page has an inline style sheet and no script.
func WriteHTML(w io.Writer, b Brief) error {
	t, err := template.New("").Funcs(template.FuncMap{"text": outline.Printable}).Parse(markup)
	if err != nil {
		return err
	}
	return t.Execute(w, newPage(b))
}
