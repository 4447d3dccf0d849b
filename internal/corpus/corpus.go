// Package corpus loads labelled data for training and evaluation, and
// recognises a text that a model has been trained on.
package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/brat"
)

const formats = "give a folder of brat files, a SciARK JSON file, or JSON Lines with labelled components or sentences"

// Load reads labelled data: a brat folder (with its subfolders) or file, SciARK
// JSON, or labelled JSON Lines. Components and Relations are nil, and roles are
// empty, where the data has no such labels. Anything repaired or left out is
// reported to warn, which may be nil.
//
// A record that cannot be read is an error: a figure or a model made from part
// of a corpus would pass for one made from all of it.
func Load(path string, warn func(string)) ([]argument.Document, error) {
	if warn == nil {
		warn = func(string) {}
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	var docs []argument.Document
	switch ext := filepath.Ext(path); {
	case info.IsDir():
		docs, err = loadBrat(path, warn)
	case ext == ".ann" || ext == ".txt" && exists(brat.AnnPath(path)):
		docs = make([]argument.Document, 1)
		docs[0], err = brat.Read(strings.TrimSuffix(path, ext)+".txt", warn)
	default:
		docs, err = loadJSON(path, warn)
	}
	if err != nil {
		return nil, err
	}
	if len(docs) == 0 {
		return nil, fmt.Errorf("%s: no labelled text found; %s", path, formats)
	}
	return docs, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func loadBrat(dir string, warn func(string)) ([]argument.Document, error) {
	var docs []argument.Document
	var failures []error
	err := walkBrat(dir, warn, func(path string) {
		doc, err := brat.Read(path, warn)
		docs, failures = append(docs, doc), append(failures, err)
	})
	return docs, errors.Join(append(failures, err)...)
}

// walkBrat visits each text that has annotations beside it.
func walkBrat(dir string, warn func(string), visit func(txtPath string)) error {
	// The separator makes WalkDir follow dir when it is a symbolic link.
	root := dir + string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch ext := filepath.Ext(path); {
		case err != nil:
			return err
		case path != root && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case entry.IsDir():
		case ext == ".ann" && !exists(strings.TrimSuffix(path, ext)+".txt"):
			warn(path + ": left out, because it has no .txt file beside it")
		case ext == ".txt" && !exists(brat.AnnPath(path)):
			warn(path + ": left out, because it has no .ann file beside it")
		case ext == ".txt":
			visit(path)
		}
		return nil
	})
}

func loadJSON(path string, warn func(string)) ([]argument.Document, error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}
	switch {
	case !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		return nil, fmt.Errorf("%s: not labelled data; %s", path, formats)
	case isDiscourse(data):
		return nil, fmt.Errorf("%s: CSAbstruct labels the purpose of sentences, not arguments; %s", path, formats)
	case isSciARK(data):
		return parseSciARK(path, data)
	}
	return parseLabelled(path, data, warn)
}

func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) {
		return nil, fmt.Errorf("%s: not UTF-8 text; save it as UTF-8", path)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}

// joinSentences makes a document of sentences, with one space between them.
func joinSentences(id string, sentences []string) argument.Document {
	doc := argument.Document{ID: id, Text: strings.Join(sentences, " "), Sentences: make([]argument.Sentence, len(sentences))}
	start := 0
	for i, sentence := range sentences {
		end := start + utf8.RuneCountInString(sentence)
		doc.Sentences[i] = argument.Sentence{Start: start, End: end}
		start = end + 1
	}
	return doc
}
