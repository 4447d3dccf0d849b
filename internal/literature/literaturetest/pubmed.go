package literaturetest

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	pubMedCap = 9999
	maxGetIDs = 200
	xmlHead   = `<?xml version="1.0" encoding="UTF-8" ?>` + "\n"
)

// overPubMedRate notes a request, and reports whether it is one too many for the last second.
func (s *Server) overPubMedRate(r *http.Request) bool {
	most := 3
	if r.Form.Get("api_key") == NCBIKey {
		most = 10
	}
	s.pubMed = append(s.pubMed, time.Now())
	return len(s.pubMed) > most && time.Since(s.pubMed[len(s.pubMed)-1-most]) < time.Second
}

func (s *Server) servePubMed(w http.ResponseWriter, r *http.Request) {
	switch key := r.Form.Get("api_key"); {
	case key != "" && key != NCBIKey:
		http.Error(w, fmt.Sprintf(`{"error":"API key invalid","api-key":%q}`, key), http.StatusBadRequest)
	case r.Form.Get("tool") == "" || r.Form.Get("email") == "":
		s.refuse(w, http.StatusBadRequest, "send tool and email")
	case r.Form.Get("db") != "pubmed":
		s.refuse(w, http.StatusBadRequest, "send db=pubmed")
	case strings.HasSuffix(r.URL.Path, "esearch.fcgi"):
		s.esearch(w, r)
	default:
		s.efetch(w, r)
	}
}

func (s *Server) esearch(w http.ResponseWriter, r *http.Request) {
	from, to, start := r.Form.Get("mindate"), r.Form.Get("maxdate"), number(r, "retstart", 0)
	if (from == "") != (to == "") || from != "" && r.Form.Get("datetype") == "" {
		s.refuse(w, http.StatusBadRequest, "send mindate, maxdate and datetype together")
		return
	}
	if start >= pubMedCap {
		s.refuse(w, http.StatusOK, "<eSearchResult><ERROR>retstart is beyond the first 9,999 records</ERROR></eSearchResult>")
		return
	}
	found, err := s.find(r.Form.Get("term"), func(p Paper) bool {
		return p.PMID != "" && (from == "" || p.within("2006/01/02", from, to))
	})
	if err != nil {
		fmt.Fprintf(w, xmlHead+"<eSearchResult><ERROR>%s</ERROR></eSearchResult>\n", html.EscapeString(err.Error()))
		return
	}
	page := cut(cut(found, 0, pubMedCap), start, number(r, "retmax", 20)) // shortened without a word
	fmt.Fprintf(w, xmlHead+"<eSearchResult><Count>%d</Count><RetMax>%d</RetMax><RetStart>%d</RetStart><IdList>\n", len(found), len(page), start)
	for _, p := range page {
		fmt.Fprintf(w, "<Id>%s</Id>\n", p.PMID)
	}
	fmt.Fprint(w, "</IdList></eSearchResult>\n")
}

func (s *Server) efetch(w http.ResponseWriter, r *http.Request) {
	ids := strings.Split(r.Form.Get("id"), ",")
	switch {
	case r.Method == http.MethodGet && len(ids) > maxGetIDs:
		s.refuse(w, http.StatusRequestURITooLong, "use POST for more than 200 ids")
		return
	case r.Form.Get("retmode") != "xml" || ids[0] == "":
		s.refuse(w, http.StatusBadRequest, "send ids and retmode=xml")
		return
	}
	slices.Sort(ids)
	s.mu.Lock()
	papers := s.papers
	s.mu.Unlock()
	fmt.Fprint(w, xmlHead+"<PubmedArticleSet>\n")
	for _, p := range papers {
		if _, asked := slices.BinarySearch(ids, p.PMID); asked {
			fmt.Fprintf(w, articleXML, p.PMID, p.Date.Year(), html.EscapeString(p.Title), html.EscapeString(p.Abstract), html.EscapeString(p.DOI))
		}
	}
	fmt.Fprint(w, "</PubmedArticleSet>\n")
}

const articleXML = `<PubmedArticle><MedlineCitation><PMID Version="1">%s</PMID><Article>` +
	`<Journal><JournalIssue><PubDate><Year>%d</Year></PubDate></JournalIssue><Title>Invented Letters</Title></Journal>` +
	`<ArticleTitle>%s</ArticleTitle><Abstract><AbstractText>%s</AbstractText></Abstract></Article></MedlineCitation>` +
	`<PubmedData><ArticleIdList><ArticleId IdType="doi">%s</ArticleId></ArticleIdList></PubmedData></PubmedArticle>` + "\n"
