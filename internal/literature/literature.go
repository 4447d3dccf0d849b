// Package literature fetches records from PubMed, Europe PMC and OpenAlex, by
// query or by identifier, within each service's limits.
//
// Package literaturetest has local stand-ins for the services.
package literature

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

// Service names a search service.
type Service string

// The services.
const (
	PubMed    Service = "pubmed"
	EuropePMC Service = "europepmc"
	OpenAlex  Service = "openalex"
)

// Title returns the service's name as people write it.
func (s Service) Title() string {
	return cmp.Or(map[Service]string{PubMed: "PubMed", EuropePMC: "Europe PMC", OpenAlex: "OpenAlex"}[s], string(s))
}

// Disclaimer is the notice that NCBI asks programs to show. [Client.Fetch] hands
// it to [Request.Note] before a client's first request to PubMed.
const Disclaimer = "PubMed records come from the US National Library of Medicine and may be under copyright. " +
	"NCBI's disclaimer and copyright notice applies: https://www.ncbi.nlm.nih.gov/home/about/policies/"

// Config holds addresses and credentials. An empty address is an error, not the
// live service: only [FromEnv] knows those.
type Config struct {
	PubMedURL    string // the folder of esearch.fcgi; $ARGMINE_PUBMED_URL
	EuropePMCURL string // the folder of search; $ARGMINE_EUROPEPMC_URL
	OpenAlexURL  string // the folder of works; $ARGMINE_OPENALEX_URL

	Email       string // for the services to write to about misuse; $ARGMINE_EMAIL
	NCBIKey     string // optional, raises PubMed's rate; $NCBI_API_KEY
	OpenAlexKey string // required by OpenAlex; $OPENALEX_API_KEY

	// Transport is [http.DefaultTransport] if nil.
	Transport http.RoundTripper
	// RetryPause is the wait before a second try, which then doubles. Zero means a second.
	RetryPause time.Duration
}

// FromEnv returns the settings in the environment, with the live services' addresses as defaults.
func FromEnv() Config {
	env := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	return Config{
		PubMedURL:    cmp.Or(env("ARGMINE_PUBMED_URL"), "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"),
		EuropePMCURL: cmp.Or(env("ARGMINE_EUROPEPMC_URL"), "https://www.ebi.ac.uk/europepmc/webservices/rest"),
		OpenAlexURL:  cmp.Or(env("ARGMINE_OPENALEX_URL"), "https://api.openalex.org"),
		Email:        env("ARGMINE_EMAIL"),
		NCBIKey:      env("NCBI_API_KEY"),
		OpenAlexKey:  env("OPENALEX_API_KEY"),
	}
}

// Request is a query, or a list of identifiers.
type Request struct {
	// Service may be empty with IDs. Then PMIDs go to PubMed, and DOIs to Europe
	// PMC and, if it lacks them and there is a key, to OpenAlex.
	Service Service
	// Query is in the service's own syntax. OpenAlex looks for it in titles and
	// abstracts, unless it starts with "filter=" and so is a list of its filters.
	Query string
	// IDs are PMIDs and DOIs, bare or as addresses. See [ParseIDs].
	IDs []string
	// Since, unless zero, limits a query to what is new: pass the time at which
	// the last complete run started. Some older records come again, so that none is missed.
	Since time.Time
	// Limit, unless zero, is the most records that a query fetches.
	Limit int
	// Name becomes each record's Source.File. The default is the service and the start of the query.
	Name string

	// Progress, which may be nil, is told how many records have been handed over and how many are expected.
	Progress func(done, total int)
	// Note, which may be nil, is told what the user should know: NCBI's
	// disclaimer, terms that were not found, retries, and a Limit that was reached.
	Note func(string)
}

// NotFoundError is an identifier for which no record came.
type NotFoundError struct {
	ID    string
	Where string // the services that were asked
}

func (e *NotFoundError) Error() string { return e.ID + " was not found in " + e.Where }

// Client talks to the services. It is safe for concurrent use, and a process
// should have one, since it keeps the rate limits.
type Client struct {
	config    Config
	endpoints map[Service]*endpoint
}

// New returns a client. It makes no request.
func New(config Config) *Client {
	pubMedRate := 3
	if config.NCBIKey != "" {
		pubMedRate = 10
	}
	// The other two state no rate that one client is likely to reach.
	const politeRate = 10
	return &Client{config, map[Service]*endpoint{
		PubMed:    newEndpoint(PubMed, config.PubMedURL, pubMedRate, "NCBI_API_KEY", config.NCBIKey),
		EuropePMC: newEndpoint(EuropePMC, config.EuropePMCURL, politeRate, "", ""),
		OpenAlex:  newEndpoint(OpenAlex, config.OpenAlexURL, politeRate, "OPENALEX_API_KEY", config.OpenAlexKey),
	}}
}

// Check reports, without a request, why req cannot run. Fetch calls it too.
func (c *Client) Check(req Request) error {
	switch blank := strings.TrimSpace(req.Query) == ""; {
	case blank && len(req.IDs) == 0:
		return errors.New("the query is empty")
	case !blank && len(req.IDs) > 0:
		return errors.New("give a query or identifiers, not both")
	case req.Limit < 0:
		return errors.New("the limit must not be negative")
	case req.Service == "" && blank:
		return nil
	}
	e, ok := c.endpoints[req.Service]
	if !ok {
		return fmt.Errorf("unknown service %q: choose %s, %s or %s", req.Service, PubMed, EuropePMC, OpenAlex)
	}
	if req.Service == OpenAlex && e.key == "" {
		return errors.New("OpenAlex needs a key: get a free one at openalex.org and set OPENALEX_API_KEY")
	}
	return e.checkAddress()
}

func (e *endpoint) checkAddress() error {
	if u, err := url.Parse(e.base); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("%s is %q, which is not an http or https address", e.addressSetting(), e.base)
	}
	return nil
}

// Fetch streams the records that req asks for, each once, fetching a page only
// when the last has been taken.
//
// The stream goes on after a damaged record or a [*NotFoundError]. Any other
// error, ctx's included, is its last item. So a run is complete only if it gave
// no error and did not reach its Limit.
func (c *Client) Fetch(ctx context.Context, req Request) iter.Seq2[argument.Document, error] {
	return func(yield func(argument.Document, error) bool) {
		r := &run{Client: c, Request: req, ctx: ctx, yield: yield, seen: map[string]bool{}}
		if r.Progress == nil {
			r.Progress = func(int, int) {}
		}
		if r.Note == nil {
			r.Note = func(string) {}
		}
		err := c.Check(req)
		switch {
		case err != nil:
		case len(req.IDs) > 0:
			err = r.lookUp()
		case req.Service == PubMed:
			err = r.searchPubMed()
		case req.Service == EuropePMC:
			err = r.follow(EuropePMC, r.europePMCPages(europePMCQuery(req)))
		default:
			err = r.follow(OpenAlex, r.openAlexPages(openAlexFilter(req)))
		}
		if err != nil && !errors.Is(err, record.ErrStop) {
			yield(argument.Document{}, err)
		}
	}
}
