package batch

import (
	"bufio"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/brat"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/outfile"
	"github.com/argmine/argmine/internal/spool"
)

// output is a writer and the place that it writes to.
type output struct {
	writer  format.Writer
	buffer  *promptWriter // nil for a folder
	spool   spool.Records
	journal *outfile.Journal // nil unless the run can be resumed
	place   io.Closer        // nil for standard output
	finish  func() error     // puts the output in place; likewise
}

func (j *Job) open(summary *outline.Summary) (*output, error) {
	out := new(output)
	target := format.Target{W: j.Stdout, Text: j.Text, Spool: &out.spool, Summary: summary, Warn: j.Log}
	var err error
	if out.journal, err = j.openJournal(); err != nil {
		return nil, err
	}
	switch {
	case out.journal != nil:
		target.W, out.place, out.finish = out.journal, out.journal, out.journal.Commit
	case j.Output.Folder:
		folder, err := outfile.CreateFolder(j.Path)
		if err != nil {
			return nil, err
		}
		target.W, target.Dir, out.place = nil, folder.Temp, folder
		out.finish = func() error { return folder.Commit(brat.ConfigName) }
	case j.Path != "":
		file, err := outfile.Create(j.Path)
		if err != nil {
			return nil, err
		}
		target.W, out.place, out.finish = file, file, file.Commit
	}
	if target.W != nil {
		out.buffer = &promptWriter{w: bufio.NewWriterSize(target.W, 64<<10)}
		target.W = out.buffer
	}
	out.writer = j.Output.New(target)
	return out, nil
}

// openJournal returns nil for a run that could not be resumed.
func (j *Job) openJournal() (*outfile.Journal, error) {
	if j.Path == "" || j.Output.Name != "jsonl" || outfile.IsDevice(j.Path) {
		return nil, nil
	}
	input, err := j.Reader.Fingerprint()
	if errors.Is(err, format.ErrStream) && !j.Resume {
		return nil, nil
	}
	if err != nil {
		return nil, outfile.Refusal(j.Path, err.Error())
	}
	if _, err := os.Stat(outfile.PartialPath(j.Path)); err == nil && !j.Resume {
		j.Log("starting again: --resume would have continued " + outfile.PartialPath(j.Path))
	}
	return outfile.CreateJournal(j.Path, outfile.Run{Input: input, Model: j.Model, Options: j.Options}, j.Resume)
}

func (o *output) write(it *item) error {
	if o.journal != nil && !it.earlier && !o.journal.Kept() {
		if err := o.buffer.Flush(); err != nil {
			return err
		}
		if err := o.journal.Keep(); err != nil {
			return err
		}
	}
	return o.writer.Write(it.doc)
}

func (o *output) commit() error {
	err := o.writer.Close()
	if err == nil {
		err = o.buffer.Flush()
	}
	if err == nil && o.finish != nil {
		err = o.finish()
	}
	return err
}

// close hands over the records that are done, and discards an unfinished file.
// It follows either a commit or an error, so its own errors say nothing new.
func (o *output) close() {
	_ = o.buffer.Flush()
	_ = o.spool.Close()
	if o.place != nil {
		_ = o.place.Close()
	}
}

// promptWriter buffers, but holds nothing back for long: a result shows at
// once, and a kill loses only the last moment's.
type promptWriter struct {
	mu      sync.Mutex
	w       *bufio.Writer
	pending bool
}

const maxDelay = 10 * time.Millisecond

func (p *promptWriter) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.pending {
		p.pending = true
		time.AfterFunc(maxDelay, func() { _ = p.Flush() }) // bufio repeats the error at the next Write
	}
	return p.w.Write(data)
}

// Flush does nothing on a nil writer.
func (p *promptWriter) Flush() error {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pending = false
	return p.w.Flush()
}
