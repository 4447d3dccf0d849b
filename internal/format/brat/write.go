package brat

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/textpos"
)

// ConfigName is the file that tells brat the labels.
const ConfigName = "annotation.conf"

// config lets brat open the folder, and offers the same labels for corrections.
const config = `[entities]
Premise
Claim
MajorClaim

[relations]
Support	Arg1:<ENTITY>, Arg2:<ENTITY>
Attack	Arg1:<ENTITY>, Arg2:<ENTITY>

[events]

[attributes]
`

// Writer writes a pair of files for each record.
type Writer struct {
	dir     string
	written int
}

// NewWriter returns a writer into an empty folder.
func NewWriter(dir string) *Writer { return &Writer{dir: dir} }

// Write writes ID.txt and ID.ann. A repeated ID gets the record's number too.
func (w *Writer) Write(doc argument.Document) error {
	w.written++
	path := filepath.Join(w.dir, fileStem(doc.ID))
	for {
		if _, err := os.Lstat(path + ".txt"); errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return err
		}
		path += fmt.Sprint("-", w.written)
	}
	return errors.Join(
		os.WriteFile(path+".txt", []byte(doc.Text), 0o666),
		os.WriteFile(path+".ann", []byte(annotations(&doc)), 0o666),
	)
}

// Close writes annotation.conf.
func (w *Writer) Close() error {
	return os.WriteFile(filepath.Join(w.dir, ConfigName), []byte(config), 0o666)
}

// reserved matches the names that Windows keeps for devices, or that reading a folder skips.
var reserved = regexp.MustCompile(`(?i)^(?:con|prn|aux|nul|com\d|lpt\d|readme|licen[sc]e|)(?:\.|$)`)

// fileStem makes an ID safe as a file name on every system.
func fileStem(id string) string {
	const longest = 50 // code points
	stem := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, fmt.Sprintf("%.*s", longest, id))
	if reserved.MatchString(stem) {
		return "_" + stem
	}
	return stem
}

func annotations(doc *argument.Document) string {
	var spans, links, notes strings.Builder
	index, ids, noted := textpos.New(doc.Text), map[string]string{}, 0
	note := func(id string, score float64) {
		if score > 0 {
			noted++
			fmt.Fprintf(&notes, "#%d\tAnnotatorNotes %s\tscore %.2f\n", noted, id, score)
		}
	}
	for _, c := range doc.Components {
		offsets, quote := fragments(doc.Text[index.Byte(c.Start):index.Byte(c.End)], c.Start)
		if offsets == "" {
			continue
		}
		kind := "Premise"
		if c.Type == argument.Claim && c.Main {
			kind = "MajorClaim"
		} else if c.Type == argument.Claim {
			kind = "Claim"
		}
		ids[c.ID] = fmt.Sprint("T", len(ids)+1)
		fmt.Fprintf(&spans, "%s\t%s %s\t%s\n", ids[c.ID], kind, offsets, quote)
		note(ids[c.ID], c.Score)
	}
	for i, r := range doc.Relations {
		kind := "Support"
		if r.Type == argument.Attack {
			kind = "Attack"
		}
		if ids[r.Source] != "" && ids[r.Target] != "" {
			fmt.Fprintf(&links, "R%d\t%s Arg1:%s Arg2:%s\t\n", i+1, kind, ids[r.Source], ids[r.Target])
			note(fmt.Sprint("R", i+1), r.Score)
		}
	}
	return spans.String() + links.String() + notes.String()
}

// fragments cuts a quote that starts at a code point at its line ends, which an
// annotation cannot hold.
func fragments(quote string, at int) (offsets, text string) {
	var ranges, texts []string
	for quote != "" {
		end := strings.IndexAny(quote, "\r\n")
		if end < 0 {
			end = len(quote)
		}
		line, size := quote[:end], utf8.RuneCountInString(quote[:end])
		if strings.TrimSpace(line) != "" {
			ranges, texts = append(ranges, fmt.Sprint(at, at+size)), append(texts, line)
		}
		quote, at = quote[min(end+1, len(quote)):], at+size+1
	}
	return strings.Join(ranges, ";"), strings.Join(texts, " ")
}
