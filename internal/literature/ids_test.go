package literature_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/literature/literaturetest"
)

func TestParseIDs(t *testing.T) {
	for _, c := range []struct{ list, want, err string }{
		{"1,2; 3\t4\r\n1", "1 2 3 4", ""},
		{"\ufeffPMID\n# mine\nPMID: 5\npmid:6\n\"7\"\nhttps://pubmed.ncbi.nlm.nih.gov/8/", "5 6 7 8", ""},
		{"10.5555/A,10.5555/b, doi:10.5555/c;https://doi.org/10.5555/d", "10.5555/a 10.5555/b 10.5555/c 10.5555/d", ""},
		{"12,10.5555/a,13", "12 10.5555/a 13", ""},
		{"10.5555/(SICI)1(1996)1:2<3::AID-X>3.0.CO;2-1", "10.5555/(sici)1(1996)1:2<3::aid-x>3.0.co;2-1", ""},
		{"1\nPMC77\n2", "1 2", `line 2: "PMC77" is neither`},
		{strings.Repeat("x ", 15), "", "and 5 more"},
	} {
		ids, err := literature.ParseIDs(c.list)
		if strings.Join(ids, " ") != c.want || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("ParseIDs(%q) = %q, %v; want %q, %q", c.list, ids, err, c.want, c.err)
		}
	}
}

func FuzzParseIDs(f *testing.F) {
	f.Add("PMID: 5, 10.5555/a;https://doi.org/10.5555/b\n# c")
	f.Fuzz(func(t *testing.T, list string) {
		ids, _ := literature.ParseIDs(list)
		if slices.ContainsFunc(ids, func(id string) bool { return id == "" || strings.ContainsAny(id, "\" \n") }) {
			t.Errorf("%q would not stay one term of a query", ids)
		}
	})
}

func TestLookUp(t *testing.T) {
	papers := literaturetest.Papers(400)
	ids := []string{"404", "10.5555/none", papers[0].DOI} // the last is also asked for by PMID
	for i, p := range papers {
		if i < 300 {
			ids = append(ids, p.PMID)
		} else {
			ids = append(ids, "https://doi.org/"+strings.ToUpper(p.DOI))
		}
	}
	eachService(t, func(t *testing.T, service literature.Service) {
		o := fetch(t.Context(), literature.New(literaturetest.NewInProcess(t, papers...).Config()), literature.Request{Service: service, IDs: ids})
		o.want(t, 400, "PMID 404 was not found in "+service.Title(), "DOI 10.5555/none was not found")
		if _, ok := errors.AsType[*literature.NotFoundError](errors.Join(o.errs...)); !ok || o.done != o.total {
			t.Errorf("errors %v, progress %d of %d", o.errs, o.done, o.total)
		}
	})
}

func TestLookUpChoosesServices(t *testing.T) {
	server := literaturetest.NewInProcess(t, append(literaturetest.Papers(2), literaturetest.Paper{DOI: "10.5555/economics", Title: "Fern prices"})...)
	config, req := server.Config(), literature.Request{IDs: []string{"10.5555/economics", "10.5555/fern.2", "90000001", "fern"}}
	o := fetch(t.Context(), literature.New(config), req)
	o.want(t, 3, `"fern" is neither`)
	for i, doc := range o.docs {
		if doc.Source.File != string(services[i]) {
			t.Errorf("%s came from %s, want %s", doc.ID, doc.Source.File, services[i])
		}
	}
	config.OpenAlexKey = ""
	fetch(t.Context(), literature.New(config), req).want(t, 2, "neither", "set OPENALEX_API_KEY")
}
