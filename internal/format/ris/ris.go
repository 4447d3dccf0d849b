// Package ris writes records for Zotero, EndNote and screening tools, with the
// findings in a note.
package ris

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
)

// metaTags gives the tag for the names that readers and vendors use under meta, in lower case.
var metaTags = map[string]string{
	"volume": "VL", "biblio.volume": "VL", "issue": "IS", "issue number": "IS", "biblio.issue": "IS",
	"pages": "SP", "start page": "SP", "page start": "SP", "first page": "SP", "end page": "EP", "page end": "EP", "last page": "EP",
	"url": "UR", "link": "UR", "issn": "SN", "publisher": "PB", "accession": "AN", "database": "DB",
	"notes": "N1", "research_notes": "RN", "label": "LB", "record_id": "ID",
}

var customTag = regexp.MustCompile(`^(?:C[1-8]|U[1-5])$`)

// referenceTypes gives the RIS type for a word in a publication type, in order of trust.
var referenceTypes = [][2]string{
	{"journal", "JOUR"}, {"book section", "CHAP"}, {"chapter", "CHAP"}, {"conference", "CPAPER"}, {"proceedings", "CPAPER"},
	{"thesis", "THES"}, {"dissertation", "THES"}, {"book", "BOOK"},
}

func referenceType(doc *argument.Document) string {
	types := strings.ToLower(strings.Join(doc.PublicationTypes, ";"))
	for _, t := range referenceTypes {
		if strings.Contains(types, t[0]) {
			return t[1]
		}
	}
	if types == "report" {
		return "RPRT"
	}
	return "JOUR"
}

// Write writes one record, with CRLF line ends as the format asks.
func Write(w io.Writer, doc argument.Document) error {
	var b bytes.Buffer
	put := func(tag string, values ...string) {
		for _, value := range values {
			if value = outline.Printable(value); value != "" {
				b.WriteString(tag + "  - " + value + "\r\n")
			}
		}
	}
	put("TY", referenceType(&doc))
	put("TI", outline.Heading(&doc))
	put("AU", doc.Authors...)
	put("PY", outline.Year(&doc))
	put("T2", doc.Journal)
	put("DO", doc.DOI)
	put("LA", doc.Language)
	put("AB", outline.Abstract(&doc))
	put("KW", doc.Keywords...)
	put("M3", strings.Join(doc.PublicationTypes, "; "))
	var columns []string
	for _, f := range doc.Meta {
		switch tag := metaTags[strings.ToLower(f.Name)]; {
		case customTag.MatchString(f.Name):
			put(f.Name, f.Value)
		case tag != "":
			put(tag, f.Value)
		case f.Value != "":
			columns = append(columns, f.Name+": "+f.Value)
		}
	}
	put("UR", outline.PubMedLink(&doc))
	note := func(lines []string) {
		if len(lines) > 0 {
			put("N1", lines[0])
		}
		for _, line := range lines[min(1, len(lines)):] {
			b.WriteString(continuation(outline.Printable(line)) + "\r\n")
		}
	}
	note(columns)
	note(outline.Targets(&doc))
	note(findings(&doc))
	b.WriteString("ER  - \r\n\r\n")
	_, err := b.WriteTo(w)
	return err
}

// continuation keeps a note's next line from passing for a tag, as "ER - 5" could.
func continuation(line string) string {
	if strings.HasPrefix(strings.TrimLeft(line[min(2, len(line)):], " "), "-") {
		return "* " + line
	}
	return line
}

// findings returns the lines of the note.
func findings(doc *argument.Document) []string {
	var lines []string
	if flags := outline.Flags(doc); len(flags) > 0 {
		lines = append(lines, "Flags: "+strings.Join(flags, ", "))
	}
	if len(doc.TrialRegistrations) > 0 {
		lines = append(lines, "Trial registration: "+strings.Join(doc.TrialRegistrations, ", "))
	}
	if outline.Reason(doc) == outline.NoFinding {
		lines = append(lines, "No finding stated.")
	}
	for _, e := range outline.New(doc).Tree() {
		what, score := strings.ToUpper(e.Kind()[:1])+e.Kind()[1:]+" "+e.Label, e.Score
		if e.Link != nil {
			what, score = strings.Repeat(">", min(e.Depth, 6))+" "+e.Label+" "+e.Link.Verb()+" "+e.Link.To.Label, e.Link.Score
		}
		if score > 0 {
			what += " (" + outline.Score(score) + ")"
		}
		lines = append(lines, what+": "+e.Text)
	}
	if len(doc.Relations) > 0 {
		lines = append(lines, outline.SupportNote)
	}
	if len(lines) == 0 {
		return nil
	}
	return slices.Insert(lines, 0, strings.TrimSpace("argmine "+doc.Model))
}
