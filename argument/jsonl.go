package argument

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"
)

// maxLine is the longest line that [ReadLines] accepts, in bytes.
const maxLine = 256 << 20

// ReadLines reads and validates JSON Lines, one record at a time. A bad line
// yields an error that names it, and reading goes on with the next line.
func ReadLines(r io.Reader) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(make([]byte, 64<<10), maxLine)
		n := 1
		for ; lines.Scan(); n++ {
			line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
			if len(line) == 0 {
				continue
			}
			doc, err := parseLine(line)
			if err != nil {
				doc, err = Document{}, fmt.Errorf("line %d: %w", n, err)
			}
			if !yield(doc, err) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(Document{}, fmt.Errorf("line %d: %w", n, err))
		}
	}
}

func parseLine(line []byte) (doc Document, err error) {
	switch {
	case !utf8.Valid(line):
		return doc, errors.New("not UTF-8")
	case line[0] != '{':
		return doc, errors.New("not a JSON object")
	}
	if err := json.Unmarshal(line, &doc); err != nil {
		return doc, err
	}
	return doc, doc.Validate()
}

// LineWriter writes JSON Lines. It is not safe for concurrent use.
type LineWriter struct {
	w io.Writer
	e *encoder
}

// NewLineWriter returns a writer that gives each record to w in one Write.
func NewLineWriter(w io.Writer) *LineWriter { return &LineWriter{w, newEncoder()} }

// Write writes one record and its line end.
func (w *LineWriter) Write(doc Document) error {
	w.e.Reset()
	w.e.err = nil
	if w.e.document(&doc); w.e.err != nil {
		return fmt.Errorf("record %s: %w", doc.ID, w.e.err)
	}
	w.e.WriteByte('\n')
	_, err := w.w.Write(w.e.Bytes())
	return err
}
