package literature

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/argmine/argmine/internal/format/xmlexport"
)

const (
	pubMedCap   = 9999 // records that one search yields
	pubMedBatch = 200  // records in one answer
	lastPMID    = 1<<27 - 1
	day         = 24 * time.Hour
	// overlap reaches back before Request.Since, since services count days in
	// their own time zones and index a record some time after they date it.
	overlap = 2 * day
)

// window is a part of a search: the records that entered PubMed on some days,
// and among those a range of PMIDs. Each record has one such day, whereas it may
// have two dates of publication.
type window struct {
	from, to  time.Time // inclusive; zero for the whole search
	low, high int       // inclusive; zero for all PMIDs
}

// halves splits a window, the newer part first. It returns nil if it cannot.
func (w window) halves() []window {
	if w.from.IsZero() {
		w = windowFrom(time.Date(1780, 1, 1, 0, 0, 0, 0, time.UTC)) // before the oldest record
	}
	newer, older := w, w
	if days := int(w.to.Unix()-w.from.Unix()) / int(day.Seconds()); days > 0 {
		older.to = w.from.AddDate(0, 0, days/2)
		newer.from = older.to.AddDate(0, 0, 1)
		return []window{newer, older}
	}
	if w.low == 0 {
		w.low, w.high = 1, lastPMID
	}
	middle := (w.low + w.high) / 2
	if middle == w.high {
		return nil
	}
	newer.low, newer.high, older.low, older.high = middle+1, w.high, w.low, middle
	return []window{newer, older}
}

func windowFrom(from time.Time) window {
	return window{from: from.UTC().Truncate(day), to: time.Now().UTC().Truncate(day).Add(overlap)}
}

// listing is ESearch's answer.
type listing struct {
	XMLName xml.Name `xml:"eSearchResult"`
	Count   int      `xml:"Count"`
	IDs     []string `xml:"IdList>Id"`

	UnknownTerms   []string `xml:"ErrorList>PhraseNotFound"`
	UnknownFields  []string `xml:"ErrorList>FieldNotFound"`
	UnknownPhrases []string `xml:"WarningList>QuotedPhraseNotFound"`
}

// searchPubMed lists PMIDs and then fetches them. Unlike a search kept on the
// history server, a list cannot expire or shift while a slow reader takes its
// records, and shows exactly which did not come.
func (r *run) searchPubMed() error {
	var whole window
	if !r.Since.IsZero() {
		whole = windowFrom(r.Since.Add(-overlap))
	}
	first, err := r.list(r.Query, whole, 0)
	if err != nil {
		return err
	}
	if unknown := slices.Concat(first.UnknownFields, first.UnknownTerms, first.UnknownPhrases); len(unknown) > 0 {
		r.Note("PubMed did not find: " + r.endpoints[PubMed].excerpt(strings.Join(unknown, ", ")))
	}
	r.found = first.Count
	r.report()
	if err := r.collect(whole, first); err != nil {
		return err
	}
	if len(r.seen) < r.found {
		return shortfall(PubMed, r.found, len(r.seen))
	}
	return nil
}

// collect fetches the records of a window, splitting it until each part is within the cap.
func (r *run) collect(w window, first listing) error {
	halves := w.halves()
	if r.wanted(first.Count) <= pubMedCap || halves == nil {
		return r.collectListed(w, first)
	}
	var firsts [2]listing
	for i, half := range halves {
		var err error
		if firsts[i], err = r.list(r.Query, half, 0); err != nil {
			return err
		}
	}
	if min(firsts[0].Count, firsts[1].Count) >= first.Count { // the service ignores the limits
		return r.collectListed(w, first)
	}
	for i, half := range halves {
		if err := r.collect(half, firsts[i]); err != nil {
			return err
		}
	}
	return nil
}

