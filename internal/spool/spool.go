// Package spool keeps records on disk for the steps that must see all of them
// before they can give the first, so that memory stays flat.
package spool

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"github.com/argmine/argmine/argument"
)

// File is a temporary file that is gone once it is closed.
type File struct {
	*os.File
	unlinked bool
}

// NewFile creates a temporary file.
func NewFile() (*File, error) {
	f, err := os.CreateTemp("", "argmine-*")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file (set TMPDIR to a writable folder): %w", err)
	}
	// Where an open file can be removed, not even a kill leaves it behind.
	return &File{f, os.Remove(f.Name()) == nil}, nil
}

// Close closes and removes the file.
func (f *File) Close() error {
	err := f.File.Close()
	if !f.unlinked {
		f.unlinked = os.Remove(f.Name()) == nil
	}
	return err
}

// Records is a list of records on disk. Its zero value is empty and ready.
type Records struct {
	file  *File
	w     *bufio.Writer
	lines *argument.LineWriter
	size  int64
}

// framer puts its length before each line.
type framer struct{ r *Records }

const frameSize = 4

func (f framer) Write(line []byte) (int, error) {
	f.r.size += frameSize + int64(len(line))
	if _, err := f.r.w.Write(binary.LittleEndian.AppendUint32(nil, uint32(len(line)))); err != nil {
		return 0, err
	}
	return f.r.w.Write(line)
}

// Add appends a record, and returns its position for [Records.At].
func (r *Records) Add(doc argument.Document) (position int64, err error) {
	if r.file == nil {
		if r.file, err = NewFile(); err != nil {
			return 0, err
		}
		r.w, r.lines = bufio.NewWriterSize(r.file, 64<<10), argument.NewLineWriter(framer{r})
	}
	position = r.size
	return position, r.lines.Write(doc)
}

// At returns the record at a position, and the position of the next.
func (r *Records) At(position int64) (doc argument.Document, next int64, err error) {
	if err := r.w.Flush(); err != nil {
		return doc, 0, err
	}
	source := io.NewSectionReader(r.file, position, r.size-position)
	var size uint32
	if err := binary.Read(source, binary.LittleEndian, &size); err != nil {
		return doc, 0, err
	}
	line := make([]byte, size)
	if _, err := io.ReadFull(source, line); err != nil {
		return doc, 0, err
	}
	err = doc.UnmarshalJSON(line)
	return doc, position + frameSize + int64(size), err
}

// Each visits the records in order, numbered from 1, until visit fails.
func (r *Records) Each(visit func(n int, doc argument.Document) error) error {
	for n, position := 1, int64(0); position < r.size; n++ {
		doc, next, err := r.At(position)
		if err == nil {
			err = visit(n, doc)
		}
		if err != nil {
			return err
		}
		position = next
	}
	return nil
}

// Close removes the records.
func (r *Records) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
