package literaturetest

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"net/http"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, answer object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the client has gone
}

// A cursor has the characters that a client must escape.
const cursorPrefix = "Ao+/="

// pageAt returns the page at a cursor and the next cursor, which is empty at the end.
func pageAt(found []indexed, cursor string, size int) (page []indexed, next string, ok bool) {
	start := 0
	if cursor != "*" {
		digits, ours := strings.CutPrefix(cursor, cursorPrefix)
		var err error
		if start, err = strconv.Atoi(digits); err != nil || !ours || start < 0 {
			return nil, "", false
		}
	}
	if start+size < len(found) {
		next = cursorPrefix + strconv.Itoa(start+size)
	}
	return cut(found, start, size), next, true
}

func (s *Server) serveEuropePMC(w http.ResponseWriter, r *http.Request) {
	size := number(r, "pageSize", 25)
	if r.Form.Get("format") != "json" || size < 1 || size > 1000 {
		s.refuse(w, http.StatusBadRequest, "send format=json and a pageSize from 1 to 1,000")
		return
	}
	found, err := s.find(r.Form.Get("query"), func(p Paper) bool { return p.PMID != "" })
	if err != nil {
		writeJSON(w, http.StatusOK, object{"errCode": 404, "errMsg": err.Error()})
		return
	}
	page, next, ok := pageAt(found, r.Form.Get("cursorMark"), size)
	if !ok {
		s.refuse(w, http.StatusBadRequest, "start at cursorMark=* and send each nextCursorMark as it came")
		return
	}
	results := []object{}
	for _, p := range page {
		result := object{
			"id": p.PMID, "source": "MED", "pmid": p.PMID, "doi": p.DOI, "title": p.Title, "pubYear": strconv.Itoa(p.Date.Year()),
			"journalInfo": object{"journal": object{"title": "Invented Letters"}},
		}
		if r.Form.Get("resultType") == "core" && p.Abstract != "" {
			result["abstractText"] = p.Abstract
		}
		results = append(results, result)
	}
	answer := object{"hitCount": len(found), "resultList": object{"result": results}}
	if next != "" {
		answer["nextCursorMark"] = next
	}
	writeJSON(w, http.StatusOK, answer)
}

func (s *Server) serveOpenAlex(w http.ResponseWriter, r *http.Request) {
	size, key := number(r, "per_page", 25), r.Form.Get("api_key")
	switch {
	case key == "":
		s.refuse(w, http.StatusUnauthorized, "send an api_key")
		return
	case key != OpenAlexKey:
		writeJSON(w, http.StatusUnauthorized, object{"error": "unknown key " + key})
		return
	case size < 1 || size > 100:
		s.refuse(w, http.StatusBadRequest, "send a per_page from 1 to 100")
		return
	}
	found, err := s.findWorks(r.Form.Get("filter"))
	if err != nil {
		writeJSON(w, http.StatusBadRequest, object{"error": "Invalid query parameters error.", "message": err.Error()})
		return
	}
	page, next, ok := pageAt(found, r.Form.Get("cursor"), size)
	if !ok {
		s.refuse(w, http.StatusBadRequest, "start at cursor=* and send each next_cursor as it came")
		return
	}
	meta, results := object{"count": len(found), "next_cursor": nil}, []object{}
	if next != "" {
		meta["next_cursor"] = next
	}
	for _, p := range page {
		results = append(results, work(p.Paper))
	}
	writeJSON(w, http.StatusOK, object{"meta": meta, "results": results})
}

func (s *Server) findWorks(filters string) ([]indexed, error) {
	var parts []string
	from := "0001-01-01"
	for filter := range strings.SplitSeq(filters, ",") {
		switch name, value, _ := strings.Cut(filter, ":"); name {
		case "title_and_abstract.search":
			parts = append(parts, "("+value+")")
		case "doi", "pmid":
			parts = append(parts, `("`+strings.ReplaceAll(value, "|", `"[`+name+`] OR "`)+`"[`+name+`])`)
		case "from_publication_date":
			from = value
		default:
			return nil, fmt.Errorf("%s is not a valid field", name)
		}
	}
	return s.find(strings.Join(parts, " AND "), func(p Paper) bool { return p.within(time.DateOnly, from, "9999-01-01") })
}

func work(p Paper) object {
	var index map[string][]int // null without an abstract
	if p.Abstract != "" {
		index = map[string][]int{}
	}
	for i, word := range strings.Fields(p.Abstract) {
		index[word] = append(index[word], i)
	}
	id := fnv.New64()
	fmt.Fprint(id, p.PMID, p.DOI, p.Title)
	ids := object{}
	if p.PMID != "" {
		ids["pmid"] = "https://pubmed.ncbi.nlm.nih.gov/" + p.PMID
	}
	if p.DOI != "" {
		ids["doi"] = "https://doi.org/" + p.DOI
	}
	return object{
		"id": fmt.Sprint("https://openalex.org/W", id.Sum64()), "doi": ids["doi"], "ids": ids, "title": p.Title,
		"publication_year": p.Date.Year(), "abstract_inverted_index": index,
		"primary_location": object{"source": object{"display_name": "Invented Letters"}},
	}
}
