package flow

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/cluster/internal/job"
	"github.com/argmine/argmine/cluster/internal/servertest"
	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/results"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestHistoryOnServer runs a job that is too long for one run of its lane. The
// first try fails, as one of its working files is deleted.
func TestHistoryOnServer(t *testing.T) {
	const shards = 110
	ctx, quiet := t.Context(), slog.New(slog.DiscardHandler)
	c, err := client.Dial(client.Options{HostPort: servertest.NewTemporal(t).Address, Logger: log.NewStructuredLogger(quiet)})
	check(t, err)
	defer c.Close()
	input := t.TempDir()
	check(t, os.WriteFile(filepath.Join(input, "a.jsonl"), []byte(strings.Repeat(`{"text": "Ferns grew."}`+"\n", shards)), 0o600))
	j, _, err := job.Submit(ctx, job.Request{
		Settings: results.Settings{Input: input, Model: "fake@1", Format: results.JSONLines, ShardRecords: 1}, Output: store.Location(t.TempDir()),
	})
	check(t, err)
	defer j.Close()
	_, err = j.Split(ctx, 0)
	check(t, err)
	staged, err := filepath.Glob(filepath.Join(string(j.Output), ".work", "staged", "*"))
	check(t, errors.Join(err, os.Remove(staged[0])))
	try := func() Status {
		_, err := Start(ctx, c, j, Pace{Parallel: laneWindow, Heartbeat: time.Minute})
		check(t, err)
		Await(ctx, c, j)
		s, err := Inspect(ctx, c, j)
		check(t, err)
		return s
	}

	model := job.Model{ID: "fake@1", Mine: func(_ context.Context, doc argument.Document) (argument.Document, error) { return doc, nil }}
	working, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	workers.Go(func() {
		if err := Work(working, c, job.NewMiner(model, 64, nil), quiet); err != nil {
			t.Error(err)
		}
	})
	if s := try(); s.State != Failed || !strings.Contains(s.Error, "deleted or damaged") {
		t.Fatalf("the first try: %+v", s)
	}
	if s := try(); s.State != Finished || s.Shards.Done != shards {
		t.Fatalf("the second try: %+v", s)
	}

	type execution struct{ id, run string }
	runs := []execution{{id: j.ID}}
	for i := 0; i < len(runs); i++ {
		events, commands := 0, 0
		for history := c.GetWorkflowHistory(ctx, runs[i].id, runs[i].run, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); history.HasNext(); events++ {
			event, err := history.Next()
			check(t, err)
			switch event.GetEventType() {
			case enums.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED:
				child := event.GetChildWorkflowExecutionStartedEventAttributes().GetWorkflowExecution()
				runs, commands = append(runs, execution{child.GetWorkflowId(), child.GetRunId()}), commands+1
			case enums.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW:
				runs = append(runs, execution{runs[i].id, event.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId()})
			case enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
				commands++
			default:
			}
		}
		// Each command has three events of its own, and at worst wakes its workflow, which adds three.
		if t.Logf("run %d: %d events for %d commands", i, events, commands); events > 6*commands+20 {
			t.Error("that is too many")
		}
	}
	if len(runs) != 3 {
		t.Errorf("there were %d runs, want the job's and two of its lane", len(runs))
	}
}
