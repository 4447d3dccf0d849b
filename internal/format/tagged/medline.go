package tagged

import (
	"errors"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

// medlineTag splits "PMID- 1" or "TI  - value". Wrapped lines are indented.
func medlineTag(line string) (tag, value string) {
	line = plainLead(line)
	if len(line) < len("PMID-") || line[4] != '-' || !isLetter(line[0]) || !isLetter(line[1]) || len(line) > 5 && line[5] > ' ' && line[5] < 0x80 {
		return "", line
	}
	for _, c := range []byte(line[2:4]) {
		if c != ' ' && !isLetter(c) {
			return "", line
		}
	}
	tag = strings.TrimRight(line[:4], " ")
	if upper := strings.ToUpper(tag); upper == tag || len(tag) == 2 || upper == "PMID" {
		return upper, line[5:]
	}
	return "", line // a wrapped line that starts "long- and"
}

// IsMEDLINE reports whether a text starts like PubMed's own format. ERIC's
// .nbib files have the same form but no PMID.
func IsMEDLINE(head string) bool {
	for line := range strings.Lines(head) {
		switch tag, _ := medlineTag(strings.TrimLeft(line, " ")); tag {
		case "PMID", "OWN", "FAU":
			return true
		case "TY":
			return false
		}
	}
	return false
}

// ReadMEDLINE reads PubMed's own format, also known as nbib.
func ReadMEDLINE(in *record.Input) error {
	var f fields
	blank, titled := false, false
	gap, gapLine := 0, 0 // the first field after the last blank line, and its line
	// emit ends the record before field n.
	emit := func(n int) error {
		if n == 0 {
			return nil
		}
		ended := fields{list: f.list[:n]}
		doc, line, revised := medlineDocument(&ended), f.line, ended.first("LR")
		f.list, f.line, f.bytes = slices.Delete(f.list, 0, n), gapLine, 0
		titled, gap = false, 0
		if doc.Title == "" && doc.Text == "" {
			return in.Damaged(line, errors.New("the record has neither a title (TI) nor an abstract (AB): export it again"))
		}
		if in.Revised != nil && doc.PMID != "" {
			in.Revised(revised)
		}
		return in.Emit(doc, line)
	}
	err := in.EachLine(func(line string) error {
		if f.empty() {
			line = strings.TrimLeft(line, " ")
		}
		tag, value := medlineTag(line)
		var err error
		switch {
		case tag == "" && strings.TrimSpace(line) == "":
			blank = true
			return nil
		case tag == "" && blank && line[0] > ' ':
			return nil // a vendor's line between records
		case tag == "PMID":
			err = emit(len(f.list))
		case tag != "" && blank:
			gap, gapLine = len(f.list), in.Line()
		}
		if tag == "TI" {
			if titled { // with no PMID, a second title shows that a record ended at the blank line
				err = emit(gap)
			}
			titled = true
		}
		if blank = false; err != nil {
			return err
		}
		return f.add(in, tag, value)
	})
	if err != nil {
		return err
	}
	return emit(len(f.list))
}

func medlineDocument(f *fields) argument.Document {
	var d record.Draft
	d.SetPMID(f.first("PMID"))
	d.SetTitle(f.first("TI", "BTI", "TT"))
	d.SetJournal(f.first("JT", "TA", "BTI"))
	d.SetYear(f.first("DP", "DEP"))
	d.SetLanguage(f.first("LA"))
	for _, text := range f.all("AB", " ") {
		d.AddAbstract("", text)
	}
	if !d.HasAbstract() {
		d.AddAbstract("", f.first("OAB"))
	}
	names := f.all("FAU", " ")
	if len(names) == 0 {
		names = f.all("AU", " ")
	}
	d.AddAuthors(append(names, f.all("CN", " ")...)...)
	for _, id := range append(f.all("AID", ""), f.all("LID", "")...) {
		if doi, ok := strings.CutSuffix(id, "[doi]"); ok {
			d.SetDOI(doi)
		} else {
			d.AddLink(id)
		}
	}
	d.AddKeywords(f.all("OT", " ")...)
	for _, heading := range f.all("MH", " ") {
		descriptor, _, _ := strings.Cut(strings.TrimPrefix(heading, "*"), "/")
		d.AddKeywords(descriptor)
	}
	d.AddTypes(f.all("PT", " ")...)
	for _, id := range f.lines("SI") {
		d.AddTrials(id)
	}
	if f.first("RIN") != "" {
		d.Retract()
	}
	d.SetPlace(f.first("VI"), f.first("IP"), f.first("PG"), "")
	return d.Document()
}
