package format

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/brat"
	"github.com/argmine/argmine/internal/format/record"
)

// ReadOptions say how to read.
type ReadOptions struct {
	record.Options
	// From is one of [InputNames], or empty to tell each file's format from its content.
	From string
	// Stdin is read for the path [Stdin].
	Stdin io.Reader
	// Warn, which may be nil, is told what was repaired or left out.
	Warn func(string)
	// FromJob, unless nil, is called just before each record of a cluster job's results.
	FromJob func()
}

// Reader streams the records of many inputs. It is not safe for concurrent use.
type Reader struct {
	opts  ReadOptions
	from  *input
	files []file

	ctx   context.Context
	yield func(argument.Document, error) bool

	total, before int64 // bytes in all files (-1 if unknown), and in those that are done
	current       *meter
	text          *bufio.Reader
	bare          *bufio.Reader // text, when its bytes are the file's own
	share         float64       // of the current file, if its reader tells; else 0
	expanded      int64         // bytes unpacked from the current file
}

// NewReader lists the files under paths. It fails only for an unknown format:
// a path that cannot be read is reported in its turn.
func NewReader(paths []string, opts ReadOptions) (*Reader, error) {
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	r := &Reader{opts: opts, text: bufio.NewReaderSize(nil, headSize)}
	if opts.From != "" {
		var err error
		if r.from, err = inputNamed(opts.From); err != nil {
			return nil, err
		}
	}
	r.files = listFiles(paths, opts.Warn)
	for _, f := range r.files {
		if f.regular() {
			r.total += f.info.Size()
		} else if f.err == nil {
			r.total = -1
			break
		}
	}
	return r, nil
}

// All yields the records in order. An error names a record or file that could
// not be read, and the rest follow it. All ends early with ctx.
func (r *Reader) All(ctx context.Context) iter.Seq2[argument.Document, error] {
	return func(yield func(argument.Document, error) bool) {
		r.ctx, r.yield, r.before = ctx, yield, 0
		for _, f := range r.files {
			if ctx.Err() != nil || r.report(f.path, r.readFile(f)) != nil {
				return
			}
			if f.regular() {
				r.before += f.info.Size()
			}
		}
	}
}

// Share returns how much of the input has been read, from 0 to 1, or -1 if its
// size is not known.
func (r *Reader) Share() float64 {
	if r.total <= 0 || r.current == nil {
		return -1
	}
	done := float64(r.current.read)
	if r.share > 0 {
		done = r.share * float64(r.current.size)
	} else if r.bare != nil {
		done -= float64(r.bare.Buffered())
	}
	return min(max((float64(r.before)+done)/float64(r.total), 0), 1)
}

// report yields the error that ended a file. It returns [record.ErrStop] to end the run.
func (r *Reader) report(name string, err error) error {
	if errors.Is(err, record.ErrStop) || r.ctx.Err() != nil {
		return record.ErrStop
	}
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok && cause.Path == name {
		err = cause.Err
	}
	if _, ok := errors.AsType[*record.Fault](err); !ok && !errors.As(err, new(placed)) {
		err = &record.Fault{File: displayName(name), Err: err}
	}
	if !r.yield(argument.Document{}, err) {
		return record.ErrStop
	}
	return nil
}

// placed is an error that already names its file and line.
type placed struct{ error }

func displayName(path string) string {
	if path == Stdin {
		return "stdin"
	}
	return path
}

func (r *Reader) readFile(f file) error {
	r.share, r.expanded, r.bare = 0, 0, nil
	r.current = &meter{ctx: r.ctx, r: r.opts.Stdin}
	if f.results {
		return r.readResults(f)
	}
	if f.err != nil {
		return f.err
	}
	if f.path != Stdin {
		content, err := os.Open(f.path)
		if err != nil {
			return err
		}
		defer content.Close()
		r.current.r = content
		if f.regular() {
			r.current.at, r.current.size = content, f.info.Size()
		}
	}
	if f.brat && (r.from == nil || r.from.name == "brat") {
		ann, err := os.Open(brat.AnnPath(f.path))
		if err != nil {
			return err
		}
		defer ann.Close()
		return r.readBrat(f.path, r.current, ann)
	}
	return r.readStream(displayName(f.path), r.current, 0)
}

func (r *Reader) newInput(name string) *record.Input {
	return &record.Input{
		Options: r.opts.Options, Context: r.ctx, Name: name, Yield: r.yield, Warn: r.opts.Warn,
		Progress: func(share float64) { r.share = share },
	}
}

func (r *Reader) readBrat(name string, text, ann io.Reader) error {
	var contents [2]string
	for i, source := range []io.Reader{text, ann} {
		data, err := readAll(source, record.MaxBytes, record.ErrTooLarge)
		if err != nil {
			return err
		}
		contents[i] = string(data)
	}
	doc, err := brat.Parse(name, contents[0], contents[1], r.opts.Warn)
	if err != nil {
		return placed{err}
	}
	return r.newInput(name).Emit(doc, 1)
}

func readAll(r io.Reader, limit int64, tooLarge error) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}

// account explains a file that was read to its end and gave nothing to mine.
func account(in *record.Input, kind *input) error {
	switch {
	case in.Records == 0 && in.Faults == 0 && !in.Deletions && !in.Warned():
		return fmt.Errorf("read as %s, it holds no records", kind.name)
	case in.Records > 0 && in.Abstracts == 0:
		advice := in.Advice
		if advice == "" {
			advice = kind.advice
		}
		if in.Records == 1 {
			in.Warnf(0, "its one record has no abstract: %s", advice)
		} else {
			in.Warnf(0, "none of its %d records has an abstract: %s", in.Records, advice)
		}
	}
	return nil
}

// meter counts the bytes read from a file, and stops the reading with its context.
type meter struct {
	ctx  context.Context
	r    io.Reader
	at   io.ReaderAt // nil for a stream
	size int64
	read int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p)
	m.read += int64(n)
	return n, err
}
