// Package record is the ground that all readers share: the [Input] that they
// read from and report to, the [Draft] that they fill, and the limits.
package record

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/argmine/argmine/argument"
)

// Limits on input, all far above real exports.
const (
	MaxBytes = 32 << 20 // one record
	MaxDepth = 200      // nesting of XML elements, JSON values and BibTeX braces

	// Compressed input may expand freely up to FreeExpansion, and beyond that
	// to MaxExpansion times its size.
	FreeExpansion = 64 << 20
	MaxExpansion  = 200
)

// Refusals of input beyond the limits.
var (
	ErrTooLarge  = fmt.Errorf("the record is larger than the limit of %d MiB: check that the file is an export and is not damaged", MaxBytes>>20)
	ErrTooDeep   = fmt.Errorf("the record is nested deeper than the limit of %d levels", MaxDepth)
	ErrExpansion = fmt.Errorf("it expands to more than the limit of %d times its size: if it is a real export, unpack it first", MaxExpansion)
)

// ErrStop tells a reader that no more records are wanted. Readers pass it up.
var ErrStop = errors.New("stop reading")

// Options are the user's choices that readers follow.
type Options struct {
	// AbstractColumn and TitleColumn name a table's columns, or a JSON object's keys.
	AbstractColumn, TitleColumn string
	// FullText adds the results, discussion and conclusions of JATS and PDF.
	FullText bool
	// Revised, unless nil, is told the date of last revision, as YYYYMMDD or "", just
	// before each record in one of PubMed's own formats.
	Revised func(date string)
	// Deleted, unless nil, is told the PMIDs that an update file withdraws from PubMed.
	Deleted func(pmids []string)
}

// Fault is input that could not be read: one record, or a file from Line on.
type Fault struct {
	File string
	Line int // 0 for the file as a whole
	Err  error
}

func (f *Fault) Error() string { return Place(f.File, f.Line) + ": " + f.Err.Error() }

func (f *Fault) Unwrap() error { return f.Err }

// Place formats a file and, unless it is 0, a line.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// Input is one file on its way through a reader. A reader calls Emit for each
// record and Damaged for each that is lost, and stops when either returns an
// error. It returns an error of its own only when it cannot go on.
type Input struct {
	Options
	Context context.Context
	Name    string
	// Text is the content as UTF-8 with LF line ends. It is nil for binary formats.
	Text *bufio.Reader

	Yield func(argument.Document, error) bool
	Warn  func(string)
	// Progress takes the share of the file that is done, from a reader that loads it whole.
	Progress func(share float64)

	// Counts so far.
	Records, Abstracts, Faults int
	// Deletions marks an update file that gave [Options.Deleted] its due, and so needs no record.
	Deletions bool
	// Advice, if a reader sets it, says how to get abstracts that the file lacks.
	Advice string

	line     int
	warnings map[string]int
}

// Emit completes a record that starts at a line, and hands it over.
func (in *Input) Emit(doc argument.Document, line int) error {
	if doc.Source == (argument.Source{}) {
		doc.Source = argument.Source{File: in.Name, Line: line, Index: in.Records}
	}
	Complete(&doc)
	in.Records++
	if !doc.HasFlag(argument.FlagNoAbstract) {
		in.Abstracts++
	}
	if !in.Yield(doc, nil) {
		return ErrStop
	}
	return nil
}

// Damaged reports a record that cannot be read.
func (in *Input) Damaged(line int, cause error) error {
	in.Faults++
	if !in.Yield(argument.Document{}, in.Fault(line, cause)) {
		return ErrStop
	}
	return nil
}

// Fault returns an error that names the file and a line.
func (in *Input) Fault(line int, cause error) error { return &Fault{in.Name, line, cause} }

// Warnf reports something that was repaired or left out. After twenty warnings
// of one kind, it says that there are more.
func (in *Input) Warnf(line int, format string, args ...any) {
	const most = 20
	if in.warnings == nil {
		in.warnings = map[string]int{}
	}
	in.warnings[format]++
	switch n := in.warnings[format]; {
	case n < most:
		in.Warn(Place(in.Name, line) + ": " + fmt.Sprintf(format, args...))
	case n == most:
		in.Warn(Place(in.Name, line) + ": " + fmt.Sprintf(format, args...) + " (more warnings like this are not shown)")
	}
}

// Warned reports whether Warnf has been called.
func (in *Input) Warned() bool { return len(in.warnings) > 0 }

// Line returns the number of the line that ReadLine last returned.
func (in *Input) Line() int { return in.line }

// ReadLine returns the next line without its end, or [io.EOF]. A line beyond
// [MaxBytes] is an error that ends the file.
func (in *Input) ReadLine() (string, error) {
	var long strings.Builder
	for {
		piece, err := in.Text.ReadSlice('\n')
		switch {
		case long.Len()+len(piece) > MaxBytes:
			return "", in.Fault(in.line+1, ErrTooLarge)
		case errors.Is(err, bufio.ErrBufferFull):
			long.Write(piece)
			continue
		case err == nil:
			piece = piece[:len(piece)-1]
		case !errors.Is(err, io.EOF):
			return "", in.Fault(in.line+1, err)
		case long.Len()+len(piece) == 0:
			return "", io.EOF
		}
		in.line++
		if long.Len() == 0 {
			return string(piece), nil
		}
		long.Write(piece)
		return long.String(), nil
	}
}

// EachLine calls visit for each line that is left, until it returns an error.
func (in *Input) EachLine(visit func(line string) error) error {
	for {
		line, err := in.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(line)
		}
		if err != nil {
			return err
		}
	}
}
