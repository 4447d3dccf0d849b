package outline

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

// Heading returns the title or, for a record with none, where it came from.
func Heading(doc *argument.Document) string {
	if doc.Title != "" {
		return doc.Title
	}
	place := doc.Source
	place.File = filepath.Base(place.File)
	if doc.Source.File == "" || doc.ID != "" && !strings.HasPrefix(doc.ID, "sha256:") {
		return doc.ID
	}
	return Place(place)
}

// Place returns the file and, unless the record starts the file, the line.
func Place(s argument.Source) string {
	if s.Line <= 1 {
		return s.File
	}
	return record.Place(s.File, s.Line)
}

// Citation returns "Moss et al. 2020", or as much of it as is known.
func Citation(doc *argument.Document) string {
	who := ""
	switch n := len(doc.Authors); {
	case n == 2:
		who = clean.Surname(doc.Authors[0]) + " & " + clean.Surname(doc.Authors[1])
	case n > 2:
		who = clean.Surname(doc.Authors[0]) + " et al."
	case n == 1:
		who = clean.Surname(doc.Authors[0])
	}
	return strings.TrimSpace(who + " " + Year(doc))
}

// Year returns the year, or "".
func Year(doc *argument.Document) string {
	if doc.Year == 0 {
		return ""
	}
	return strconv.Itoa(doc.Year)
}

// DOILink returns the address of the record's DOI, or "".
func DOILink(doc *argument.Document) string {
	doi := clean.DOI(doc.DOI)
	if doi == "" {
		return ""
	}
	return "https://doi.org/" + strings.ReplaceAll(url.PathEscape(doi), "%2F", "/")
}

// PubMedLink returns the address of the record in PubMed, or "".
func PubMedLink(doc *argument.Document) string {
	pmid := clean.PMID(doc.PMID)
	if pmid == "" {
		return ""
	}
	return "https://pubmed.ncbi.nlm.nih.gov/" + pmid + "/"
}

var flagWords = map[string]string{
	argument.FlagNoAbstract: "no abstract",
	argument.FlagTruncated:  "abstract cut off",
	argument.FlagNotEnglish: "apparently not English",
	argument.FlagRetracted:  "retracted",
}

// Flags returns the record's flags in words.
func Flags(doc *argument.Document) []string {
	words := make([]string, len(doc.Flags))
	for i, flag := range doc.Flags {
		words[i] = cmp.Or(flagWords[flag], flag)
	}
	return words
}

// Reason says why a record has no components, or is "" if it has some.
func Reason(doc *argument.Document) string {
	switch {
	case len(doc.Components) > 0:
		return ""
	case strings.TrimSpace(doc.Text) == "":
		return flagWords[argument.FlagNoAbstract]
	case doc.Components == nil:
		return "not mined"
	}
	return NoFinding
}

// Printable returns s on one line, with nothing that could command a terminal,
// reorder the text around it, or make an XML file invalid.
func Printable(s string) string {
	return strings.Join(strings.Fields(Legible(s)), " ")
}

// Legible replaces control characters, other than white space, with U+FFFD.
func Legible(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsSpace(r) && unicode.IsControl(r):
			return ' '
		case unicode.IsControl(r), r >= 0x202a && r <= 0x202e, r >= 0x2066 && r <= 0x2069, r == 0xfffe, r == 0xffff:
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	var b strings.Builder
	for _, part := range parts {
		if part != "" && b.Len() > 0 {
			b.WriteString(separator)
		}
		b.WriteString(part)
	}
	return b.String()
}
