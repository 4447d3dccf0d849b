package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/brat"
)

// Entry is a labelled text as far as it could be read, with its problems.
type Entry struct {
	brat.Inspection
	// File holds the labels: an .ann file, or JSON with other texts in it.
	File string
}

// Fatal returns the entry's first problem that has no repair, or nil.
func (e *Entry) Fatal() error {
	if i := slices.IndexFunc(e.Problems, func(p brat.Problem) bool { return p.Fatal }); i >= 0 {
		return errors.New(e.Problems[i].String())
	}
	return nil
}

// IsBrat reports whether the entry is a pair of brat files.
func (e *Entry) IsBrat() bool { return filepath.Ext(e.File) == ".ann" }

// Inspect is [Load] for those who must see every problem: a text that cannot
// be read is an entry too. Files that are left out are reported to warn.
func Inspect(path string, warn func(string)) ([]Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	switch ext := filepath.Ext(path); {
	case info.IsDir():
		err = walkBrat(path, warn, func(txtPath string) { entries = append(entries, inspectBrat(txtPath)) })
	case ext == ".ann" || ext == ".txt" && exists(brat.AnnPath(path)):
		entries = append(entries, inspectBrat(strings.TrimSuffix(path, ext)+".txt"))
	default:
		entries, err = inspectJSON(path, warn)
	}
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%s: no labelled text found; %s", path, formats)
	}
	return entries, err
}

func inspectBrat(txtPath string) Entry {
	e := Entry{File: brat.AnnPath(txtPath)}
	text, textErr := os.ReadFile(txtPath)
	ann, annErr := os.ReadFile(e.File)
	if err := cmp.Or(textErr, annErr); err != nil {
		return unreadable(e.File, err)
	}
	e.Inspection = brat.Inspect(txtPath, string(text), string(ann))
	return e
}

func unreadable(file string, err error) Entry {
	return Entry{File: file, Inspection: brat.Inspection{Problems: []brat.Problem{{File: file, Kind: brat.Unreadable, Fatal: true, Message: err.Error()}}}}
}

func inspectJSON(path string, warn func(string)) (entries []Entry, err error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}
	var docs []argument.Document
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && !isDiscourse(data) && !isSciARK(data) {
		docs = parseLines(path, data, warn, func(err error) { entries = append(entries, unreadable(path, err)) })
	} else if docs, err = loadJSON(path, warn); err != nil {
		return nil, err
	}
	for _, doc := range docs {
		e := Entry{File: path, Inspection: brat.Inspection{Doc: doc}}
		for _, r := range doc.Relations {
			e.Links = append(e.Links, brat.Link{Relation: r})
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// HasBrat reports whether there is an .ann file anywhere under dir.
func HasBrat(dir string) (found bool) {
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ os.DirEntry, _ error) error {
		if found = filepath.Ext(path) == ".ann"; found {
			return filepath.SkipAll
		}
		return nil
	})
	return found
}
