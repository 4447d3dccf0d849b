package tagged

import (
	"errors"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

// risTag splits "TI  - value". strict says that the line is spelled as the
// standard asks, so that it cannot be a wrapped line such as "CI - 0.2 to 0.9".
func risTag(line string) (tag, value string, strict bool) {
	s := plainLead(strings.TrimLeft(line, " \t"))
	if len(s) < len("TY-") || !isLetter(s[0]) || !isLetter(s[1]) && !isDigit(s[1]) {
		return "", "", false
	}
	value, ok := strings.CutPrefix(strings.TrimLeft(s[2:], " \t\u00a0"), "-")
	if !ok {
		return "", "", false
	}
	tag = strings.ToUpper(s[:2])
	return tag, value, len(s)-len(value) >= len("TY  -") && tag == s[:2]
}

// IsRIS reports whether a text starts like RIS.
func IsRIS(head string) bool {
	tags := 0
	for line := range strings.Lines(head) {
		switch tag, _, strict := risTag(line); {
		case tag == "TY" && strict, tag == "ER" && tags >= 2:
			return true
		case strict || tag == "TY" || tag == "TI" || tag == "AB":
			tags++
		}
	}
	return false
}

var errCutOff = errors.New("the file ends inside this record, so it is probably cut off: what is there was kept; export it again")

// ReadRIS reads RIS. Only the lines from TY to ER belong to a record.
func ReadRIS(in *record.Input) error {
	var f fields
	open, loose := false, false // inside TY..ER; this record's tags need not be strict
	emit := func() error {
		defer f.reset()
		return in.Emit(risDocument(&f), f.line)
	}
	hasContent := func() bool { return f.first("TI", "T1", "AB", "N2") != "" }
	dropStrays := func() {
		if hasContent() {
			in.Warnf(f.line, "a title or abstract outside TY..ER is left out")
		}
		f.reset()
	}
	err := in.EachLine(func(line string) error {
		tag, value, strict := risTag(line)
		switch {
		case tag == "TY" && (strict || loose || !open):
			if open {
				in.Warnf(f.line, "the record has no ER line: it ends where the next one starts")
				if err := emit(); err != nil {
					return err
				}
			}
			dropStrays()
			open, loose = true, !strict
		case tag == "ER" && (strict || strings.TrimSpace(value) == ""):
			if !open && !hasContent() {
				f.reset()
				return nil
			}
			if !open {
				in.Warnf(f.line, "the record has no TY line")
			}
			open = false
			return emit()
		case tag == "" || !strict && !loose:
			if !open && strings.TrimSpace(line) == "" {
				dropStrays()
			}
			tag, value = "", line
		}
		return f.add(in, tag, value)
	})
	if err != nil {
		return err
	}
	if !open {
		dropStrays()
		return nil
	}
	return emitCutOff(in, &f, risDocument(&f))
}

// emitCutOff keeps a last record that has no end, and reports the loss.
func emitCutOff(in *record.Input, f *fields, doc argument.Document) error {
	if last := f.list[len(f.list)-1].tag; last == "AB" || last == "N2" {
		doc.AddFlag(argument.FlagTruncated)
	}
	if doc.Title != "" || doc.Text != "" {
		if err := in.Emit(doc, f.line); err != nil {
			return err
		}
	}
	return in.Damaged(f.line, errCutOff)
}

// risTypes names the reference types that reviews meet. Others keep their code.
var risTypes = map[string]string{
	"JOUR": "Journal Article", "EJOUR": "Journal Article", "BOOK": "Book", "CHAP": "Book Section", "CONF": "Conference Proceedings",
	"CPAPER": "Conference Paper", "THES": "Thesis", "RPRT": "Report", "ELEC": "Web Page", "UNPB": "Unpublished Work", "GEN": "",
}

// risOwn names the tags in which people and screening tools keep their own data.
var risOwn = map[string]string{
	"ID": "record_id", "AN": "accession", "DB": "database", "UR": "url", "N1": "notes", "RN": "research_notes", "LB": "label",
	"C1": "C1", "C2": "C2", "C3": "C3", "C4": "C4", "C5": "C5", "C6": "C6", "C7": "C7", "C8": "C8",
	"U1": "U1", "U2": "U2", "U3": "U3", "U4": "U4", "U5": "U5",
}

func risDocument(f *fields) argument.Document {
	var d record.Draft
	d.SetTitle(f.first("TI", "T1", "CT", "BT", "ST"))
	d.SetJournal(f.first("JF", "T2", "JO", "JA", "J2", "J1"))
	d.SetLanguage(f.first("LA"))
	for _, tag := range [...]string{"AB", "N2"} {
		if d.HasAbstract() {
			break
		}
		for _, text := range f.all(tag, "\n") {
			d.AddAbstract("", text)
		}
	}
	for _, tag := range [...]string{"PY", "Y1", "DA"} {
		d.SetYear(f.first(tag))
	}
	for _, tag := range [...]string{"AU", "A1"} {
		if names := f.lines(tag); len(names) > 0 {
			d.AddAuthors(names...)
			break
		}
	}
	for _, words := range f.lines("KW") {
		d.AddKeywords(clean.Split(clean.StripMarkup(words), ";")...)
	}
	kind := f.first("TY")
	if name, ok := risTypes[strings.ToUpper(kind)]; ok {
		kind = name
	}
	d.AddTypes(kind)
	for _, kind := range append(f.lines("M3"), f.lines("PT")...) {
		// Some vendors put a DOI here, and PsycINFO its subject classes.
		if !strings.ContainsAny(kind, "[/") || strings.Contains(kind, "/ ") {
			d.AddTypes(clean.Split(kind, ";")...)
		}
	}
	risIdentifiers(f, &d)
	d.SetPlace(f.first("VL", "VO"), f.first("IS"), f.first("SP"), f.first("EP"))
	kept := map[string]bool{}
	for _, field := range f.list {
		if name := risOwn[field.tag]; name != "" && !kept[name] {
			kept[name] = true
			value := strings.Join(f.lines(field.tag), "; ")
			d.AddMeta(name, value)
			if field.tag != "N1" && field.tag != "RN" { // notes may name other trials
				d.AddTrials(value)
			}
		}
	}
	return d.Document()
}

// risIdentifiers finds the DOI and PMID. RIS has no tag for a PMID, and a bare
// number is one only where the vendor is known to put it there.
func risIdentifiers(f *fields, d *record.Draft) {
	for _, tag := range [...]string{"DO", "DI", "L3", "M3"} {
		d.SetDOI(f.first(tag))
	}
	d.SetPMID(f.first("PM"))
	database := strings.ToLower(f.first("DB") + " " + f.first("DP"))
	switch {
	case strings.Contains(database, "scopus"):
		d.SetPMID(f.first("C2"))
	case strings.Contains(database, "embase") || strings.Contains(f.first("UR"), "embase.com/"):
		d.SetPMID(f.first("C5"))
	case strings.Contains(database, "ovid medline"):
		d.SetPMID(f.first("ID"))
	case strings.Contains(database, "medline") || strings.Contains(database, "pubmed") || strings.Contains(database, "nlm"):
		d.SetPMID(f.first("AN"))
	}
	for _, tag := range [...]string{"C3", "AN"} {
		if value := f.first(tag); value != "" && !isDigit(value[0]) {
			d.SetPMID(value) // "PUBMED 123" from Cochrane, "MEDLINE:123" from Web of Science
		}
	}
	for _, link := range append(f.lines("UR"), f.lines("L2")...) {
		d.AddLink(link)
	}
	for _, note := range f.lines("N1") {
		d.AddNote(note)
	}
}
