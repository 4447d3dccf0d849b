package job

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/results"
)

// Finish writes the manifest once all shards are mined, and removes the working files.
func (j *Job) Finish(ctx context.Context) error {
	done, err := store.Exists(ctx, j.out, results.ManifestFile)
	if err == nil && !done {
		err = j.writeManifest(ctx)
	}
	if err != nil {
		return err
	}
	return j.out.RemoveAll(ctx, workDir)
}

func (j *Job) writeManifest(ctx context.Context) error {
	parts, err := j.Parts(ctx)
	if err != nil {
		return err
	}
	reports := make([]report, parts)
	if err := store.Each(ctx, parts, func(ctx context.Context, i int) error { return j.get(ctx, reportName(i), &reports[i]) }); err != nil {
		return err
	}
	m := results.Manifest{Job: j.Job, Finished: now()}
	var shards []Shard
	for part, r := range reports {
		m.Inputs = append(m.Inputs, r.Inputs...)
		for i := range r.Shards {
			shards = append(shards, Shard{part, i})
		}
	}
	m.Shards = make([]results.Shard, len(shards))
	err = store.Each(ctx, len(shards), func(ctx context.Context, i int) error {
		if err := j.get(ctx, shards[i].receipt(), &m.Shards[i]); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
	sizes, failed := j.sweep(ctx)
	if err = cmp.Or(err, failed); err != nil {
		return err
	}
	var lost []Shard
	for i, s := range shards {
		entry := m.Shards[i]
		if size, there := sizes[entry.Path]; !there || size != entry.Bytes || entry.Records != reports[s.Part].Shards[s.Index] {
			lost = append(lost, s)
		}
		m.Totals.Add(entry.Counts)
	}
	if len(lost) > 0 {
		return j.redo(ctx, lost...)
	}
	_, err = j.put(ctx, results.ManifestFile, m)
	return err
}

// sweep returns the shards' sizes, and removes what killed workers were writing.
func (j *Job) sweep(ctx context.Context) (map[string]int64, error) {
	entries, err := j.out.List(ctx, shardsDir)
	sizes := make(map[string]int64, len(entries))
	for _, e := range entries {
		if sizes[e.Name] = e.Bytes; err == nil && strings.HasPrefix(path.Base(e.Name), ".argmine-") {
			err = j.out.Remove(ctx, e.Name)
		}
	}
	return sizes, err
}
