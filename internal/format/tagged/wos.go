package tagged

import (
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

// wosTag splits "TI value". Wrapped lines are indented.
func wosTag(line string) (tag, value string) {
	if len(line) < 2 || !isUpper(line[0]) || !isUpper(line[1]) && !isDigit(line[1]) || len(line) > 2 && line[2] != ' ' {
		return "", line
	}
	return line[:2], line[2:]
}

// IsWoS reports whether a text starts like Web of Science's plain text.
func IsWoS(head string) bool {
	last := ""
	for line := range strings.Lines(head) {
		tag, value := wosTag(strings.TrimRight(line, " \n"))
		if last == "FN" && tag == "VR" || last == "PT" && (tag == "AU" || tag == "TI" || tag == "AN") {
			return true
		}
		if last = tag; tag == "PT" && len(value) > len(" J") {
			last = ""
		}
	}
	return false
}

// ReadWoS reads Web of Science's plain text, which .ciw and .isi files hold too.
func ReadWoS(in *record.Input) error {
	var f fields
	emit := func() error {
		defer f.reset()
		return in.Emit(wosDocument(&f), f.line)
	}
	err := in.EachLine(func(line string) error {
		tag, value := wosTag(line)
		switch {
		case tag == "FN" || tag == "VR" || tag == "EF" || tag == "ER" && f.empty():
			return nil
		case tag == "ER" && strings.TrimSpace(value) == "":
			return emit()
		case tag == "PT" && f.first("PT") != "":
			in.Warnf(f.line, "the record has no ER line: it ends where the next one starts")
			if err := emit(); err != nil {
				return err
			}
		}
		return f.add(in, tag, value)
	})
	if err != nil || f.empty() {
		return err
	}
	return emitCutOff(in, &f, wosDocument(&f))
}

func wosDocument(f *fields) argument.Document {
	var d record.Draft
	d.SetTitle(f.first("TI"))
	d.SetJournal(f.first("SO", "JI", "J9"))
	d.SetLanguage(f.first("LA"))
	d.AddAbstract("", f.first("AB"))
	for _, tag := range [...]string{"PY", "PD", "EA"} {
		d.SetYear(f.first(tag))
	}
	names := f.lines("AF")
	if len(names) == 0 {
		names = f.lines("AU")
	}
	d.AddAuthors(append(names, f.lines("CA")...)...)
	d.SetDOI(f.first("DI"))
	d.SetPMID(f.first("PM"))
	if id := f.first("UT"); strings.HasPrefix(id, "MEDLINE:") {
		d.SetPMID(id)
	}
	d.AddKeywords(clean.Split(f.first("DE")+";"+f.first("ID"), ";")...)
	d.AddTypes(clean.Split(f.first("DT"), ";")...)
	d.SetPlace(f.first("VL"), f.first("IS"), f.first("BP", "AR"), f.first("EP"))
	d.AddMeta("accession", f.first("UT"))
	return d.Document()
}
