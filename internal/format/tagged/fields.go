// Package tagged reads the exports that put a short tag before each value: RIS,
// MEDLINE and Web of Science.
package tagged

import (
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/internal/format/record"
)

// field is one line of a value. A line that continues a value has its tag too.
type field struct {
	tag, value string
	continues  bool
}

// fields is the record being read.
type fields struct {
	list  []field
	line  int // where the record starts
	bytes int
}

func (f *fields) reset() { f.list, f.bytes = f.list[:0], 0 }

func (f *fields) empty() bool { return len(f.list) == 0 }

// add adds the line just read. An empty tag continues the last value.
func (f *fields) add(in *record.Input, tag, value string) error {
	continues := tag == ""
	switch {
	case continues && f.empty():
		return nil
	case continues:
		tag = f.list[len(f.list)-1].tag
	case f.empty():
		f.line = in.Line()
	}
	const overhead = 40 // what a line costs beyond its bytes
	if f.bytes += len(value) + overhead; f.bytes > record.MaxBytes {
		return in.Fault(f.line, record.ErrTooLarge)
	}
	f.list = append(f.list, field{tag, strings.TrimSpace(value), continues})
	return nil
}

// all returns the values of a tag, each with its lines joined by gap.
func (f *fields) all(tag, gap string) []string {
	var values []string
	for i := 0; i < len(f.list); i++ {
		if f.list[i].tag == tag {
			var value string
			value, i = f.valueAt(i, gap)
			values = append(values, value)
		}
	}
	return values
}

// valueAt returns the value that starts at i, and the index of its last line.
func (f *fields) valueAt(i int, gap string) (string, int) {
	last, size := i, len(f.list[i].value)
	for last+1 < len(f.list) && f.list[last+1].continues {
		last++
		size += len(gap) + len(f.list[last].value)
	}
	if last == i {
		return f.list[i].value, i
	}
	var b strings.Builder
	b.Grow(size)
	b.WriteString(f.list[i].value)
	for _, next := range f.list[i+1 : last+1] {
		b.WriteString(gap)
		b.WriteString(next.value)
	}
	return strings.TrimSpace(b.String()), last
}

// first returns the first value, on one line, of the first of tags that has one.
func (f *fields) first(tags ...string) string {
	for _, tag := range tags {
		for i := 0; i < len(f.list); i++ {
			if f.list[i].tag == tag {
				var value string
				if value, i = f.valueAt(i, " "); value != "" {
					return value
				}
			}
		}
	}
	return ""
}

// lines returns every line of a tag's values, for the tags that list one item a line.
func (f *fields) lines(tag string) []string {
	var values []string
	for _, field := range f.list {
		if field.tag == tag && field.value != "" {
			values = append(values, field.value)
		}
	}
	return values
}

var typographic = strings.NewReplacer("\u00a0", " ", "–", "-", "—", "-", "‐", "-")

// plainLead undoes what a word processor or web page does to the spaces and the
// dash after a tag. A wrapped line is left as it is.
func plainLead(line string) string {
	const lead = len("TI\u00a0\u00a0—\u00a0")
	for i := 2; i < min(len(line), len("PMID-")); i++ {
		if line[i] >= utf8.RuneSelf && isUpper(line[0]) {
			end := min(len(line), lead)
			if plain := typographic.Replace(line[:end]); len(plain) > 4 && plain[4] == '-' {
				return plain + line[end:]
			}
		}
	}
	return line
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return isUpper(c &^ 0x20) }
