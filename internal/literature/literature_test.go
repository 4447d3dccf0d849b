package literature_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/literature/literaturetest"
)

var services = []literature.Service{literature.PubMed, literature.EuropePMC, literature.OpenAlex}

// outcome is all that a run gave.
type outcome struct {
	docs        []argument.Document
	errs        []error
	notes       string
	done, total int
}

func fetch(ctx context.Context, client *literature.Client, req literature.Request) outcome {
	var o outcome
	req.Note = func(s string) { o.notes += s + "\n" }
	req.Progress = func(done, total int) { o.done, o.total = done, total }
	for doc, err := range client.Fetch(ctx, req) {
		if err != nil {
			o.errs = append(o.errs, err)
		} else {
			o.docs = append(o.docs, doc)
		}
	}
	return o
}

func search(t *testing.T, s *literaturetest.Server, service literature.Service) outcome {
	return fetch(t.Context(), literature.New(s.Config()), literature.Request{Service: service, Query: "ferns"})
}

// want checks the number of distinct records, and that each error holds its piece of text.
func (o outcome) want(t *testing.T, records int, errs ...string) {
	t.Helper()
	distinct := map[string]bool{}
	for _, doc := range o.docs {
		distinct[doc.ID] = true
	}
	if len(o.docs) != records || len(distinct) != records {
		t.Errorf("got %d records, %d of them distinct, want %d", len(o.docs), len(distinct), records)
	}
	if !slices.EqualFunc(o.errs, errs, func(err error, part string) bool { return strings.Contains(err.Error(), part) }) {
		t.Errorf("got errors %q, want %q", o.errs, errs)
	}
}

// simulate runs a test on a clock that moves only when everything waits, set to 2026.
func simulate(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)))
			test(t)
		})
	})
}

func eachService(t *testing.T, test func(*testing.T, literature.Service)) {
	for _, service := range services {
		simulate(t, string(service), func(t *testing.T) { test(t, service) })
	}
}

func TestSearchOverHTTP(t *testing.T) {
	papers := append(literaturetest.Papers(620),
		literaturetest.Paper{PMID: "7", Title: "Moss", Abstract: "Not what was asked for."},
		literaturetest.Paper{PMID: "8", Title: "Ferns in brief"})
	server := literaturetest.New(t, papers...)
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	for _, service := range services {
		o := fetch(t.Context(), literature.New(literature.FromEnv()), literature.Request{Service: service, Query: "ferns"})
		o.want(t, 621)
		if t.Failed() {
			t.Fatal(service)
		}
		got, want := o.docs[600], papers[600]
		if got.PMID != want.PMID || got.DOI != want.DOI || got.Title != want.Title || got.Text != want.Abstract || got.Year != want.Date.Year() ||
			got.Journal != "Invented Letters" || got.Source != (argument.Source{File: string(service) + ": ferns", Index: 600}) {
			t.Errorf("%s: got %+v, want %+v", service, got, want)
		}
		if !o.docs[620].HasFlag(argument.FlagNoAbstract) || o.done != 621 || o.total != 621 {
			t.Errorf("%s: flags %v, progress %d of %d", service, o.docs[620].Flags, o.done, o.total)
		}
		if shown := strings.Contains(o.notes, literature.Disclaimer); shown != (service == literature.PubMed) {
			t.Errorf("%s: notes %q", service, o.notes)
		}
	}
}

func TestSince(t *testing.T) {
	eachService(t, func(t *testing.T, service literature.Service) {
		server := literaturetest.NewInProcess(t, literaturetest.Papers(30)...)
		last := time.Now().AddDate(0, -1, 0)
		server.Add(
			literaturetest.Paper{PMID: "1", Title: "Moss today", Date: time.Now()},
			literaturetest.Paper{PMID: "2", Title: "Ferns on the eve of the last run", Date: last.AddDate(0, 0, -1)},
			literaturetest.Paper{PMID: "3", Title: "Oaks today", Date: time.Now()})
		fetch(t.Context(), literature.New(server.Config()), literature.Request{Service: service, Query: "ferns OR moss", Since: last}).want(t, 2)
	})
}

func TestLimitAndEarlyExit(t *testing.T) {
	eachService(t, func(t *testing.T, service literature.Service) {
		server := literaturetest.NewInProcess(t, literaturetest.Papers(700)...)
		client, req := literature.New(server.Config()), literature.Request{Service: service, Query: "ferns"}
		for range client.Fetch(t.Context(), req) {
			break
		}
		if server.Requests() > 2 {
			t.Errorf("%d requests for one record", server.Requests())
		}
		req.Limit = 130
		o := fetch(t.Context(), client, req)
		o.want(t, 130)
		if o.total != 130 || !strings.Contains(o.notes, "has 700 records for this search, and only the first 130") {
			t.Errorf("total %d, notes %q", o.total, o.notes)
		}
		req.Query = "nothing"
		fetch(t.Context(), client, req).want(t, 0)
	})
}

