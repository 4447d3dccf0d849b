package web

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/argmine/argmine/internal/library/librarytest"
	"github.com/argmine/argmine/internal/literature"
)

// fixture is a server on a free loopback port.
type fixture struct {
	*Server
	tb testing.TB
	// stop shuts the server down, and returns when it has.
	stop func() error
}

// start fills in an empty library, the miner by rule, and services with no address.
func start(tb testing.TB, c Config) fixture {
	tb.Helper()
	if c.Library == nil {
		c.Library = librarytest.New(tb)
	}
	if c.Miner == nil {
		c.Miner = new(librarytest.Miner)
	}
	c.Addr, c.Literature = "127.0.0.1:0", cmp.Or(c.Literature, literature.New(literature.Config{}))
	c.Log = func(message string) { tb.Errorf("the server logged: %s", message) }
	s, err := Listen(c)
	if err != nil {
		tb.Fatal(err)
	}
	ctx, cancel := context.WithCancel(tb.Context())
	served := make(chan error)
	go func() { served <- s.Serve(ctx) }()
	stop := sync.OnceValue(func() error {
		cancel()
		return <-served
	})
	tb.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		if err := stop(); err != nil {
			tb.Error(err)
		}
	})
	return fixture{s, tb, stop}
}

type response struct {
	status int
	header http.Header
	body   string
}

// send makes a request to "METHOD /path". headers are names and values in turn.
func (f fixture) send(route string, body io.Reader, headers ...string) response {
	f.tb.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(f.tb.Context(), method, f.URL()+path, body)
	if err != nil {
		f.tb.Fatal(err)
	}
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		f.tb.Errorf("%s: %v", route, err)
		return response{}
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		f.tb.Errorf("%s: %v", route, err)
	}
	return response{resp.StatusCode, resp.Header, string(data)}
}

// expect sends a request, checks its status, and returns its body.
func (f fixture) expect(status int, route, body string, headers ...string) string {
	f.tb.Helper()
	r := f.send(route, strings.NewReader(body), headers...)
	if r.status != status {
		f.tb.Errorf("%s: status %d, want %d: %.300s", route, r.status, status, r.body)
	}
	return r.body
}

func decode[T any](tb testing.TB, body string) (v T) {
	tb.Helper()
	if err := json.Unmarshal([]byte(body), &v); err != nil {
		tb.Fatalf("%v in %.300s", err, body)
	}
	return v
}

// held returns a miner that says when it has started on a record, and then waits to be released.
func held() (miner *librarytest.Miner, started <-chan struct{}, release func()) {
	began, open := make(chan struct{}, 1000), make(chan struct{})
	return &librarytest.Miner{Before: func(ctx context.Context) error {
		began <- struct{}{}
		select {
		case <-open:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}}, began, sync.OnceFunc(func() { close(open) })
}
