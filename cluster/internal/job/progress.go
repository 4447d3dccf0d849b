package job

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/results"
)

// Progress is how far a job has come. The totals of shards and records are those
// of the files read so far.
type Progress struct {
	Files   Tally `json:"files"`
	Shards  Tally `json:"shards"`
	Records Tally `json:"records"`
	// Share estimates how much is done, from 0 to 1, by the size of the input.
	Share float64 `json:"share"`

	Unreadable int             `json:"unreadable"`
	BadFiles   []results.Input `json:"bad_files"`
	// Totals is nil until the job has finished.
	Totals *results.Counts `json:"totals,omitempty"`
}

// Tally is how many are done, out of how many.
type Tally struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

func (t *Tally) add(n int, done bool) {
	if t.Total += n; done {
		t.Done += n
	}
}

func (p *Progress) read(inputs []results.Input) {
	p.Files.add(len(inputs), true)
	for _, in := range inputs {
		if in.Unreadable > 0 {
			p.Unreadable, p.BadFiles = p.Unreadable+in.Unreadable, append(p.BadFiles, in)
		}
	}
}

// Progress needs only the output location, so it also answers with no worker or server.
func (j *Job) Progress(ctx context.Context) (Progress, error) {
	p, err := j.partial(ctx)
	// The manifest is sought last: once it is there, the working files start to go.
	m, failed := j.Manifest(ctx)
	if failed != nil || m == nil {
		return p, errors.Join(err, failed)
	}
	p = Progress{Share: 1, BadFiles: []results.Input{}, Totals: &m.Totals}
	p.read(m.Inputs)
	p.Shards.add(len(m.Shards), true)
	p.Records.add(m.Totals.Records, true)
	return p, nil
}

func (j *Job) partial(ctx context.Context) (Progress, error) {
	p := Progress{BadFiles: []results.Input{}}
	parts, err := j.loadPlan(ctx)
	if err != nil {
		return p, err
	}
	entries, err := j.out.List(ctx, receiptsDir)
	if err != nil {
		return p, err
	}
	mined := make(map[string]bool, len(entries))
	for _, e := range entries {
		mined[e.Name] = true
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.loadReports(ctx); err != nil {
		return p, err
	}
	var size, sizeDone float64
	for part, files := range parts {
		weight := 1.0
		for _, f := range files {
			weight += float64(f.Bytes)
		}
		size += weight
		r := j.reports[reportName(part)]
		if r == nil {
			p.Files.add(len(files), false)
			continue
		}
		p.read(r.Inputs)
		waiting := 0
		for i, records := range r.Shards {
			done := mined[Shard{part, i}.receipt()]
			p.Shards.add(1, done)
			if p.Records.add(records, done); !done {
				waiting++
			}
		}
		sizeDone += weight * (1 - float64(waiting)/float64(max(len(r.Shards), 1)))
	}
	p.Share = sizeDone / size
	return p, nil
}

// loadReports fetches the reports that are new. The caller holds j.mu.
func (j *Job) loadReports(ctx context.Context) error {
	entries, err := j.out.List(ctx, reportsDir)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e store.Entry) bool { return j.reports[e.Name] != nil || path.Ext(e.Name) != ".json" })
	reports := make([]*report, len(entries))
	err = store.Each(ctx, len(entries), func(ctx context.Context, i int) error {
		if err := j.get(ctx, entries[i].Name, &reports[i]); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
	for i, e := range entries {
		if err == nil {
			j.reports[e.Name] = reports[i]
		}
	}
	return err
}
