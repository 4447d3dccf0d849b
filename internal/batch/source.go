package batch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/dedupe"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/outfile"
)

// produce sends the records, each replaced by its result if the journal, which
// may be nil, already has it.
func (j *Job) produce(ctx context.Context, journal *outfile.Journal, send func(*item) error) error {
	if journal == nil {
		return j.read(ctx, send)
	}
	err := j.read(ctx, func(it *item) error {
		if it.fault != "" {
			return send(it)
		}
		if done, ok := journal.Earlier(); ok {
			if why := j.differs(it.doc, done); why != "" {
				return outfile.Refusal(j.Path, why)
			}
			it.doc, it.earlier = done, true
		}
		return send(it)
	})
	if err != nil {
		return err
	}
	if _, ok := journal.Earlier(); ok {
		return outfile.Refusal(j.Path, "the input has changed, and now has fewer records")
	}
	return nil
}

// differs says why done is not this run's result for doc, or is "".
func (j *Job) differs(doc, done argument.Document) string {
	if want := cmp.Or(j.Model, doc.Model); done.Model != want {
		return fmt.Sprintf("the model has changed from %s to %s", cmp.Or(done.Model, "none"), cmp.Or(want, "none"))
	}
	input := func(d argument.Document) []byte {
		d.Sections, d.Sentences, d.Components, d.Relations, d.SDG, d.Flags, d.Model = nil, nil, nil, nil, nil, nil, ""
		data, _ := d.MarshalJSON() // a failure is met again when it is written
		return data
	}
	if !bytes.Equal(input(doc), input(done)) {
		return "the input has changed at " + record.Place(doc.Source.File, doc.Source.Line)
	}
	return ""
}

// read sends the records as they are read or, to merge them, once all are.
func (j *Job) read(ctx context.Context, send func(*item) error) error {
	var merger dedupe.Merger
	defer merger.Close()
	for doc, fault := range j.Reader.All(ctx) {
		var err error
		switch {
		case fault != nil:
			err = send(&item{fault: fault.Error()})
		case j.Dedupe:
			err = merger.Add(doc)
		default:
			err = send(&item{doc: doc, share: j.Reader.Share()})
		}
		if err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	merged := 0
	report := func(message string) {
		merged++
		j.Log(message)
	}
	return merger.Each(report, func(doc argument.Document, share float64) error {
		it := &item{doc: doc, share: share, merged: merged}
		merged = 0
		return send(it)
	})
}
