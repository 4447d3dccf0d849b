package format

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/brat"
	"github.com/argmine/argmine/internal/format/conll"
	"github.com/argmine/argmine/internal/format/evidence"
	"github.com/argmine/argmine/internal/format/graph"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/format/report"
	"github.com/argmine/argmine/internal/format/ris"
	"github.com/argmine/argmine/internal/format/sciark"
	"github.com/argmine/argmine/internal/format/text"
	"github.com/argmine/argmine/internal/spool"
)

// Writer writes records in one format. The output is whole only after Close.
type Writer interface {
	Write(argument.Document) error
	Close() error
}

// Target is what a [Writer] writes to.
type Target struct {
	W    io.Writer // unless the format needs a folder
	Dir  string    // an empty folder, if it does
	Text text.Options
	// Spool holds the records for the formats that need all of them before they
	// can start. The caller closes it.
	Spool *spool.Records
	// Summary must be complete by the time of Close.
	Summary *outline.Summary
	Warn    func(string)
}

// Output is a format that can be written.
type Output struct {
	Name       string
	extensions string
	Folder     bool // it needs a folder
	Binary     bool // it is not for a terminal
	New        func(Target) Writer
}

// funcs is a Writer made of functions. close may be nil.
type funcs struct {
	write func(argument.Document) error
	close func() error
}

func (f funcs) Write(doc argument.Document) error { return f.write(doc) }

func (f funcs) Close() error {
	if f.close == nil {
		return nil
	}
	return f.close()
}

func atEnd(write func(Target) error) func(Target) Writer {
	return func(t Target) Writer {
		add := func(doc argument.Document) error {
			_, err := t.Spool.Add(doc)
			return err
		}
		return funcs{add, func() error { return write(t) }}
	}
}

func newCoNLL(t Target) Writer {
	empty := 0
	write := func(doc argument.Document) error {
		if doc.HasFlag(argument.FlagNoAbstract) {
			empty++
		}
		return conll.Write(t.W, doc)
	}
	return funcs{write, func() error {
		if empty > 0 {
			t.Warn("CoNLL has no place for the " + outline.Plural(empty, "record") + " without an abstract")
		}
		return nil
	}}
}

var outputs = []Output{
	{Name: "text", extensions: ".txt .text", New: func(t Target) Writer { return text.NewWriter(t.W, t.Text) }},
	{Name: "jsonl", extensions: ".jsonl .ndjson", New: func(t Target) Writer { return funcs{write: argument.NewLineWriter(t.W).Write} }},
	{Name: "csv", extensions: ".csv", New: atEnd(func(t Target) error { return evidence.WriteCSV(t.W, t.Spool, ',', t.Warn) })},
	{Name: "tsv", extensions: ".tsv", New: atEnd(func(t Target) error { return evidence.WriteCSV(t.W, t.Spool, '\t', t.Warn) })},
	{Name: "xlsx", extensions: ".xlsx", Binary: true, New: atEnd(func(t Target) error { return evidence.WriteXLSX(t.W, t.Spool, t.Summary, t.Warn) })},
	{Name: "html", extensions: ".html .htm", New: atEnd(func(t Target) error { return report.Write(t.W, t.Spool, t.Summary) })},
	{Name: "ris", extensions: ".ris", New: func(t Target) Writer {
		return funcs{write: func(doc argument.Document) error { return ris.Write(t.W, doc) }}
	}},
	{Name: "brat", Folder: true, New: func(t Target) Writer { return brat.NewWriter(t.Dir) }},
	{Name: "conll", extensions: ".conll", New: newCoNLL},
	{Name: "sciark", New: func(t Target) Writer { return sciark.NewWriter(t.W, t.Warn) }},
	{Name: "xaif", extensions: ".xaif", New: atEnd(func(t Target) error { return graph.WriteXAIF(t.W, t.Spool) })},
	{Name: "dot", extensions: ".dot .gv", New: func(t Target) Writer { return graph.NewDOTWriter(t.W) }},
	{Name: "svg", extensions: ".svg", New: atEnd(func(t Target) error { return graph.WriteSVG(t.W, t.Spool) })},
}

// OutputNames returns the names of the formats that can be written.
func OutputNames() []string {
	names := make([]string, len(outputs))
	for i, o := range outputs {
		names[i] = o.Name
	}
	return names
}

// OutputFor returns the named format or, with no name, the one that a file's
// extension stands for. A path with no extension gets text.
func OutputFor(name, path string) (Output, error) {
	ext := strings.ToLower(filepath.Ext(path))
	if name == "" && ext == "" {
		name = "text"
	}
	for _, o := range outputs {
		if strings.EqualFold(name, o.Name) || name == "" && slices.Contains(strings.Fields(o.extensions), ext) {
			return o, nil
		}
	}
	names := strings.Join(OutputNames(), ", ")
	if name == "" {
		return Output{}, fmt.Errorf("no output format has the extension %q: choose one of %s with --format", ext, names)
	}
	return Output{}, fmt.Errorf("unknown output format %q: use one of %s", name, names)
}
