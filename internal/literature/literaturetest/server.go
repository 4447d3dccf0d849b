// Package literaturetest is a local stand-in for PubMed, Europe PMC and
// OpenAlex. It searches a list of papers, enforces each service's rules for
// clients, and fails the test if one is broken.
package literaturetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/argmine/argmine/internal/literature"
)

// The keys that the server accepts.
const (
	NCBIKey     = "test-ncbi-key"
	OpenAlexKey = "test-openalex-key"
)

const maxURLBytes = 8190

// Paper is a record of all three services, or without a PMID of OpenAlex alone.
type Paper struct {
	PMID, DOI, Title, Abstract string
	// Date is the day on which it was both published and indexed.
	Date time.Time
}

// Papers returns n invented papers about ferns, with PMIDs from 90000001 and days in 2020 to 2022.
func Papers(n int) []Paper {
	papers := make([]Paper, n)
	for i := range papers {
		number := strconv.Itoa(i + 1)
		papers[i] = Paper{
			PMID: strconv.Itoa(90000001 + i), DOI: "10.5555/fern." + number, Title: "Ferns and indoor air in room " + number,
			Abstract: "Ferns lowered CO2 in room " + number + " by 4% (p < 0.05). Ferns freshen rooms.",
			Date:     time.Date(2020, 1, 1+i%1000, 0, 0, 0, 0, time.UTC),
		}
	}
	return papers
}

// Server serves /pubmed, /europepmc and /openalex. It is safe for concurrent use.
type Server struct {
	tb        testing.TB
	url       string
	transport http.RoundTripper

	mu        sync.Mutex
	papers    []indexed
	matches   map[string][]indexed // by query, until papers change
	requests  int
	pubMed    []time.Time // of its requests
	intercept func(http.ResponseWriter, *http.Request) bool
}

// New starts a server on the loopback address until the test ends.
func New(tb testing.TB, papers ...Paper) *Server {
	s := &Server{tb: tb}
	s.Add(papers...)
	listener := httptest.NewServer(s)
	tb.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

// NewInProcess returns a server that has no socket, for use under testing/synctest.
// Only a client made from [Server.Config] can reach it.
func NewInProcess(tb testing.TB, papers ...Paper) *Server {
	s := &Server{tb: tb, url: "http://literature.invalid"}
	s.transport = direct{s}
	s.Add(papers...)
	return s
}

type direct struct{ http.Handler }

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	d.ServeHTTP(w, r.Clone(r.Context()))
	return w.Result(), r.Context().Err()
}

// Config returns settings that lead to the server, with both keys and short pauses.
func (s *Server) Config() literature.Config {
	return literature.Config{
		PubMedURL: s.url + "/pubmed", EuropePMCURL: s.url + "/europepmc", OpenAlexURL: s.url + "/openalex",
		Email: "test@example.org", NCBIKey: NCBIKey, OpenAlexKey: OpenAlexKey,
		Transport: s.transport, RetryPause: time.Millisecond,
	}
}

// Env returns the variables that make [literature.FromEnv] lead to the server.
// Each client keeps its own rate, so ten requests to PubMed a second are all
// that a test's commands may make together.
func (s *Server) Env() map[string]string {
	c := s.Config()
	return map[string]string{
		"ARGMINE_PUBMED_URL": c.PubMedURL, "ARGMINE_EUROPEPMC_URL": c.EuropePMCURL, "ARGMINE_OPENALEX_URL": c.OpenAlexURL,
		"ARGMINE_EMAIL": c.Email, "NCBI_API_KEY": c.NCBIKey, "OPENALEX_API_KEY": c.OpenAlexKey,
	}
}

// Add makes more papers searchable.
func (s *Server) Add(papers ...Paper) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range papers {
		s.papers = append(s.papers, indexed{p, words(p.Title + " " + p.Abstract)})
	}
	s.matches = map[string][]indexed{}
}

// Requests returns how many requests have come.
func (s *Server) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// Intercept lets answer see each request first, with its Form parsed, to stage
// a failure or a delay. It returns whether it has answered.
func (s *Server) Intercept(answer func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = answer
}

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.requests++
	intercept, tooFast := s.intercept, strings.HasPrefix(r.URL.Path, "/pubmed/") && s.overPubMedRate(r)
	s.mu.Unlock()
	switch {
	case tooFast:
		s.refuse(w, http.StatusTooManyRequests, `{"error":"API rate limit exceeded"}`)
	case len(r.URL.String()) > maxURLBytes:
		s.refuse(w, http.StatusRequestURITooLong, "the address is too long")
	case intercept != nil && intercept(w, r):
	case r.URL.Path == "/pubmed/esearch.fcgi" || r.URL.Path == "/pubmed/efetch.fcgi":
		s.servePubMed(w, r)
	case r.URL.Path == "/europepmc/search" && r.Method == http.MethodGet,
		r.URL.Path == "/europepmc/searchPOST" && r.Method == http.MethodPost:
		s.serveEuropePMC(w, r)
	case r.URL.Path == "/openalex/works" && r.Method == http.MethodGet:
		s.serveOpenAlex(w, r)
	default:
		http.NotFound(w, r)
	}
}

// refuse answers a request that breaks a rule, and fails the test.
func (s *Server) refuse(w http.ResponseWriter, status int, rule string) {
	s.tb.Errorf("literaturetest: the client broke a rule: %s", rule)
	http.Error(w, rule, status)
}

// find returns the papers that match a query and then keep, in the order of adding.
func (s *Server) find(query string, keep func(Paper) bool) ([]indexed, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, ok := s.matches[query]
	if !ok {
		match, err := compile(query)
		if err != nil {
			return nil, fmt.Errorf("invalid query syntax: %w", err)
		}
		for _, p := range s.papers {
			if match(p) {
				found = append(found, p)
			}
		}
		s.matches[query] = found
	}
	return slices.DeleteFunc(slices.Clone(found), func(p indexed) bool { return !keep(p.Paper) }), nil
}

// number returns a parameter that is a count, or otherwise.
func number(r *http.Request, name string, otherwise int) int {
	if n, err := strconv.Atoi(r.Form.Get(name)); err == nil && n >= 0 {
		return n
	}
	return otherwise
}

func cut(papers []indexed, start, n int) []indexed {
	return papers[min(start, len(papers)):min(start+n, len(papers))]
}
