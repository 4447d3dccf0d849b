package pdf

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

const (
	frontPages = 3   // how far into a file the abstract is looked for
	minText    = 100 // bytes; less is only a download stamp on a picture of a page
)

// Read reads one paper.
func Read(in *record.Input, data []byte) error {
	limit := frontPages
	if in.FullText {
		limit = maxPages
	}
	c, err := extract(in.Context, data, limit)
	if err != nil {
		return err
	}
	lines := readingOrder(c.pages)
	letters := 0
	for _, l := range lines {
		letters += len(l.text)
	}
	if letters < minText {
		return errors.New("the PDF holds little or no text, so it is probably scanned: run OCR on it first, for example with ocrmypdf")
	}
	if in.FullText && c.total > maxPages {
		in.Warnf(0, "only the first %d pages are read", maxPages)
	}
	var d record.Draft
	cite(&d, c, lines)
	p := newPaper(lines)
	abstract, end, guessed := p.abstract()
	if d.AddAbstract("", strings.Join(p.paragraphs(abstract), "\n\n")); guessed && d.HasAbstract() {
		in.Warnf(0, `no heading says "Abstract", so the first long paragraph is taken for it`)
	}
	d.LiftHeadings()
	if in.FullText {
		for _, s := range p.sections(end) {
			d.AddBody(s.label, p.paragraphs(s.lines))
		}
		if !d.HasBody() {
			in.Warnf(0, "no results, discussion or conclusion section was found: only the abstract is read")
		}
	}
	return in.Emit(d.Document(), 0)
}

var (
	dated = regexp.MustCompile(`(?i)(?:©|copyright|published|cite this)\D{0,40}(?:\d{1,2}\D{1,12})?((?:19|20)\d\d)\b`)
	// notTitle matches what word processors leave in a PDF's title.
	notTitle = regexp.MustCompile(`(?i)^microsoft word|^untitled|\.(?:docx?|pdf|dvi|tex|indd|qxd)\b|\d\.\.\d`)
)

// cite takes the citation from the file's properties and its first page.
func cite(d *record.Draft, c content, lines []line) {
	front := lines
	if end := slices.IndexFunc(lines, func(l line) bool { return l.page > lines[0].page }); end > 0 {
		front = lines[:end]
	}
	if strings.Count(c.title, " ") >= 2 && !notTitle.MatchString(c.title) {
		d.SetTitle(c.title)
	}
	d.SetTitle(largest(front))
	if strings.Contains(c.author, " ") {
		d.AddAuthors(clean.Authors(c.author)...)
	}
	for _, l := range front {
		if strings.Contains(strings.ToLower(l.text), "doi") {
			d.SetDOI(l.text)
		}
		if m := dated.FindStringSubmatch(l.text); m != nil {
			d.SetYear(m[1])
		}
	}
}

// largest returns the run of several words in the largest type, if that stands out.
func largest(lines []line) string {
	best, size := "", 1.1*dominant(lines).size
	for i := 0; i < len(lines); {
		first, text := lines[i], ""
		for ; i < len(lines) && lines[i].size == first.size; i++ {
			text += lines[i].text + " "
		}
		if first.size > size && strings.Count(text, " ") >= 3 {
			best, size = text, first.size
		}
	}
	return best
}
