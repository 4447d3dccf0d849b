package literature

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	openAlexPage = 100
	// openAlexOverlap is long because a free key can filter only by date of
	// publication, and a work may be added months after that.
	openAlexOverlap = 365 * day
)

// filterSeparators would end a value in a list of filters.
var filterSeparators = strings.NewReplacer(",", " ", "|", " ")

func openAlexFilter(req Request) string {
	filter, raw := strings.CutPrefix(strings.TrimSpace(req.Query), "filter=")
	if !raw {
		filter = "title_and_abstract.search:" + filterSeparators.Replace(filter)
	}
	if !req.Since.IsZero() {
		filter += ",from_publication_date:" + req.Since.UTC().Add(-openAlexOverlap).Format(time.DateOnly)
	}
	return filter
}

func (r *run) openAlexPages(filter string) pager {
	size := strconv.Itoa(r.wanted(openAlexPage))
	return func(cursor string) (p page, err error) {
		params := url.Values{"filter": {filter}, "per_page": {size}, "cursor": {cursor}}
		err = r.ask(call{service: OpenAlex, path: "/works", params: params, accept: func(body []byte) error {
			var answer struct {
				Meta *struct {
					Count      int
					NextCursor string `json:"next_cursor"`
				}
				Results []json.RawMessage
			}
			if json.Unmarshal(body, &answer) != nil || answer.Meta == nil {
				return r.unreadable(OpenAlex, body)
			}
			p = page{answer.Meta.Count, answer.Meta.NextCursor, r.decodeJSON(OpenAlex, answer.Results)}
			return nil
		}})
		return p, err
	}
}
