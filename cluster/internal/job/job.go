// Package job does the work of a cluster job, and keeps all its state beside its
// results. It knows nothing of Temporal.
//
// [Submit] lists the input and groups its files into parts. [Job.Split] reads one
// part, once, and cuts it into shards. [Job.Mine] mines one shard, and
// [Job.Finish] writes the manifest. Every file is created once and never changed,
// so each step may be repeated, or run twice at the same time.
package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/results"
)

// The folders of an output location. The last goes when the job has finished.
const (
	shardsDir    = "shards"
	revisionsDir = "revisions"
	workDir      = ".work"

	reportsDir  = workDir + "/parts"    // a report for each part that is split
	stagedDir   = workDir + "/staged"   // the records of each shard that waits
	receiptsDir = workDir + "/receipts" // a results.Shard for each that is mined
)

// Shard names a shard by its part and its place in it, both from 0.
type Shard struct{ Part, Index int }

// String sorts as the records do.
func (s Shard) String() string { return fmt.Sprintf("%06d-%06d", s.Part, s.Index) }

func (s Shard) receipt() string   { return receiptsDir + "/" + s.String() + ".json" }
func (s Shard) revisions() string { return revisionsDir + "/" + s.String() + ".json" }

func reportName(part int) string { return fmt.Sprintf("%s/%06d.json", reportsDir, part) }

func planName(id string) string { return workDir + "/" + id + ".json" }

// plan is the input files of each part, with only what a listing tells.
type plan [][]results.Input

// report is what splitting a part found.
type report struct {
	// Try names the staged files. Two tries at a part may read different records,
	// as when a file vanishes between them, so only the first to report counts.
	Try    string          `json:"try"`
	Inputs []results.Input `json:"inputs"`
	Shards []int           `json:"shards"` // the number of records in each
}

func (r *report) staged(s Shard) string { return stagedDir + "/" + s.String() + "-" + r.Try + ".gz" }

// Job is a job at its output location. It is safe for concurrent use.
type Job struct {
	results.Job
	Output store.Location
	out    store.Store

	mu      sync.Mutex
	plan    plan
	reports map[string]*report // by name; they never change
}

// ErrNoJob is the error for a location without a job.
var ErrNoJob = errors.New("holds no job")

// Open returns the job at a location. The caller closes it.
func Open(ctx context.Context, output store.Location) (*Job, error) {
	out, err := output.Open(ctx)
	if err != nil {
		return nil, err
	}
	j := &Job{Output: output, out: out, reports: map[string]*report{}}
	if j.Job, err = j.stored(ctx); err != nil {
		out.Close()
		return nil, err
	}
	return j, nil
}

// Close releases the location.
func (j *Job) Close() error { return j.out.Close() }

func (j *Job) stored(ctx context.Context) (results.Job, error) {
	data, err := store.Read(ctx, j.out, results.JobFile)
	if errors.Is(err, fs.ErrNotExist) {
		return results.Job{}, fmt.Errorf("%s %w: it has no %s", j.Output, ErrNoJob, results.JobFile)
	} else if err != nil {
		return results.Job{}, err
	}
	stored, err := results.ParseJob(data)
	if err != nil {
		return results.Job{}, fmt.Errorf("%s/%s: %w", j.Output, results.JobFile, err)
	}
	return *stored, nil
}

// Fatal is an error that another try cannot cure.
type Fatal struct{ error }

// Confirm checks that the location still holds the job with this ID, and has not
// been emptied and given to another.
func (j *Job) Confirm(ctx context.Context, id string) error {
	stored, err := j.stored(ctx)
	if err == nil && stored.ID != id {
		return Fatal{fmt.Errorf("%s now holds job %s, not %s", j.Output, stored.ID, id)}
	}
	return err
}

// Manifest returns nil until the job has finished.
func (j *Job) Manifest(ctx context.Context) (*results.Manifest, error) {
	data, err := store.Read(ctx, j.out, results.ManifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	m, err := results.ParseManifest(data)
	if err != nil {
		return nil, fmt.Errorf("%s/%s: %w", j.Output, results.ManifestFile, err)
	}
	return m, nil
}

// Parts returns the number of parts of a job that has not finished.
func (j *Job) Parts(ctx context.Context) (int, error) {
	parts, err := j.loadPlan(ctx)
	return len(parts), err
}

func (j *Job) loadPlan(ctx context.Context) (plan, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.plan == nil {
		var parts plan
		if err := j.get(ctx, planName(j.ID), &parts); err != nil {
			return nil, err
		}
		j.plan = parts
	}
	return j.plan, nil
}

func (j *Job) shardName(s Shard) string { return shardsDir + "/" + s.String() + "." + string(j.Format) }

func (j *Job) get(ctx context.Context, name string, into any) error {
	data, err := store.Read(ctx, j.out, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return Fatal{fmt.Errorf("%s/%s is damaged (%w): delete it and submit the job again", j.Output, name, err)}
	}
	return nil
}

// put stores v as JSON unless the file is there, and returns what it then holds.
func (j *Job) put(ctx context.Context, name string, v any) ([]byte, error) {
	data, err := json.MarshalIndent(v, "", " ")
	if err != nil {
		return nil, err
	}
	return store.Settle(ctx, j.out, name, append(data, '\n'))
}
