package flow

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/argmine/argmine/cluster/internal/job"
)

// Work does the tasks of the jobs that pin miner's model, until ctx ends. It
// then hands back the tasks that it has.
func Work(ctx context.Context, c client.Client, miner *job.Miner, log *slog.Logger) error {
	failed := make(chan error, 1)
	w := worker.New(c, queuePrefix+miner.ID, worker.Options{
		// One shard keeps the cores busy while another is fetched or stored.
		MaxConcurrentActivityExecutionSize: 2 + miner.Threads()/8,
		MaxHeartbeatThrottleInterval:       maxBeat,
		// A lane's worker would else keep its shards from workers that are idle.
		DisableEagerActivities:   true,
		DeadlockDetectionTimeout: time.Minute, // the cores are always busy
		WorkerStopTimeout:        10 * time.Second,
		OnFatalError:             func(err error) { failed <- err },
	})
	t := &tasks{miner: miner, log: log, jobs: map[jobRef]*job.Job{}}
	w.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
	w.RegisterWorkflowWithOptions(runLane, workflow.RegisterOptions{Name: laneWorkflow})
	w.RegisterActivity(t)
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	log.Info("ready", "model", miner.ID, "threads", miner.Threads())
	refused := map[string]bool{}
	for {
		tellRefused(ctx, c, miner.ID, refused, log)
		select {
		case <-ctx.Done():
			return nil
		case err := <-failed:
			return err
		case <-time.After(time.Minute):
		}
	}
}

// tellRefused says, once for each job that pins another model, why this worker leaves it.
func tellRefused(ctx context.Context, c client.Client, model string, told map[string]bool, log *slog.Logger) {
	running, err := c.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{
		Query: fmt.Sprintf("WorkflowType = '%s' AND ExecutionStatus = 'Running'", jobWorkflow),
	})
	if err != nil {
		return // it is only advice, and the pollers report a server that is down
	}
	for _, info := range running.GetExecutions() {
		id, needs := info.GetExecution().GetWorkflowId(), strings.TrimPrefix(info.GetTaskQueue(), queuePrefix)
		if needs != model && !told[id] {
			told[id] = true
			log.Warn("refusing a job that pins another model: start a worker with that one as --model", "job", id, "needs", needs, "have", model)
		}
	}
}

// tasks are the activities: each exported method is one.
type tasks struct {
	miner *job.Miner
	log   *slog.Logger

	mu   sync.Mutex
	jobs map[jobRef]*job.Job // kept for their connections and plans
}

func (t *tasks) Split(ctx context.Context, ref jobRef, part int) (shards int, err error) {
	err = t.run(ctx, ref, fmt.Sprintf("read part %06d", part), func(ctx context.Context, j *job.Job) (err error) {
		shards, err = j.Split(ctx, part)
		return err
	})
	return shards, err
}

func (t *tasks) Mine(ctx context.Context, ref jobRef, shard job.Shard) error {
	return t.run(ctx, ref, "mine shard "+shard.String(), func(ctx context.Context, j *job.Job) error { return j.Mine(ctx, shard, t.miner) })
}

func (t *tasks) Finish(ctx context.Context, ref jobRef) error {
	return t.run(ctx, ref, "write the manifest", func(ctx context.Context, j *job.Job) error { return j.Finish(ctx) })
}

const maxBeat = 10 * time.Second

var errStopping = errors.New("the worker is stopping")

// run keeps the heartbeat while a task is done.
func (t *tasks) run(ctx context.Context, ref jobRef, what string, task func(context.Context, *job.Job) error) error {
	info, start := activity.GetInfo(ctx), time.Now()
	log := t.log.With("job", ref.ID, "task", what, "attempt", info.Attempt)
	log.Debug("started")
	inner, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for beat := time.Tick(min(info.HeartbeatTimeout/5, maxBeat)); ; {
			select {
			case <-beat:
				activity.RecordHeartbeat(ctx)
			case <-activity.GetWorkerStopChannel(ctx):
				cancel(errStopping)
				return
			case <-inner.Done():
				return
			}
		}
	}()
	j, err := t.open(inner, ref)
	if err == nil {
		err = task(inner, j)
	}
	switch {
	case err == nil:
		log.Info("done", "took", time.Since(start).Round(time.Millisecond))
		return nil
	case inner.Err() != nil:
		log.Info("given up", "reason", context.Cause(inner))
		return temporal.NewApplicationErrorWithOptions(what+": "+context.Cause(inner).Error(), "", temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign})
	}
	log.Warn("failed", "error", err)
	return temporal.NewApplicationErrorWithOptions(what+": "+err.Error(), "", temporal.ApplicationErrorOptions{NonRetryable: errors.As(err, new(job.Fatal))})
}

func (t *tasks) open(ctx context.Context, ref jobRef) (j *job.Job, err error) {
	t.mu.Lock()
	j = t.jobs[ref]
	t.mu.Unlock()
	if j == nil {
		if j, err = job.Open(context.WithoutCancel(ctx), ref.Output); err != nil {
			return nil, fmt.Errorf("%w; can this worker reach the output?", err)
		}
		const mostJobs = 16
		t.mu.Lock()
		if len(t.jobs) >= mostJobs {
			clear(t.jobs) // tasks may still use them; idle connections close by themselves
		}
		t.jobs[ref] = j
		t.mu.Unlock()
	}
	return j, j.Confirm(ctx, ref.ID)
}
