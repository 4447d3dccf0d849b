package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/argmine/argmine/cluster/internal/job"
	"github.com/argmine/argmine/cluster/internal/store"
)

// Start starts a job that has not finished, or continues one that was stopped.
// If it is running already, nothing changes, and started is false.
func Start(ctx context.Context, c client.Client, j *job.Job, pace Pace) (started bool, err error) {
	parts, err := j.Parts(ctx)
	if err != nil {
		return false, err
	}
	_, err = c.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: j.ID, TaskQueue: queuePrefix + j.Model, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, jobWorkflow, order{Job: jobRef{j.ID, j.Output}, Parts: parts, Pace: pace})
	if temporal.IsWorkflowExecutionAlreadyStartedError(err) {
		return false, nil
	}
	return err == nil, err
}

// Cancel stops a job, and reports whether it was running. Its shards stay.
func Cancel(ctx context.Context, c client.Client, j *job.Job) (bool, error) {
	// There is nothing to tidy, and unlike a request to cancel, this needs no worker.
	err := c.TerminateWorkflow(ctx, j.ID, "", "argmine-cluster cancel")
	if isNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

func isNotFound(err error) bool { return errors.As(err, new(*serviceerror.NotFound)) }

// Await returns when the job's workflow ends or ctx does, whichever is first.
func Await(ctx context.Context, c client.Client, j *job.Job) {
	if err := c.GetWorkflow(ctx, j.ID, "").Get(ctx, nil); err != nil && !errors.As(err, new(*temporal.WorkflowExecutionError)) {
		<-ctx.Done() // the server did not answer
	}
}

// State is where a job stands.
type State string

// The states.
const (
	Running   State = "running"
	Finished  State = "finished"
	Cancelled State = "cancelled"
	Failed    State = "failed"
	Stopped   State = "stopped" // the server has no run of it
	Unknown   State = "unknown" // the server did not answer
)

// Status is a job's progress, and what Temporal knows about it.
type Status struct {
	Version   int       `json:"argmine_status"`
	ID        string    `json:"id"`
	State     State     `json:"state"`
	Error     string    `json:"error,omitempty"`
	Input     string    `json:"input"`
	Output    string    `json:"output"`
	Model     string    `json:"model"`
	Submitted time.Time `json:"submitted"`
	job.Progress
	// Workers have the job's model, and have asked for work in the last few minutes or have some.
	Workers  []string `json:"workers"`
	Retrying []Retry  `json:"retrying"`
}

// Retry is a task that has failed, and is being tried again.
type Retry struct {
	Attempt int    `json:"attempt"`
	Worker  string `json:"worker,omitempty"`
	Error   string `json:"error"`
}

// Inspect asks the server only about a job that has not finished.
func Inspect(ctx context.Context, c client.Client, j *job.Job) (Status, error) {
	s := Status{
		Version: 1, ID: j.ID, Input: store.Location(j.Input).String(), Output: j.Output.String(), Model: j.Model, Submitted: j.Submitted,
		Workers: []string{}, Retrying: []Retry{},
	}
	var err error
	if s.Progress, err = j.Progress(ctx); err == nil && s.Totals == nil {
		if failed := s.ask(ctx, c); failed != nil {
			s.State, s.Error = Unknown, "Temporal: "+failed.Error()
		} else if s.State == Stopped { // or it has just finished
			s.Progress, err = j.Progress(ctx)
		}
	}
	if s.Totals != nil {
		s.State = Finished
	}
	return s, errors.Join(err, ctx.Err())
}

// describe returns nil for a workflow that has not started, or is long past.
func describe(ctx context.Context, c client.Client, id string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	run, err := c.DescribeWorkflow(ctx, id, "")
	if isNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return run.RawResponse, nil
}

func (s *Status) ask(ctx context.Context, c client.Client) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	run, err := describe(ctx, c, s.ID)
	if err != nil {
		return err
	}
	switch run.GetWorkflowExecutionInfo().GetStatus() {
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING:
		s.State = Running
		ids := []string{s.ID}
		for _, child := range run.GetPendingChildren() {
			ids = append(ids, child.GetWorkflowId())
		}
		return s.watch(ctx, c, ids)
	case enums.WORKFLOW_EXECUTION_STATUS_TERMINATED, enums.WORKFLOW_EXECUTION_STATUS_CANCELED:
		s.State = Cancelled
	case enums.WORKFLOW_EXECUTION_STATUS_FAILED, enums.WORKFLOW_EXECUTION_STATUS_TIMED_OUT:
		err := c.GetWorkflow(ctx, s.ID, "").Get(ctx, nil)
		s.State, s.Error = Failed, fmt.Sprint(err)
		if cause, ok := errors.AsType[*temporal.ApplicationError](err); ok {
			s.Error = cause.Message()
		}
	default:
		s.State = Stopped
	}
	return nil
}

// watch finds the workers, and the tasks of these workflows that keep failing.
func (s *Status) watch(ctx context.Context, c client.Client, ids []string) error {
	for _, kind := range []enums.TaskQueueType{enums.TASK_QUEUE_TYPE_WORKFLOW, enums.TASK_QUEUE_TYPE_ACTIVITY} {
		queue, err := c.DescribeTaskQueue(ctx, queuePrefix+s.Model, kind)
		if err != nil {
			return err
		}
		for _, poller := range queue.GetPollers() {
			s.Workers = append(s.Workers, poller.GetIdentity())
		}
	}
	var mu sync.Mutex
	err := store.Each(ctx, len(ids), func(ctx context.Context, i int) error {
		run, err := describe(ctx, c, ids[i])
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		for _, task := range run.GetPendingActivities() {
			if task.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED {
				s.Workers = append(s.Workers, task.GetLastWorkerIdentity())
			}
			if failure := task.GetLastFailure(); failure != nil {
				s.Retrying = append(s.Retrying, Retry{int(task.GetAttempt()), task.GetLastWorkerIdentity(), failure.GetMessage()})
			}
		}
		return nil
	})
	slices.Sort(s.Workers)
	s.Workers = slices.Compact(s.Workers)
	slices.SortStableFunc(s.Retrying, func(a, b Retry) int { return b.Attempt - a.Attempt })
	return err
}
