package literature_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/literature/literaturetest"
	"github.com/argmine/argmine/internal/testenv"
)

// The stand-ins and the client have one author, so the client also reads
// answers that other people recorded from the real services.
func TestRecordedAnswers(t *testing.T) {
	for service, c := range map[literature.Service]struct {
		file      string
		abstracts int
	}{
		literature.PubMed:    {"pubmed-xml/fastpaper-cli__pubmed_efetch.xml", 3},
		literature.EuropePMC: {"json/fastpaper-cli__europepmc_search.json", 2},
		literature.OpenAlex:  {"json/fastpaper-cli__openalex_search.json", 1},
	} {
		recorded, err := os.ReadFile(testenv.Shared(t, "exports/"+c.file))
		if err != nil {
			t.Fatal(err)
		}
		server := literaturetest.NewInProcess(t, literaturetest.Papers(3)...)
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if strings.HasSuffix(r.URL.Path, "esearch.fcgi") {
				return false
			}
			fmt.Fprintf(w, "%s", recorded)
			return true
		})
		o := fetch(t.Context(), literature.New(server.Config()), literature.Request{Service: service, Query: "ferns", Limit: 3})
		o.want(t, 3)
		abstracts := 0
		for _, doc := range o.docs {
			if abstracts += min(len(doc.Text), 1); doc.Title == "" || doc.Year == 0 {
				t.Errorf("%s: %s lacks a title or a year", service, doc.ID)
			}
		}
		if abstracts != c.abstracts {
			t.Errorf("%s: %d abstracts, want %d", service, abstracts, c.abstracts)
		}
	}
}
