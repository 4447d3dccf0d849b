// Package bibtex reads BibTeX and BibLaTeX, as databases and reference managers write them.
package bibtex

import (
	"errors"
	"regexp"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

var (
	entryStart = regexp.MustCompile(`^\s*@[a-zA-Z][a-zA-Z -]*\s*[{(]`)
	firstField = regexp.MustCompile(`(?m)^\s*@[a-zA-Z]+\s*[{(][^=]{0,300}?[\w-]+\s*=`)
)

// Is reports whether a text starts like BibTeX.
func Is(head string) bool { return strings.Contains(head, "@") && firstField.MatchString(head) }

// Read reads the entries. It first cuts the file at each line that starts one,
// so that an unbalanced brace damages only its own entry.
func Read(in *record.Input) error {
	var chunk strings.Builder
	start := 0
	macros := map[string]string{}
	flush := func() error {
		defer chunk.Reset()
		return readChunk(in, chunk.String(), start, macros)
	}
	err := in.EachLine(func(line string) error {
		if strings.HasPrefix(strings.TrimSpace(line), "@") && entryStart.MatchString(line) {
			if err := flush(); err != nil {
				return err
			}
			start = in.Line()
		}
		if chunk.Len()+len(line) > record.MaxBytes {
			return in.Fault(start, record.ErrTooLarge)
		}
		if start > 0 {
			chunk.WriteString(line)
			chunk.WriteByte('\n')
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

// readChunk reads the entries in a text that starts with one. There are several
// where one follows another on the same line.
func readChunk(in *record.Input, text string, line int, macros map[string]string) error {
	for entryStart.MatchString(text[:min(len(text), 100)]) {
		p := parser{text: text, macros: macros}
		e, err := p.entry()
		switch {
		case err != nil:
			return in.Damaged(line, err)
		case e.kind == "string":
			for _, f := range e.fields {
				macros[f.name] = f.value
			}
		case e.kind != "comment" && e.kind != "preamble":
			if len(e.fields) == 0 {
				err = in.Damaged(line, errors.New("the entry has no fields"))
			} else {
				err = in.Emit(e.document(), line)
			}
			if err != nil {
				return err
			}
		}
		rest := strings.TrimLeft(p.text, ", \t\n")
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return nil
}

var kinds = map[string]string{
	"article": "Journal Article", "book": "Book", "incollection": "Book Section", "inbook": "Book Section",
	"inproceedings": "Conference Paper", "conference": "Conference Paper", "phdthesis": "Thesis", "mastersthesis": "Thesis",
	"thesis": "Thesis", "techreport": "Report", "report": "Report", "unpublished": "Unpublished Work",
}

// taken lists the fields that the record holds elsewhere than under meta, and
// the bulky ones that databases add.
var taken = func() map[string]bool {
	m := map[string]bool{}
	for name := range strings.FieldsSeq(`title abstract author journal journaltitle booktitle year date doi pmid pubmed_id pubmed-id
		language langid keywords keyword author_keywords keywords-plus document_type type volume number issue pages
		references cited-references affiliation affiliations funding_details funding-text funding-acknowledgement`) {
		m[name] = true
	}
	return m
}()

func (e *entry) document() argument.Document {
	var d record.Draft
	text := func(names ...string) string { return decode(e.raw(names...)) }
	d.SetTitle(text("title"))
	d.SetJournal(text("journal", "journaltitle", "booktitle"))
	d.SetYear(e.raw("year", "date"))
	d.SetLanguage(text("language", "langid"))
	d.AddAbstract("", text("abstract"))
	for _, name := range splitNames(e.raw("author")) {
		if name = decode(name); name != "others" {
			d.AddAuthors(name)
		}
	}
	d.SetDOI(verbatim(e.raw("doi")))
	d.SetPMID(text("pmid", "pubmed_id", "pubmed-id"))
	if strings.EqualFold(e.raw("eprinttype"), "pubmed") {
		d.SetPMID(e.raw("eprint"))
	}
	d.AddLink(verbatim(e.raw("url")))
	d.AddNote(text("note"))
	for _, name := range [...]string{"keywords", "keyword", "author_keywords", "keywords-plus"} {
		d.AddKeywords(clean.List(clean.Spaces(text(name)))...)
	}
	if kind := text("document_type", "type"); kind != "" {
		d.AddTypes(clean.Split(kind, ";")...)
	} else {
		d.AddTypes(kinds[e.kind])
	}
	d.AddMeta("citation_key", e.key)
	d.SetPlace(text("volume"), text("number", "issue"), strings.ReplaceAll(verbatim(e.raw("pages")), "--", "-"), "")
	for _, f := range e.fields {
		switch {
		case f.name == "url" || f.name == "file":
			d.AddMeta(f.name, verbatim(f.value))
		case !taken[f.name]:
			d.AddMeta(f.name, decode(f.value))
		}
	}
	return d.Document()
}

// splitNames cuts at each "and" outside braces.
func splitNames(s string) []string {
	var names, words []string
	depth := 0
	for word := range strings.FieldsSeq(s) {
		if depth == 0 && strings.EqualFold(word, "and") {
			names, words = append(names, strings.Join(words, " ")), nil
			continue
		}
		words = append(words, word)
		depth += strings.Count(word, "{") - strings.Count(word, "}")
	}
	return append(names, strings.Join(words, " "))
}
