package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/results"
)

// Fetch copies a finished job to an empty folder, or continues an earlier copy,
// and verifies each file. The manifest comes last, so a copy that has one is whole.
func (j *Job) Fetch(ctx context.Context, to store.Location) (*results.Manifest, error) {
	m, err := j.Manifest(ctx)
	if err != nil {
		return nil, err
	} else if m == nil {
		return nil, fmt.Errorf("the job in %s has not finished: see argmine-cluster status", j.Output)
	}
	out, err := to.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	copied := &Job{Output: to, out: out}
	if err := copied.Confirm(ctx, j.ID); errors.Is(err, ErrNoJob) {
		if entries, err := out.List(ctx, ""); err != nil || len(entries) > 0 {
			return nil, cmp.Or(err, fmt.Errorf("%s is not empty: name a new folder", to))
		}
	} else if err != nil {
		return nil, err
	}
	if _, err := copied.put(ctx, results.JobFile, j.Job); err != nil {
		return nil, err
	}
	var files []results.File
	for _, shard := range m.Shards {
		files = append(files, shard.Files()...)
	}
	if err := store.Each(ctx, len(files), func(ctx context.Context, i int) error { return j.copyFile(ctx, files[i], out) }); err != nil {
		return nil, err
	}
	if j.Output != to {
		err = out.Remove(ctx, results.ManifestFile) // it may be damaged
	}
	if err == nil {
		_, err = copied.put(ctx, results.ManifestFile, m)
	}
	return m, err
}

func (j *Job) copyFile(ctx context.Context, file results.File, to store.Store) error {
	if data, err := store.Read(ctx, to, file.Path); err == nil && file.Verify(data) == nil {
		return nil
	}
	data, err := store.Read(ctx, j.out, file.Path)
	if err != nil {
		return err
	}
	if file.Verify(data) != nil {
		return fmt.Errorf("%s/%s does not have the checksum in the manifest, so it was changed after the job", j.Output, file.Path)
	}
	if err := to.Remove(ctx, file.Path); err != nil {
		return err
	}
	return to.Create(ctx, file.Path, data)
}
