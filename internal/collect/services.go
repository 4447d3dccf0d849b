package collect

import (
	"cmp"
	"context"
	"time"

	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/sdg"
)

// Searches returns the searches of a service for a query, for an SDG goal or target,
// or for the records that match both. A goal gives one search for each target.
func Searches(vocabulary *sdg.Vocabulary, service, query, topic string, limit int) ([]library.SavedSearch, error) {
	if topic == "" {
		return []library.SavedSearch{{Service: service, Query: query, Label: query, Limit: limit}}, nil
	}
	targets, err := vocabulary.Select(topic)
	var searches []library.SavedSearch
	for _, target := range targets {
		s := library.SavedSearch{Service: service, Query: target.Query(service), Label: "SDG " + target.ID + " " + target.Title, Limit: limit}
		if query != "" {
			s.Query, s.Label = "("+query+") AND ("+s.Query+")", query+", within "+s.Label
		}
		searches = append(searches, s)
	}
	return searches, err
}

// Request returns what a search asks of its service: all that matches or, if it has
// had a complete run, what is new since.
func Request(s library.SavedSearch) literature.Request {
	since, _ := time.Parse(time.RFC3339, s.Ran) // zero if it has never run
	req := literature.Request{Service: literature.Service(s.Service), Query: s.Query, Limit: s.Limit, Since: since}
	if s.Label != s.Query {
		req.Name = req.Service.Title() + ": " + s.Label
	}
	return req
}

// Search saves a search and stores the records that it finds.
func (r *Run) Search(ctx context.Context, client *literature.Client, s library.SavedSearch) error {
	req, started := Request(s), time.Now().UTC()
	if err := client.Check(req); err != nil {
		return err
	}
	if err := r.Library.SaveSearch(ctx, s); err != nil {
		return err
	}
	before := r.Report
	if err := r.Fetch(ctx, client, req); err != nil {
		return err
	}
	// The date moves on only after a complete run, or the next would miss records.
	if r.Report.Failed > before.Failed || s.Limit > 0 && r.Report.Read-before.Read >= s.Limit {
		return nil
	}
	s.Ran = started.Format(time.RFC3339)
	return r.Library.SaveSearch(ctx, s)
}

// Fetch stores the records of a request. What the service fails to give is logged
// and counted, and is no error: the records that did come are still to be mined.
func (r *Run) Fetch(ctx context.Context, client *literature.Client, req literature.Request) error {
	req.Note = r.Log
	req.Progress = func(done, total int) {
		r.Progress(Progress{Stage: "fetching", Done: done, Total: total, Share: float64(done) / float64(max(total, done, 1))})
	}
	asked := map[string]bool{} // with no service named, PMIDs go to PubMed
	for _, id := range req.IDs {
		asked[id] = req.Service == ""
	}
	for doc, fault := range client.Fetch(ctx, req) {
		in := library.Incoming{Document: doc}
		if req.Service == literature.PubMed || asked[doc.PMID] {
			in.Revised = time.Now().UTC().Format(dateLayout) // the service has the latest revision
		}
		if fault == nil {
			if err := r.push(ctx, in); err != nil {
				return err
			}
		} else if ctx.Err() == nil {
			r.Report.Failed++
			r.Log(fault.Error())
		}
	}
	return cmp.Or(r.flush(ctx), ctx.Err())
}
