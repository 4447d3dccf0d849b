package batch

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

// item is a record, or in its place the reason why one was unreadable.
type item struct {
	doc     argument.Document
	fault   string
	share   float64 // of the work that is done once this is written, or -1
	merged  int     // records merged into this one
	earlier bool    // an interrupted run has mined it

	mined chan error // nil if there is no mining to wait for
}

// lookAhead is how many records each thread may be ahead of the output: enough
// that one long text does not leave the others idle.
const lookAhead = 32

// inOrder mines what produce sends, and gives it to consume in the same order.
func inOrder(
	ctx context.Context,
	threads int,
	produce func(ctx context.Context, send func(*item) error) error,
	mine func(context.Context, argument.Document) (argument.Document, error),
	consume func(*item) error,
) error {
	threads = max(threads, 1)
	ctx, cancel := context.WithCancel(ctx)
	queue, work := make(chan *item, threads*lookAhead), make(chan *item, threads*lookAhead+1)
	var workers sync.WaitGroup
	for range threads {
		workers.Go(func() { mineAll(ctx, work, mine) })
	}
	produced := make(chan error, 1)
	go func() {
		defer close(produced)
		defer close(queue)
		produced <- produce(ctx, func(it *item) error {
			if mine != nil && it.fault == "" && !it.earlier {
				it.mined = make(chan error, 1)
			}
			select {
			case queue <- it:
			case <-ctx.Done():
				return ctx.Err()
			}
			if it.mined != nil {
				work <- it // never blocks: it has room for all that is queued
			}
			return nil
		})
	}()
	defer func() {
		cancel()
		workers.Wait()
		// The producer gets a moment to tidy up, but may be stuck on a silent pipe.
		select {
		case <-produced:
		case <-time.After(200 * time.Millisecond):
		}
	}()

	for {
		it, ok, err := receive(ctx, queue)
		if err != nil {
			return err
		}
		if !ok {
			return cmp.Or(<-produced, ctx.Err())
		}
		if it.mined != nil {
			failed, _, err := receive(ctx, it.mined)
			if err != nil {
				return err
			}
			if failed != nil {
				return fmt.Errorf("%s: %w", record.Place(it.doc.Source.File, it.doc.Source.Line), failed)
			}
		}
		if err := consume(it); err != nil {
			return err
		}
	}
}

func mineAll(ctx context.Context, work <-chan *item, mine func(context.Context, argument.Document) (argument.Document, error)) {
	for {
		it, _, err := receive(ctx, work)
		if err != nil {
			return
		}
		doc, err := mine(ctx, it.doc)
		if err == nil {
			it.doc = doc
		}
		it.mined <- err
	}
}

func receive[T any](ctx context.Context, from <-chan T) (v T, ok bool, err error) {
	select {
	case v, ok = <-from:
	case <-ctx.Done():
	}
	return v, ok, ctx.Err()
}
