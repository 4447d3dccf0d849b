package flow

import (
	"encoding/json"
	"log/slog"
	"testing"
	"time"

	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/argmine/argmine/cluster/internal/job"
)

// ledger answers the real workflows' tasks at once, and measures what each run
// would put in its history. TestHistoryOnServer shows what a task costs there.
type ledger struct {
	interceptor.WorkerInterceptorBase
	shardsIn func(part int) int

	split map[int]int
	mined map[job.Shard]int
	lanes []lane // the inputs of their runs
	// The most that any one run or command has had.
	commands, payload int
}

func (l *ledger) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &runStart{interceptor.WorkflowInboundInterceptorBase{Next: next}, l}
}

type runStart struct {
	interceptor.WorkflowInboundInterceptorBase
	ledger *ledger
}

func (s *runStart) Init(next interceptor.WorkflowOutboundInterceptor) error {
	return s.Next.Init(&run{WorkflowOutboundInterceptorBase: interceptor.WorkflowOutboundInterceptorBase{Next: next}, ledger: s.ledger})
}

type run struct {
	interceptor.WorkflowOutboundInterceptorBase
	ledger   *ledger
	commands int
}

func (r *run) count(args []any) {
	data, _ := json.Marshal(args)
	if _, ok := args[0].(lane); ok {
		var next []lane
		_ = json.Unmarshal(data, &next) // what this loses shows as shards not mined
		r.ledger.lanes = append(r.ledger.lanes, next...)
	}
	r.commands++
	r.ledger.commands, r.ledger.payload = max(r.ledger.commands, r.commands), max(r.ledger.payload, len(data))
}

func (r *run) ExecuteActivity(ctx workflow.Context, name string, args ...any) workflow.Future {
	r.count(args)
	l, shards := r.ledger, 0
	switch name {
	case splitActivity:
		l.split[args[1].(int)]++
		shards = l.shardsIn(args[1].(int))
	case mineActivity:
		l.mined[args[1].(job.Shard)]++
	}
	future, result := workflow.NewFuture(ctx)
	result.SetValue(shards)
	return future
}

func (r *run) ExecuteChildWorkflow(ctx workflow.Context, name string, args ...any) workflow.ChildWorkflowFuture {
	r.count(args)
	return r.Next.ExecuteChildWorkflow(ctx, name, args...)
}

func (r *run) NewContinueAsNewError(ctx workflow.Context, name any, args ...any) error {
	r.count(args)
	return r.Next.NewContinueAsNewError(ctx, name, args...)
}

// execute does one run. The runs that it leads to are only noted, as the SDK's
// test environment stalls with hundreds of them at once.
func (l *ledger) execute(t *testing.T, workflowFunc, input any) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment().SetTestTimeout(time.Minute)
	env.SetWorkerOptions(worker.Options{Interceptors: []interceptor.WorkerInterceptor{l}, DeadlockDetectionTimeout: time.Minute})
	env.RegisterWorkflowWithOptions(func(workflow.Context, lane) error { return nil }, workflow.RegisterOptions{Name: laneWorkflow})
	env.ExecuteWorkflow(workflowFunc, input)
	if err := env.GetWorkflowError(); !workflow.IsContinueAsNewError(err) {
		check(t, err)
	}
}

func TestHistoryIsBoundedFor100000Shards(t *testing.T) {
	for name, c := range map[string]struct {
		parts, parallel int
		shardsIn        func(int) int
	}{
		"like PubMed":      {3400, 1000, func(int) int { return 30 }},
		"one huge file":    {1, MaxParallel, func(int) int { return 100_000 }},
		"small parts":      {100_000, MaxParallel, func(int) int { return 1 }},
		"uneven, one lane": {1000, 1, func(part int) int { return part % 221 }},
	} {
		l := &ledger{shardsIn: c.shardsIn, split: map[int]int{}, mined: map[job.Shard]int{}}
		l.execute(t, runJob, order{Job: jobRef{"argmine-test", "/out"}, Parts: c.parts, Pace: Pace{c.parallel, time.Minute}})
		for ; len(l.lanes) > 0; l.lanes = l.lanes[1:] {
			l.execute(t, runLane, l.lanes[0])
		}
		total := 0
		for part := range c.parts {
			for i := range c.shardsIn(part) {
				if n := l.mined[job.Shard{Part: part, Index: i}]; n != 1 || l.split[part] != 1 {
					t.Fatalf("%s: part %d was split %d times, and its shard %d mined %d times", name, part, l.split[part], i, n)
				}
				total++
			}
		}
		if total < 100_000 || len(l.mined) != total {
			t.Errorf("%s: %d of %d shards were mined", name, len(l.mined), total)
		}
		t.Logf("%s: %d shards; at most %d commands in a run, and %d bytes in a payload", name, total, l.commands, l.payload)
		if l.commands > 1001 || l.payload > 256 {
			t.Errorf("%s: the history is not bounded", name)
		}
	}
}
