package brief

import (
	"archive/zip"
	"embed"
	"io"
	"text/template"
	"time"

	"github.com/argmine/argmine/internal/format/outline"
)

// DocxType is the media type of what [WriteDocx] writes.
const DocxType = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

//go:embed docx/*.xml
var docxTemplates embed.FS

// docxParts pairs each file of the package with its template.
var docxParts = [][2]string{
	{"[Content_Types].xml", "types.xml"},
	{"_rels/.rels", "package-rels.xml"},
	{"docProps/core.xml", "core.xml"},
	{"word/document.xml", "document.xml"},
	{"word/_rels/document.xml.rels", "document-rels.xml"},
	{"word/styles.xml", "styles.xml"},
	{"word/numbering.xml", "numbering.xml"},
	{"word/settings.xml", "settings.xml"},
	{"word/footer.xml", "footer.xml"},
}

// WriteDocx writes the brief as a Word document. It uses named styles and
// automatic numbering, so that it can be restyled and cut without repair.
func WriteDocx(w io.Writer, b Brief) error {
	escape := func(s string) string { return template.HTMLEscapeString(outline.Printable(s)) }
	t, err := template.New("").Funcs(template.FuncMap{"text": escape}).ParseFS(docxTemplates, "docx/*.xml")
	if err != nil {
		return err
	}
	p, archive := newPage(b), zip.NewWriter(w)
	for _, part := range docxParts {
		// A fixed time gives the same bytes for the same brief.
		file, err := archive.CreateHeader(&zip.FileHeader{Name: part[0], Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err != nil {
			return err
		}
		if err := t.ExecuteTemplate(file, part[1], p); err != nil {
			return err
		}
	}
	return archive.Close()
}
