// Package batch runs records from their files to an output: read, merge, mine on
// all cores, and write in input order, with only a few in memory at a time.
package batch

import (
	"context"
	"fmt"
	"io"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/dedupe"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/format/text"
	"github.com/argmine/argmine/internal/progress"
)

// Job is one run.
type Job struct {
	Reader *format.Reader
	Dedupe bool

	// Mine, unless nil, is called for each record on up to Threads goroutines.
	Mine    func(context.Context, argument.Document) (argument.Document, error)
	Threads int

	Output format.Output
	Path   string // "" for Stdout
	Stdout io.Writer
	Text   text.Options

	// Resume continues JSON Lines at Path, if Model, Options and the input are as they were.
	Resume         bool
	Model, Options string

	// Log takes warnings and unreadable records, from several goroutines.
	Log func(string)
	Bar *progress.Bar // may be nil
}

// maxCompared keeps memory flat when duplicates are only counted.
const maxCompared = 200_000

// Run runs the job. The summary covers what was done, even after an error.
// Unreadable input is no error: it is logged and counted.
func (j *Job) Run(ctx context.Context) (*outline.Summary, error) {
	summary := &outline.Summary{Merged: j.Dedupe}
	out, err := j.open(summary)
	if err != nil {
		return summary, err
	}
	defer out.close()

	var seen dedupe.Index
	resumed := 0
	produce := func(ctx context.Context, send func(*item) error) error { return j.produce(ctx, out.journal, send) }
	err = inOrder(ctx, j.Threads, produce, j.Mine, func(it *item) error {
		if it.fault != "" {
			summary.Unreadable++
			j.Log(it.fault)
			return nil
		}
		if err := out.write(it); err != nil {
			return err
		}
		summary.Add(&it.doc)
		summary.Read += 1 + it.merged
		summary.Duplicates += it.merged
		if it.earlier {
			resumed++
		}
		if !j.Dedupe && seen.Len() < maxCompared {
			seen.Add(&it.doc)
		} else if !j.Dedupe {
			summary.Compared = maxCompared
		}
		j.Bar.Step(it.share, it.earlier)
		return nil
	})
	summary.Duplicates += seen.Count()
	switch {
	case err != nil:
		if out.journal != nil && out.journal.Kept() {
			j.Log(fmt.Sprintf("%s is not finished: run the same command with --resume to continue", j.Path))
		}
		return summary, err
	case summary.Written == 0 && summary.Unreadable > 0:
		return summary, nil // an empty table must not replace a good one
	case j.Resume && resumed > 0:
		j.Log("resumed after " + outline.Plural(resumed, "record"))
	case j.Resume:
		j.Log("there was nothing to resume, so all records were done anew")
	}
	return summary, out.commit()
}