// collectListed fetches as much of a window as one search yields.
func (r *run) collectListed(w window, page listing) error {
	for start, end := 0, min(page.Count, pubMedCap); len(page.IDs) > 0; {
		for ids := range slices.Chunk(page.IDs, pubMedBatch) {
			if err := r.emitPMIDs(ids); err != nil {
				return err
			}
		}
		if start += len(page.IDs); start >= end {
			break
		}
		var err error
		if page, err = r.list(r.Query, w, start); err != nil {
			return err
		}
	}
	return nil
}

// emitPMIDs hands over listed records. It asks once more for any that do not come.
func (r *run) emitPMIDs(ids []string) error {
	for try := 0; ; try++ {
		ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return r.seen[id] })
		if len(ids) == 0 || try == 2 {
			break
		}
		entries, err := r.fetchPMIDs(ids)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if err := r.emit(PubMed, e); err != nil {
				return err
			}
		}
	}
	for _, id := range ids {
		r.seen[id] = true
		if err := r.fail(&NotFoundError{"PMID " + id, "PubMed, although the search listed it"}); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) list(term string, w window, start int) (listing, error) {
	params := url.Values{"term": {term}, "retstart": {strconv.Itoa(start)}, "retmax": {strconv.Itoa(r.wanted(pubMedCap - start))}}
	if !w.from.IsZero() {
		params.Set("datetype", "edat")
		params.Set("mindate", w.from.Format("2006/01/02"))
		params.Set("maxdate", w.to.Format("2006/01/02"))
	}
	if w.low > 0 {
		params.Set("term", fmt.Sprintf("(%s) AND %d:%d[uid]", term, w.low, w.high))
	}
	var l listing
	err := r.askPubMed("/esearch.fcgi", params, len(term) > 1000, func(body []byte) error {
		if l = (listing{}); xml.Unmarshal(body, &l) != nil {
			return r.unreadable(PubMed, body)
		}
		return nil
	})
	return l, err
}

var setEnd = regexp.MustCompile(`(</PubmedArticleSet>|<PubmedArticleSet\s*/>)\s*$`)

func (r *run) fetchPMIDs(ids []string) (entries []entry, err error) {
	params := url.Values{"id": {strings.Join(ids, ",")}, "retmode": {"xml"}}
	err = r.askPubMed("/efetch.fcgi", params, len(ids) > pubMedBatch/2, func(body []byte) error {
		if !setEnd.Match(body[max(len(body)-256, 0):]) {
			return r.unreadable(PubMed, body)
		}
		entries = r.decode(PubMed, body, xmlexport.ReadPubMed)
		return nil
	})
	return entries, err
}

var ourFault = regexp.MustCompile(`(?i)invalid|empty term|syntax`)

func (r *run) askPubMed(path string, params url.Values, post bool, accept func([]byte) error) error {
	e := r.endpoints[PubMed]
	e.greeting.Do(func() {
		r.Note(Disclaimer)
		if r.config.Email == "" {
			r.Note("NCBI asks for a contact address with each request: set ARGMINE_EMAIL")
		}
	})
	params.Set("db", "pubmed")
	params.Set("tool", "argmine")
	if r.config.Email != "" {
		params.Set("email", r.config.Email)
	}
	return r.ask(call{service: PubMed, path: path, postPath: path, post: post, params: params, accept: func(body []byte) error {
		_, message, failed := bytes.Cut(body, []byte("<ERROR>"))
		message, _, _ = bytes.Cut(message, []byte("</ERROR>"))
		switch {
		case !failed:
			return accept(body)
		case ourFault.Match(message):
			return fmt.Errorf("%s: check the query", e.excerpt(string(message)))
		}
		return transientf("%s", e.excerpt(string(message)))
	}})
}

// pubMedByDOI returns the records that PubMed has for DOIs.
func (r *run) pubMedByDOI(dois []string) ([]entry, error) {
	l, err := r.list(joinEach(dois, `"%s"[doi]`, " OR "), window{}, 0)
	if err != nil || len(l.IDs) == 0 {
		return nil, err
	}
	return r.fetchPMIDs(l.IDs)
}