func TestPubMedBeyondItsCap(t *testing.T) {
	oneDay := literaturetest.Papers(10_050)
	for i := range oneDay {
		oneDay[i].Date, oneDay[i].Abstract = oneDay[0].Date, ""
	}
	for name, papers := range map[string][]literaturetest.Paper{"by day": literaturetest.Papers(10_000), "by PMID within a day": oneDay} {
		simulate(t, name, func(t *testing.T) {
			search(t, literaturetest.NewInProcess(t, papers...), literature.PubMed).want(t, len(papers))
		})
	}
	simulate(t, "a search that cannot be split is not passed off as whole", func(t *testing.T) {
		server := literaturetest.NewInProcess(t, oneDay...)
		server.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
			r.Form.Del("mindate")
			r.Form.Del("maxdate")
			return false
		})
		search(t, server, literature.PubMed).want(t, 9999, "announced 10050 records but sent only 9999")
	})
}

func TestPubMedRateIsSharedAndUsed(t *testing.T) {
	for key, rate := range map[string]int{"": 3, literaturetest.NCBIKey: 10} {
		simulate(t, fmt.Sprint(rate), func(t *testing.T) {
			server := literaturetest.NewInProcess(t, literaturetest.Papers(3)...)
			config := server.Config()
			config.NCBIKey = key
			client, start := literature.New(config), time.Now()
			var searches sync.WaitGroup
			for range 15 {
				searches.Go(func() {
					fetch(t.Context(), client, literature.Request{Service: literature.PubMed, Query: "ferns"}).want(t, 3)
				})
			}
			searches.Wait()
			if got, want := time.Since(start), time.Duration(30/rate-1)*time.Second; got != want {
				t.Errorf("30 requests took %v of simulated time, want %v", got, want)
			}
		})
	}
}

func TestLongQueries(t *testing.T) {
	eachService(t, func(t *testing.T, service literature.Service) {
		server := literaturetest.NewInProcess(t, literaturetest.Papers(3)...)
		o := fetch(t.Context(), literature.New(server.Config()), literature.Request{Service: service, Query: strings.Repeat("moss OR ", 1200) + "ferns"})
		if service == literature.OpenAlex {
			o.want(t, 0, "split it into shorter ones")
		} else {
			o.want(t, 3)
		}
	})
}

func TestQueryStaysOneValue(t *testing.T) {
	eachService(t, func(t *testing.T, service literature.Service) {
		server := literaturetest.NewInProcess(t, literaturetest.Paper{PMID: "1", Title: "Ferns, R&D #2"})
		fetch(t.Context(), literature.New(server.Config()), literature.Request{Service: service, Query: `"ferns, R&D #2"`}).want(t, 1)
	})
}

func TestCancel(t *testing.T) {
	eachService(t, func(t *testing.T, service literature.Service) {
		server := literaturetest.NewInProcess(t, literaturetest.Papers(50)...)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var got []error
		for _, err := range literature.New(server.Config()).Fetch(ctx, literature.Request{Service: service, Query: "ferns"}) {
			got = append(got, err)
			cancel()
		}
		if len(got) != 2 || got[0] != nil || !errors.Is(got[1], context.Canceled) {
			t.Errorf("got %v, want one record and the cancellation", got)
		}
	})
}

func TestRequestsThatCannotRun(t *testing.T) {
	server := literaturetest.NewInProcess(t)
	config := server.Config()
	config.OpenAlexKey, config.PubMedURL = "", ""
	for want, req := range map[string]literature.Request{
		"the query is empty": {Service: literature.EuropePMC, Query: " "},
		"not both":           {Service: literature.EuropePMC, Query: "ferns", IDs: []string{"1"}},
		"unknown service":    {Service: "scopus", Query: "ferns"},
		"OPENALEX_API_KEY":   {Service: literature.OpenAlex, Query: "ferns"},
		"ARGMINE_PUBMED_URL": {IDs: []string{"1"}},
	} {
		fetch(t.Context(), literature.New(config), req).want(t, 0, want)
	}
	if server.Requests() > 0 {
		t.Errorf("%d requests were made", server.Requests())
	}
}
