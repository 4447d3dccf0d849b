// Package flow runs jobs on Temporal: the workflows, the worker, and the calls
// that start, watch and cancel a job.
//
// A job's workflow starts a fixed number of lanes. A lane takes every nth part,
// has it split, has its shards mined, and continues as new before its history
// grows long. Lanes share one task queue, so any worker takes any shard. Workflows
// pass only counters around: all that grows is kept at the output location.
//
// Running jobs replay this file's code. A change to the order of its commands
// needs a new [queuePrefix], or workflow.GetVersion.
package flow

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/argmine/argmine/cluster/internal/job"
	"github.com/argmine/argmine/cluster/internal/store"
)

// Each model has a task queue of its own, so that a worker is never offered the
// shards of a job that pins another.
const queuePrefix = "argmine-v1-"

// The names that Temporal shows.
const (
	jobWorkflow    = "argmine.Job"
	laneWorkflow   = "argmine.Lane"
	splitActivity  = "Split"
	mineActivity   = "Mine"
	finishActivity = "Finish"
)

const (
	// MaxParallel bounds the lanes, and so the history of the job's workflow.
	MaxParallel = 4000
	// A lane has laneWindow shards under way. With fewer parts than lanes it has
	// more, up to maxWindow, which is well below the 2,000 that Temporal allows.
	laneWindow = 16
	maxWindow  = 250
)

// Pace is how a job runs. It does not change the results.
type Pace struct {
	// Parallel is about how many shards are offered to the workers at a time.
	Parallel int
	// Heartbeat is how long a worker may be silent before its task goes to another.
	Heartbeat time.Duration
}

type jobRef struct {
	ID     string
	Output store.Location
}

// order is the input of a job's workflow.
type order struct {
	Job   jobRef
	Parts int
	Pace
}

// lane is the input, and the whole state, of a lane's workflow.
type lane struct {
	order
	Stride, Window int
	// Next is the first shard that is not yet mined. Shards counts those of its
	// part, and is 0 until that is split.
	Next   job.Shard
	Shards int
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func runJob(ctx workflow.Context, o order) error {
	lanes := min(o.Parts, ceilDiv(o.Parallel, laneWindow))
	err := inWindow(ctx, 0, lanes, lanes, func(i int) workflow.Future {
		first := lane{order: o, Stride: lanes, Window: min(ceilDiv(o.Parallel, lanes), maxWindow), Next: job.Shard{Part: i}}
		return workflow.ExecuteChildWorkflow(ctx, laneWorkflow, first)
	})
	if err != nil {
		return err
	}
	return workflow.ExecuteActivity(o.tasks(ctx), finishActivity, o.Job).Get(ctx, nil)
}

func runLane(ctx workflow.Context, l lane) error {
	tasks := l.tasks(ctx)
	// A run must wait for its last shard before it ends, so it is several windows long.
	for budget := max(100, 4*l.Window); l.Next.Part < l.Parts; {
		if budget == 0 {
			return workflow.NewContinueAsNewError(ctx, laneWorkflow, l)
		}
		if l.Shards == 0 {
			if err := workflow.ExecuteActivity(tasks, splitActivity, l.Job, l.Next.Part).Get(ctx, &l.Shards); err != nil {
				return err
			}
			budget--
		}
		end := min(l.Shards, l.Next.Index+budget)
		err := inWindow(ctx, l.Next.Index, end, l.Window, func(i int) workflow.Future {
			return workflow.ExecuteActivity(tasks, mineActivity, l.Job, job.Shard{Part: l.Next.Part, Index: i})
		})
		if err != nil {
			return err
		}
		budget -= end - l.Next.Index
		if l.Next.Index = end; end == l.Shards {
			l.Next, l.Shards = job.Shard{Part: l.Next.Part + l.Stride}, 0
		}
	}
	return nil
}

// inWindow starts the tasks [from, to), at most window at a time, and waits for
// all of them or the first error.
func inWindow(ctx workflow.Context, from, to, window int, start func(int) workflow.Future) (err error) {
	pending, running := workflow.NewSelector(ctx), 0
	for next := from; err == nil && (next < to || running > 0); {
		if next < to && running < window {
			pending.AddFuture(start(next), func(f workflow.Future) { err = f.Get(ctx, nil) })
			next, running = next+1, running+1
		} else {
			pending.Select(ctx)
			running--
		}
	}
	return err
}

// tasks are tried until they succeed, which adds nothing to the history. Bad input
// is no failure, so what fails is a worker or the storage, and that can be mended.
func (o order) tasks(ctx workflow.Context) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 12 * time.Hour,
		HeartbeatTimeout:    o.Heartbeat,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: time.Second, MaximumInterval: time.Minute},
	})
}
