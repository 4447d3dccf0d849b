package literature

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/argmine/argmine/internal/format/jsonexport"
	"github.com/argmine/argmine/internal/format/record"
)

// page is one answer of a service that pages by cursor.
type page struct {
	count   int // in the whole search
	next    string
	entries []entry
}

// pager fetches the page at a cursor. The first is "*".
type pager func(cursor string) (page, error)

// each visits the pages in turn. A cursor that comes again or an empty page ends them too.
func (fetch pager) each(visit func(page) error) error {
	visited := map[string]bool{"": true}
	for cursor := "*"; !visited[cursor]; {
		visited[cursor] = true
		p, err := fetch(cursor)
		if err == nil {
			err = visit(p)
		}
		if err != nil || len(p.entries) == 0 {
			return err
		}
		cursor = p.next
	}
	return nil
}

// all returns the entries of all pages.
func (fetch pager) all() (entries []entry, err error) {
	err = fetch.each(func(p page) error {
		entries = append(entries, p.entries...)
		return nil
	})
	return entries, err
}

// follow hands over the records of a search, and checks that all of them came.
func (r *run) follow(service Service, fetch pager) error {
	pages, damaged := 0, 0
	err := fetch.each(func(p page) error {
		// The index changes under a long search: only its smallest count is owed.
		if pages++; pages == 1 || len(p.entries) > 0 && p.count < r.found {
			r.found = p.count
			r.report()
		}
		for _, e := range p.entries {
			if e.err != nil {
				damaged++
			}
			if err := r.emit(service, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && r.done+damaged < r.found {
		return shortfall(service, r.found, r.done+damaged)
	}
	return err
}

func shortfall(service Service, announced, sent int) error {
	return fmt.Errorf("%s announced %d records but sent only %d: run the search again, or narrow it", service.Title(), announced, sent)
}

func (r *run) unreadable(service Service, body []byte) error {
	return transientf("the answer is cut off or is not what was asked for (%.80s)", r.endpoints[service].excerpt(string(body)))
}

// decodeJSON reads a page's records one by one, so that a damaged one costs no other.
func (r *run) decodeJSON(service Service, records []json.RawMessage) []entry {
	var entries []entry
	for _, raw := range records {
		var own struct{ Source, ID string }
		_ = json.Unmarshal(raw, &own) // without an identifier, a record is never taken for a repeat
		data := bytes.Join([][]byte{[]byte("["), raw, []byte("]")}, nil)
		for _, e := range r.decode(service, data, func(in *record.Input) error { return jsonexport.Read(in, "[") }) {
			if e.key = ""; own.ID != "" {
				e.key = own.Source + own.ID
			}
			entries = append(entries, e)
		}
	}
	return entries
}
