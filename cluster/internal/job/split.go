package job

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/brat"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/results"
)

// Split reads a part's files and stages their records, and returns the number of
// shards. Bad input is no error: it goes in the part's report.
func (j *Job) Split(ctx context.Context, part int) (int, error) {
	if done, err := store.Exists(ctx, j.out, results.ManifestFile); done || err != nil {
		return 0, err
	}
	var found report
	if err := j.get(ctx, reportName(part), &found); !errors.Is(err, fs.ErrNotExist) {
		return len(found.Shards), err
	}
	parts, err := j.loadPlan(ctx)
	if err != nil {
		return 0, err
	}
	in, err := store.Location(j.Input).Open(ctx)
	if err != nil {
		return 0, err
	}
	defer in.Close()

	found = report{Try: rand.Text()[:8], Inputs: slices.Clone(parts[part])}
	s := splitter{job: j, in: in, plan: parts, stage: stager{job: j, part: part, report: &found}}
	for i := range found.Inputs {
		if err := s.read(ctx, &found.Inputs[i]); err != nil {
			return 0, err
		}
	}
	if err := s.stage.flush(ctx); err != nil {
		return 0, err
	}
	data, err := j.put(ctx, reportName(part), found)
	if err == nil {
		err = json.Unmarshal(data, &found)
	}
	return len(found.Shards), err
}

type splitter struct {
	job   *Job
	in    store.Store
	plan  plan
	stage stager
}

// mostMessages is how many errors, and how many warnings, are kept for a file.
const mostMessages = 100

func note(messages *[]string, message string) {
	if len(*messages) < mostMessages {
		*messages = append(*messages, message)
	} else if len(*messages) == mostMessages {
		*messages = append(*messages, "more messages are not shown")
	}
}

func fault(file *results.Input, message string) {
	file.Unreadable++
	note(&file.Errors, message)
}

// read works from a local copy, so that a broken connection is an error that is
// tried again, and never looks like a file that is cut off.
func (s *splitter) read(ctx context.Context, file *results.Input) error {
	dir, err := os.MkdirTemp("", "argmine-cluster-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	parent, base := path.Split(file.Name)
	local := filepath.Join(dir, base)
	size, sum, err := s.fetch(ctx, file.Name, local)
	switch {
	case isRefusal(err) && s.seesOthers(ctx, file.Name):
		fault(file, fmt.Sprintf("%s: it cannot be fetched: %v", file.Name, err))
		return nil
	case err != nil:
		return fmt.Errorf("cannot fetch the input: %w", err)
	case size != file.Bytes:
		fault(file, fmt.Sprintf("%s: it had %d bytes when the job was submitted and now has %d, so it is left out: mine it with --after", file.Name, file.Bytes, size))
		return nil
	}
	file.SHA256 = sum
	if strings.EqualFold(path.Ext(base), ".txt") {
		if _, _, err := s.fetch(ctx, brat.AnnPath(file.Name), brat.AnnPath(local)); err != nil && !isRefusal(err) {
			return err
		}
	}
	rename := strings.NewReplacer(dir+string(filepath.Separator), parent).Replace
	if path.Ext(base) == ".ann" {
		fault(file, file.Name+": these brat annotations have no .txt file beside them")
		return nil
	}
	return s.parse(ctx, file, local, rename)
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

// refusal is a file that the store lacks or withholds.
type refusal struct{ error }

func (s *splitter) fetch(ctx context.Context, name, to string) (size int64, sum string, err error) {
	from, err := s.in.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return 0, "", refusal{err}
	} else if err != nil {
		return 0, "", err
	}
	defer from.Close()
	file, err := os.Create(to)
	if err != nil {
		return 0, "", err
	}
	hash := sha256.New()
	size, err = io.Copy(io.MultiWriter(file, hash), from)
	return size, fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, file.Close())
}

// seesOthers tells a file that is gone from a worker that lacks the mount or the
// credentials, and must leave the part to another.
func (s *splitter) seesOthers(ctx context.Context, name string) bool {
	const tries = 10
	files := slices.DeleteFunc(slices.Concat(s.plan...), func(f results.Input) bool { return f.Name == name })
	for i := 0; i < len(files); i += len(files)/tries + 1 {
		if there, _ := store.Exists(ctx, s.in, files[i].Name); there {
			return true
		}
	}
	return false
}

// parse stages the records of file's copy. rename turns the copy's path into the file's name.
func (s *splitter) parse(ctx context.Context, file *results.Input, local string, rename func(string) string) error {
	var revised *string
	reader, err := format.NewReader([]string{local}, format.ReadOptions{
		From: s.job.From,
		Warn: func(message string) { note(&file.Warnings, rename(message)) },
		Options: record.Options{
			AbstractColumn: s.job.AbstractColumn, TitleColumn: s.job.TitleColumn, FullText: s.job.FullText,
			Revised: func(date string) { revised = &date },
			Deleted: s.stage.withdraw,
		},
	})
	if err != nil {
		return err
	}
	for doc, damaged := range reader.All(ctx) {
		date := revised
		if revised = nil; damaged != nil {
			fault(file, rename(damaged.Error()))
			continue
		}
		doc.Source.File = rename(doc.Source.File)
		if err := s.stage.add(ctx, doc, date); err != nil {
			return err
		}
		file.Records++
	}
	return ctx.Err()
}
