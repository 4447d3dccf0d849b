package literature_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/literature/literaturetest"
)

type answer struct {
	status           int
	retryAfter, body string
}

// stage gives one answer to the requests from first to last, which count from 1.
func stage(s *literaturetest.Server, first, last int, a answer) {
	s.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		if n := s.Requests(); n < first || n > last {
			return false
		}
		w.Header().Set("Retry-After", a.retryAfter)
		w.WriteHeader(a.status)
		fmt.Fprint(w, a.body)
		return true
	})
}

func TestPassingFailuresLoseNothing(t *testing.T) {
	for name, a := range map[string]answer{
		"408":          {status: 408},
		"429":          {status: 429},
		"503":          {status: 503, body: "<html>Down</html>"},
		"XML error":    {status: 200, body: "<eFetchResult><ERROR>Backend timed out</ERROR></eFetchResult>"},
		"JSON error":   {status: 200, body: `{"errCode":500,"errMsg":"Backend timed out"}`},
		"cut-off XML":  {status: 200, body: "<PubmedArticleSet><PubmedArticle>"},
		"cut-off JSON": {status: 200, body: `{"hitCount":9,"meta":{"count":9},"results":[{`},
		"empty":        {status: 200},
	} {
		t.Run(name, func(t *testing.T) {
			eachService(t, func(t *testing.T, service literature.Service) {
				server := literaturetest.NewInProcess(t, literaturetest.Papers(510)...)
				stage(server, 2, 3, a)
				o := search(t, server, service)
				o.want(t, 510)
				if strings.Count(o.notes, "trying again") != 2 {
					t.Errorf("notes %q", o.notes)
				}
			})
		})
	}
}

func TestRetryAfter(t *testing.T) {
	eachService(t, func(t *testing.T, service literature.Service) {
		for _, after := range []string{"40", time.Now().Add(80 * time.Second).UTC().Format(http.TimeFormat)} {
			server, start := literaturetest.NewInProcess(t, literaturetest.Papers(2)...), time.Now()
			stage(server, 1, 1, answer{status: 429, retryAfter: after})
			search(t, server, service).want(t, 2)
			if waited := time.Since(start); waited != 40*time.Second {
				t.Errorf("Retry-After %s: waited %v of simulated time", after, waited)
			}
		}
		server := literaturetest.NewInProcess(t)
		stage(server, 1, 1, answer{status: 429, retryAfter: "7200"})
		search(t, server, service).want(t, 0, "try again in 2h")

		stage(server, 2, 2, answer{status: 429, retryAfter: "60"})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		fetch(ctx, literature.New(server.Config()), literature.Request{Service: service, Query: "ferns"}).want(t, 0, "deadline exceeded")
	})
}

func TestLastingFailureKeepsWhatCame(t *testing.T) {
	firstPage := map[literature.Service]struct{ requests, records int }{
		literature.PubMed: {2, 200}, literature.EuropePMC: {1, 500}, literature.OpenAlex: {1, 100},
	}
	eachService(t, func(t *testing.T, service literature.Service) {
		server, good := literaturetest.NewInProcess(t, literaturetest.Papers(510)...), firstPage[service]
		stage(server, good.requests+1, 99, answer{status: 502, body: "Down\x1b[2J"})
		search(t, server, service).want(t, good.records, "502 Bad Gateway (Down[2J); gave up after 5 tries")
	})
}

func TestBadQueryIsNotRetried(t *testing.T) {
	eachService(t, func(t *testing.T, service literature.Service) {
		server := literaturetest.NewInProcess(t)
		fetch(t.Context(), literature.New(server.Config()), literature.Request{Service: service, Query: "(ferns"}).want(t, 0, "check the query")
		if server.Requests() != 1 {
			t.Errorf("%d requests", server.Requests())
		}
	})
}

func TestKeysStayPrivate(t *testing.T) {
	server, other := literaturetest.New(t), literaturetest.New(t)
	config := server.Config()
	config.NCBIKey, config.OpenAlexKey = "s3cret", "s3cret"
	check := func(service literature.Service, want string) {
		t.Helper()
		o := fetch(t.Context(), literature.New(config), literature.Request{Service: service, Query: "ferns"})
		o.want(t, 0, want)
		if shown := fmt.Sprint(o.errs, o.notes); strings.Contains(shown, "s3cret") {
			t.Errorf("the key is shown: %s", shown)
		}
	}
	check(literature.PubMed, "check NCBI_API_KEY")
	check(literature.OpenAlex, "check OPENALEX_API_KEY")
	server.Intercept(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
	check(literature.OpenAlex, "no answer")
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, other.Config().OpenAlexURL+"/works?"+r.URL.RawQuery, http.StatusFound)
		return true
	})
	check(literature.OpenAlex, "check ARGMINE_OPENALEX_URL")
	if other.Requests() > 0 {
		t.Error("a redirect to another server was followed")
	}
}

func TestOddPages(t *testing.T) {
	const fern = `{"id":"1","source":"MED","pmid":"1","title":"Ferns","pubYear":"2020","abstractText":"Green."}`
	page := func(count int, next, records string) answer {
		return answer{status: 200, body: fmt.Sprintf(`{"hitCount":%d,"nextCursorMark":%q,"resultList":{"result":[%s]}}`, count, next, records)}
	}
	for name, c := range map[string]struct {
		answer answer
		errs   []string
	}{
		"the cursor repeats":  {page(1, "same", fern), nil},
		"the pages end early": {page(5, "", fern), []string{"announced 5 records but sent only 1"}},
		"a record is damaged": {page(2, "", "7,"+fern), []string{"cannot be read"}},
	} {
		simulate(t, name, func(t *testing.T) {
			server := literaturetest.NewInProcess(t)
			stage(server, 1, 99, c.answer)
			search(t, server, literature.EuropePMC).want(t, 1, c.errs...)
		})
	}
}

func TestPubMedListsInPartsAndOwesEachRecord(t *testing.T) {
	simulate(t, "", func(t *testing.T) {
		server := literaturetest.NewInProcess(t, literaturetest.Papers(25)...)
		server.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
			r.Form.Set("retmax", "10")
			r.Form.Set("id", strings.Replace(r.Form.Get("id"), "90000007", "1", 1))
			return false
		})
		search(t, server, literature.PubMed).want(t, 24, "PMID 90000007 was not found")
	})
}

func TestPubMedNamesUnknownTerms(t *testing.T) {
	server := literaturetest.NewInProcess(t)
	stage(server, 1, 1, answer{status: 200, body: "<eSearchResult><Count>0</Count><ErrorList><PhraseNotFound>fernz</PhraseNotFound></ErrorList></eSearchResult>"})
	config := server.Config()
	config.Email = ""
	o := fetch(t.Context(), literature.New(config), literature.Request{Service: literature.PubMed, Query: "fernz"})
	o.want(t, 0)
	if !strings.Contains(o.notes, "PubMed did not find: fernz") || !strings.Contains(o.notes, "set ARGMINE_EMAIL") {
		t.Errorf("notes %q", o.notes)
	}
}
