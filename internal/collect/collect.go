// Package collect brings records into a library, from files or from literature
// services, and mines what is new.
//
// It stores records first and mines them afterwards, both in short transactions,
// so a run that is stopped at any moment is finished by running it again.
package collect

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/library"
)

// Miner finds the argument in a text. It must be safe for concurrent use.
type Miner interface {
	Mine(context.Context, argument.Document) (argument.Document, error)
	Model() string
}

// Progress is how far one stage of a run has come.
type Progress struct {
	Stage string  `json:"stage,omitempty" enum:"reading,fetching,mining"`
	Done  int     `json:"done"`
	Total int     `json:"total" doc:"0 if it is not known."`
	Share float64 `json:"share" doc:"From 0 to 1, or -1 if it is not known."`
}

// Run is one import. Its methods must not be called at the same time.
type Run struct {
	Library *library.Library
	Miner   Miner
	Threads int
	// Log takes warnings and unreadable records.
	Log func(string)
	// Progress is called as records are done.
	Progress func(Progress)

	Report Report

	batch   []library.Incoming
	bytes   int
	started time.Time // of the batch
}

// A batch is stored when it reaches any of these, which keeps other writers' waits short.
const (
	batchRecords = 250
	batchBytes   = 4 << 20
	batchAge     = time.Second
)

func (r *Run) push(ctx context.Context, in library.Incoming) error {
	if len(r.batch) == 0 {
		r.started = time.Now()
	}
	r.batch, r.bytes = append(r.batch, in), r.bytes+len(in.Document.Text)
	if len(r.batch) < batchRecords && r.bytes < batchBytes && time.Since(r.started) < batchAge {
		return nil
	}
	return r.flush(ctx)
}

// flush stores the batch even if ctx has ended: what was read is not thrown away.
func (r *Run) flush(ctx context.Context) error {
	batch := r.batch
	if r.batch, r.bytes = nil, 0; len(batch) == 0 {
		return nil
	}
	receipts, err := r.Library.Add(context.WithoutCancel(ctx), r.Miner.Model(), batch)
	if err != nil {
		return err
	}
	for i, receipt := range receipts {
		r.Report.count(&batch[i], receipt.Outcome)
		if receipt.Warning != "" {
			r.Log(fmt.Sprintf("record %d (%.60s): %s", receipt.Record, outline.Heading(&batch[i].Document), receipt.Warning))
		}
	}
	return nil
}

const (
	dateLayout = "20060102"
	undated    = "00000000" // before any revision that has a date
)

// Files stores the records of files and folders, and applies PubMed's revisions and
// deletions. hidden, if not empty, is a prefix of the paths that users should not see.
func (r *Run) Files(ctx context.Context, paths []string, opts format.ReadOptions, hidden string) error {
	hide := func(s string) string { return strings.ReplaceAll(s, hidden, "") }
	var revised, newest string
	var deleted []library.Incoming
	fromJob := false
	opts.FromJob = func() { fromJob = true }
	opts.Warn = func(message string) { r.Log(hide(message)) }
	opts.Revised = func(date string) {
		if _, err := time.Parse(dateLayout, date); err != nil {
			date = undated
		}
		revised, newest = date, max(newest, date)
	}
	opts.Deleted = func(pmids []string) {
		// An update file dates its records but not its deletions, which follow them.
		date := cmp.Or(newest, time.Now().UTC().Format(dateLayout))
		for _, pmid := range pmids {
			deleted = append(deleted, library.Incoming{Document: argument.Document{PMID: clean.PMID(pmid)}, Revised: date, Deleted: true})
		}
	}
	pushDeleted := func() (err error) {
		for ; err == nil && len(deleted) > 0; deleted = deleted[1:] {
			err = r.push(ctx, deleted[0])
		}
		return err
	}
	reader, err := format.NewReader(paths, opts)
	if err != nil {
		return err
	}
	done := 0
	for doc, fault := range reader.All(ctx) {
		in := library.Incoming{Document: doc, Revised: revised, AnyModel: fromJob}
		if revised, fromJob = "", false; fault != nil {
			r.Report.Failed++
			r.Log(hide(fault.Error()))
			continue
		}
		in.Document.Source.File = hide(doc.Source.File)
		if err := cmp.Or(pushDeleted(), r.push(ctx, in)); err != nil {
			return err
		}
		done++
		r.Progress(Progress{Stage: "reading", Done: done, Share: reader.Share()})
	}
	return cmp.Or(pushDeleted(), r.flush(ctx), ctx.Err())
}
