package web

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/argmine/argmine/internal/collect"
)

// Limits on imports: how many may wait, how many are remembered, and their messages.
const (
	maxWaiting  = 8
	maxListed   = 20
	maxMessages = 100
)

// importState is what a client is told of an import.
type importState struct {
	ID       int64            `json:"id"`
	Label    string           `json:"label"`
	State    string           `json:"state" enum:"waiting,running,done,cancelled,failed"`
	Progress collect.Progress `json:"progress"`
	Report   collect.Report   `json:"report"`
	Summary  string           `json:"summary,omitempty" doc:"The report in words, once the import has ended."`
	Error    string           `json:"error,omitempty"`
	Messages []string         `json:"messages" doc:"Warnings and unreadable records."`
	Omitted  int              `json:"omitted" doc:"The number of further messages."`
}

// task is one import: storing what it brings, and then mining all that waits.
type task struct {
	label  string
	store  func(context.Context, *collect.Run) error // may be nil
	folder string                                    // of uploads, to be removed afterwards

	// These are guarded by the mutex of imports.
	state  importState
	cancel context.CancelFunc // nil until it runs
}

// imports runs tasks one at a time, in order.
type imports struct {
	queue chan *task
	sync.Mutex
	tasks []*task
	last  int64
}

func newImports() *imports { return &imports{queue: make(chan *task, maxWaiting)} }

func (m *imports) enqueue(t *task) (importState, error) {
	m.Lock()
	defer m.Unlock()
	t.state = importState{ID: m.last + 1, Label: t.label, State: "waiting", Messages: []string{}}
	select {
	case m.queue <- t:
	default:
		t.tidy()
		return importState{}, huma.ErrorWithHeaders(
			huma.Error429TooManyRequests("too many imports are waiting: try again when one has ended"), http.Header{"Retry-After": {"10"}})
	}
	m.last++
	m.tasks = append(m.tasks[max(len(m.tasks)+1-maxListed, 0):], t)
	return t.state, nil
}

func (t *task) tidy() {
	if t.folder != "" {
		_ = os.RemoveAll(t.folder) // the system clears its temporary folder in the end
	}
}

func (m *imports) discardWaiting() {
	for len(m.queue) > 0 {
		(<-m.queue).tidy()
	}
}

func (m *imports) update(change func()) {
	m.Lock()
	defer m.Unlock()
	change()
}

func (s *Server) runImports(ctx context.Context) {
	// The vocabulary may have changed since the last run.
	if _, err := s.Library.Retag(ctx); err != nil && ctx.Err() == nil {
		s.Log(err.Error())
	}
	for {
		select {
		case <-ctx.Done():
			return
		case t := <-s.imports.queue:
			s.runImport(ctx, t)
		}
	}
}

func (s *Server) runImport(ctx context.Context, t *task) {
	defer t.tidy()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	wanted := false
	s.imports.update(func() {
		if wanted = t.state.State == "waiting"; wanted {
			t.state.State, t.cancel = "running", cancel
		}
	})
	if !wanted {
		return
	}
	run := &collect.Run{Library: s.Library, Miner: s.Miner, Threads: s.Threads}
	run.Progress = func(p collect.Progress) {
		s.imports.update(func() { t.state.Progress, t.state.Report = p, run.Report })
	}
	run.Log = func(message string) {
		s.imports.update(func() {
			if len(t.state.Messages) < maxMessages {
				t.state.Messages = append(t.state.Messages, message)
			} else {
				t.state.Omitted++
			}
		})
	}
	var err error
	if t.store != nil {
		err = t.store(ctx, run)
	}
	if err == nil {
		err = run.Mine(ctx, false)
	}
	s.imports.update(func() {
		t.state.Report, t.state.Summary = run.Report, run.Report.String()
		switch {
		case errors.Is(err, context.Canceled):
			t.state.State = "cancelled"
		case err != nil:
			t.state.State, t.state.Error = "failed", err.Error()
		case run.Report.Read == 0 && run.Report.Failed > 0:
			t.state.State = "failed"
		default:
			t.state.State = "done"
		}
	})
}

func (s *Server) listImports(context.Context, *none) (*reply[[]importState], error) {
	states := []importState{}
	s.imports.update(func() {
		for _, t := range slices.Backward(s.imports.tasks) {
			states = append(states, t.state) // messages are only ever appended to
		}
	})
	return answer(states, nil)
}

func (s *Server) cancelImport(_ context.Context, in *byID) (*none, error) {
	s.imports.Lock()
	defer s.imports.Unlock()
	i := slices.IndexFunc(s.imports.tasks, func(t *task) bool { return t.state.ID == in.ID })
	if i < 0 {
		return nil, huma.Error404NotFound("there is no such import")
	}
	if t := s.imports.tasks[i]; t.cancel != nil {
		t.cancel()
	} else {
		t.state.State = "cancelled"
	}
	return nil, nil
}
