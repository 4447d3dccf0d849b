package collect

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/argmine/argmine/internal/library"
)

// saveEvery is the most mining that a kill can waste.
const saveEvery = time.Second

// Mine mines the texts that wait in the library, including those that an earlier run
// left. With renew, it also mines those that have another model's findings.
func (r *Run) Mine(ctx context.Context, renew bool) error {
	model := ""
	if renew {
		model = r.Miner.Model()
	}
	ids, err := r.Library.Unmined(ctx, model)
	if err != nil || len(ids) == 0 {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.Progress(Progress{Stage: "mining", Total: len(ids)})
	results, wait := r.mineAll(ctx, ids)

	var mined []library.Text
	var saved time.Time
	var failure error
	save := func() {
		if failure == nil && len(mined) > 0 {
			if failure = r.Library.SaveFindings(context.WithoutCancel(ctx), mined); failure != nil {
				cancel()
				return
			}
			r.Report.Mined += len(mined)
		}
		mined, saved = nil, time.Now()
	}
	done := 0
	for text := range results {
		if mined = append(mined, text); len(mined) >= batchRecords || time.Since(saved) >= saveEvery {
			save()
		}
		done++
		r.Progress(Progress{Stage: "mining", Done: done, Total: len(ids), Share: float64(done) / float64(len(ids))})
	}
	save()
	return cmp.Or(failure, wait())
}

// mineAll mines on all threads. The channel is closed when they have ended, and wait then says why.
func (r *Run) mineAll(ctx context.Context, ids []int64) (results <-chan library.Text, wait func() error) {
	out := make(chan library.Text, batchRecords)
	workers, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range max(r.Threads, 1) {
		workers.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(ids)); i = next.Add(1) - 1 {
				text, err := r.Library.Text(ctx, ids[i])
				if err != nil {
					return err
				}
				start := text.Document.Slice(0, 40)
				if text.Document, err = r.Miner.Mine(ctx, text.Document); err != nil {
					return fmt.Errorf("mining the text that starts %q: %w", start, err)
				}
				out <- text
			}
			return nil
		})
	}
	go func() {
		_ = workers.Wait() // the caller gets the error from wait
		close(out)
	}()
	return out, workers.Wait
}
