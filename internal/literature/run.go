package literature

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

// run is one request under way. Its methods return [record.ErrStop] once no more records are wanted.
type run struct {
	*Client
	Request
	ctx   context.Context
	yield func(argument.Document, error) bool

	done, found int             // records handed over, and that the service says it has
	seen        map[string]bool // by the service's own identifier
}

// entry is a record as a service sent it.
type entry struct {
	key string // the service's identifier
	doc argument.Document
	err error // why it could not be read
}

// wanted returns how many of n more records fit in the limit.
func (r *run) wanted(n int) int {
	if r.Limit > 0 && len(r.IDs) == 0 {
		return min(n, r.Limit-r.done)
	}
	return n
}

func (r *run) report() { r.Progress(r.done, r.done+r.wanted(max(r.found-r.done, 0))) }

func (r *run) emit(service Service, e entry) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if e.err != nil {
		return r.fail(fmt.Errorf("%s sent a record that cannot be read: %w", service.Title(), e.err))
	}
	if e.key != "" && r.seen[e.key] {
		return nil
	}
	r.seen[e.key] = true
	name := string(service)
	if query := strings.Join(strings.Fields(r.Query), " "); query != "" {
		name = fmt.Sprintf("%s: %.80s", service, query)
	}
	e.doc.Source = argument.Source{File: cmp.Or(r.Name, name), Index: r.done}
	if !r.yield(e.doc, nil) {
		return record.ErrStop
	}
	r.done++
	r.report()
	if r.wanted(1) > 0 {
		return nil
	}
	if r.found > r.done {
		r.Note(fmt.Sprintf("%s has %d records for this search, and only the first %d were fetched", service.Title(), r.found, r.done))
	}
	return record.ErrStop
}

// fail hands over an error after which the run goes on.
func (r *run) fail(err error) error {
	if !r.yield(argument.Document{}, err) {
		return record.ErrStop
	}
	return nil
}

// decode runs one of the export readers over data.
func (r *run) decode(service Service, data []byte, read func(*record.Input) error) []entry {
	var entries []entry
	err := read(&record.Input{
		Context: r.ctx, Name: string(service), Warn: r.Note, Progress: func(float64) {},
		Text: bufio.NewReader(bytes.NewReader(bytes.ToValidUTF8(data, []byte("\uFFFD")))),
		Yield: func(doc argument.Document, err error) bool {
			entries = append(entries, entry{doc.PMID, doc, err})
			return true
		},
	})
	if err != nil {
		entries = append(entries, entry{err: err})
	}
	return entries
}
