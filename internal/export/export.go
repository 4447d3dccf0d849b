// Package export writes a selection from a library in any output format, or as a
// policy brief.
package export

import (
	"bufio"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/argmine/argmine/internal/brief"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/sdg"
	"github.com/argmine/argmine/internal/spool"
)

// Job is one export.
type Job struct {
	Library   *library.Library
	Selection library.Selection
	Limit     int // rows, or 0 for all
	Output    format.Output

	isBrief bool
}

// narrowed are the formats that list findings. They get only the selected ones, with
// their evidence. The others show or train on whole abstracts, and get whole records.
var narrowed = []string{"text", "csv", "tsv", "xlsx"}

// AsBrief makes the job a policy brief on a target, in the format html or docx, which
// is named or told from a path. An error is fit to show.
func (j *Job) AsBrief(vocabulary *sdg.Vocabulary, target, name, path string) (err error) {
	b := brief.Brief{Date: time.Now(), Scope: describe(j.Selection)}
	var found bool
	if b.Target, found = vocabulary.Target(strings.ToLower(target)); !found {
		return errors.New(strconv.Quote(target) + " is not an SDG target: a brief is about one target, such as 3.1 or 7.2")
	}
	j.Output, err = b.OutputFor(name, path)
	j.Selection.SDG, j.isBrief = []string{b.Target.ID}, true
	return err
}

// describe says which records a selection leaves out, or is "" if it leaves out none.
func describe(s library.Selection) string {
	var parts []string
	add := func(when bool, part string) {
		if when {
			parts = append(parts, part)
		}
	}
	add(s.Question != "", "the question “"+s.Question+"”")
	add(s.Years != "", "year "+s.Years)
	add(s.MinScore > 0, "a score of at least "+outline.Score(s.MinScore))
	add(s.Attacked != "", "attacked: "+s.Attacked)
	add(len(s.Review) > 0, "review state "+strings.Join(s.Review, " or "))
	add(s.Checked, "records that a person has reviewed")
	if parts = append(parts, s.Where...); len(parts) == 0 {
		return ""
	}
	return "Limited to " + strings.Join(parts, "; ") + "."
}

// Write writes to a target's W or Dir, and returns an account of what it wrote.
func (j *Job) Write(ctx context.Context, target format.Target) (*outline.Summary, error) {
	buffer := bufio.NewWriter(target.W)
	target.W, target.Summary, target.Spool = buffer, new(outline.Summary), new(spool.Records)
	defer target.Spool.Close()
	writer := j.Output.New(target)
	narrow := j.isBrief || slices.Contains(narrowed, j.Output.Name)
	err := j.Library.Select(ctx, j.Selection, j.Limit, func(s library.Selected) error {
		doc := s.Document
		if narrow {
			doc = s.Narrowed()
		}
		target.Summary.Read++
		target.Summary.Add(&doc)
		return writer.Write(doc)
	})
	if err == nil {
		err = errors.Join(writer.Close(), buffer.Flush())
	}
	return target.Summary, err
}
