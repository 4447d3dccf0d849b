// Package web serves a library: the HTTP API, and the workbench that is built on it.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/collect"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/literature"
)

// The default limits.
const (
	DefaultQueue     = 16
	DefaultMaxBody   = 4 << 20
	DefaultMaxUpload = 1 << 30
)

// SpareThreads is how far GOMAXPROCS should exceed [Config.Threads], so that a page
// does not wait for Go to preempt a miner.
const SpareThreads = 2

// Config describes a server. A zero limit is its default.
type Config struct {
	Library    *library.Library
	Miner      collect.Miner
	Literature *literature.Client
	// Log takes the failures that are not the client's.
	Log func(string)

	// Addr is the HOST:PORT to listen on.
	Addr string
	// Token, unless empty, must come as a bearer token with every request for data.
	Token string
	// Hosts are the names, beside the machine's own, by which clients may call the server.
	Hosts []string

	Threads   int   // abstracts that are mined at once
	Queue     int   // requests that may wait for a thread
	MaxBody   int64 // bytes of a request
	MaxUpload int64 // bytes of an upload of files
}

// ErrNoToken is the refusal to listen beyond this machine with no token.
var ErrNoToken = errors.New("other machines could reach this address, so it needs a token")

// Check reports why the configuration is not safe to serve. It opens no socket.
func (c Config) Check() error {
	const shortestToken = 16
	host, _, err := net.SplitHostPort(c.Addr)
	switch {
	case err != nil:
		return fmt.Errorf("%q is not HOST:PORT, such as 127.0.0.1:8080", c.Addr)
	case c.Token == "" && !isLoopback(host):
		return fmt.Errorf("%s: %w", c.Addr, ErrNoToken)
	case c.Token != "" && len(c.Token) < shortestToken:
		return fmt.Errorf("the token is easy to guess: give one of at least %d characters", shortestToken)
	}
	return nil
}

// Server is a listening server.
type Server struct {
	Config
	listener net.Listener
	metrics  *metrics
	imports  *imports

	// Each holds one value for each request that it has admitted.
	requests, mining, exports, uploads gate
}

// Listen opens the socket. [Server.Serve] must follow.
func Listen(c Config) (*Server, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	c.Threads, c.Queue = max(c.Threads, 1), cmp.Or(c.Queue, DefaultQueue)
	c.MaxBody, c.MaxUpload = cmp.Or(c.MaxBody, DefaultMaxBody), cmp.Or(c.MaxUpload, DefaultMaxUpload)
	listener, err := net.Listen("tcp", c.Addr)
	if err != nil {
		return nil, err
	}
	s := &Server{
		Config: c, listener: listener, imports: newImports(),
		requests: make(gate, 128+c.Threads+c.Queue), mining: make(gate, c.Threads+c.Queue),
		exports: make(gate, 2), uploads: make(gate, 2), // exports each hold one of the library's few readers
	}
	s.metrics = newMetrics(s)
	s.Miner = sharedMiner{c.Miner, make(gate, c.Threads), s.metrics}
	return s, nil
}

// URL returns the address of the workbench.
func (s *Server) URL() string {
	host, port, _ := net.SplitHostPort(s.listener.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// grace is how long requests have to finish at shutdown.
const grace = 15 * time.Second

// Serve answers requests until ctx ends. It then stops any import, with its work
// saved, lets the requests in hand finish, and returns nil.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	server := &http.Server{Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
	served, imported := make(chan error, 1), make(chan struct{})
	go func() {
		served <- server.Serve(s.listener)
		stop()
	}()
	go func() {
		s.runImports(ctx)
		close(imported)
	}()
	<-ctx.Done()
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(deadline) != nil {
		s.Log("some requests were cut off, as they had not finished after " + grace.String())
		_ = server.Close() // the listener is closed already
	}
	<-imported
	s.imports.discardWaiting()
	if err := <-served; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// sharedMiner gives imports and requests turns at the same threads, in order of arrival.
type sharedMiner struct {
	collect.Miner
	threads gate
	metrics *metrics
}

func (m sharedMiner) Mine(ctx context.Context, doc argument.Document) (argument.Document, error) {
	select {
	case m.threads <- struct{}{}:
		defer m.threads.leave()
	case <-ctx.Done():
		return doc, ctx.Err()
	}
	doc, err := m.Miner.Mine(ctx, doc)
	if err == nil {
		m.metrics.mined.Inc()
	}
	return doc, err
}
