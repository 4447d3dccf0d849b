package job

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/results"
)

// Model is a model and what identifies it.
type Model struct {
	ID, SHA256 string
	Mine       func(context.Context, argument.Document) (argument.Document, error)
}

// Miner shares a machine's cores among the shards that it mines at once.
type Miner struct {
	Model
	cores chan struct{}
	log   func(string)
}

// NewMiner returns a miner that tells log of each record on which the model fails.
func NewMiner(model Model, threads int, log func(string)) *Miner {
	return &Miner{Model: model, cores: make(chan struct{}, threads), log: log}
}

// Threads returns how many records are mined at once.
func (m *Miner) Threads() int { return cap(m.cores) }

func (m *Miner) mineAll(ctx context.Context, docs []argument.Document) error {
	var running sync.WaitGroup
	for i := 0; i < len(docs) && ctx.Err() == nil; i++ {
		m.cores <- struct{}{}
		running.Go(func() {
			defer func() { <-m.cores }()
			doc := &docs[i]
			if mined, err := m.try(ctx, *doc); err == nil {
				*doc = mined
			} else if ctx.Err() == nil {
				// It would fail again, and one record must not hold up the job.
				doc.Components, doc.Relations, doc.Model = nil, nil, ""
				m.log(fmt.Sprintf("%s: kept without findings: %v", record.Place(doc.Source.File, doc.Source.Line), err))
			}
		})
	}
	running.Wait()
	return ctx.Err()
}

func (m *Miner) try(ctx context.Context, doc argument.Document) (_ argument.Document, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return m.Mine(ctx, doc)
}

// Mine mines a staged shard, unless that has been done.
func (j *Job) Mine(ctx context.Context, shard Shard, miner *Miner) error {
	if miner.SHA256 != j.ModelSHA256 {
		return fmt.Errorf("the job needs model %s (SHA-256 %s), and this worker has %s (%s)", j.Model, j.ModelSHA256, miner.ID, miner.SHA256)
	}
	var part report
	if err := j.get(ctx, reportName(shard.Part), &part); errors.Is(err, fs.ErrNotExist) {
		return j.redo(ctx)
	} else if err != nil {
		return err
	}
	// The staged file goes only once there is a receipt, so it is read first.
	packed, missing := store.Read(ctx, j.out, part.staged(shard))
	if missing != nil && !errors.Is(missing, fs.ErrNotExist) {
		return missing
	}
	done, err := store.Exists(ctx, j.out, shard.receipt())
	if err == nil && !done {
		err = j.mine(ctx, shard, packed, miner)
	}
	if err != nil {
		return err
	}
	return j.out.Remove(ctx, part.staged(shard))
}

// mine gives a receipt for the shard that is stored, which may be another worker's,
// and on another kind of processor may differ in its scores' last digits.
func (j *Job) mine(ctx context.Context, shard Shard, packed []byte, miner *Miner) error {
	docs, revisions, damaged := unpack(packed)
	if damaged != nil {
		return j.redo(ctx, shard)
	}
	name := j.shardName(shard)
	var own []byte
	stored, err := store.Read(ctx, j.out, name)
	if errors.Is(err, fs.ErrNotExist) {
		if err := miner.mineAll(ctx, docs); err != nil {
			return err
		}
		if own, err = j.Format.Encode(docs); err != nil {
			return err
		}
		stored, err = store.Settle(ctx, j.out, name, own)
	}
	if err != nil {
		return err
	}
	if !bytes.Equal(stored, own) {
		if docs, damaged = j.Format.Decode(stored); damaged != nil {
			return j.redo(ctx, shard)
		}
	}
	receipt := results.Shard{File: results.Describe(name, stored), Counts: results.Count(docs)}
	if len(revisions.Revised)+len(revisions.Deleted) > 0 {
		data, err := j.put(ctx, shard.revisions(), revisions)
		if err != nil {
			return err
		}
		receipt.Revisions = new(results.Describe(shard.revisions(), data))
	}
	_, err = j.put(ctx, shard.receipt(), receipt)
	return err
}

// redo ends the run for shards whose files were deleted or damaged, and prepares
// for the next one to make them anew.
func (j *Job) redo(ctx context.Context, lost ...Shard) error {
	// The working files are also gone for a try that is late, after the job has finished.
	if done, err := store.Exists(ctx, j.out, results.ManifestFile); done || err != nil {
		return err
	}
	for _, shard := range lost {
		for _, name := range []string{shard.receipt(), shard.revisions(), j.shardName(shard), reportName(shard.Part)} {
			if err := j.out.Remove(ctx, name); err != nil {
				return err
			}
		}
	}
	return Fatal{fmt.Errorf("files in %s were deleted or damaged while the job ran, and must be made anew", j.Output)}
}
