package literature

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const europePMCPage = 500 // half the most: a full record is about 10 kB

func europePMCQuery(req Request) string {
	if req.Since.IsZero() {
		return req.Query
	}
	w := windowFrom(req.Since.Add(-overlap))
	return fmt.Sprintf("(%s) AND FIRST_IDATE:[%s TO %s]", req.Query, w.from.Format(time.DateOnly), w.to.Format(time.DateOnly))
}

func (r *run) europePMCPages(query string) pager {
	size := strconv.Itoa(r.wanted(europePMCPage))
	return func(cursor string) (p page, err error) {
		params := url.Values{"query": {query}, "format": {"json"}, "resultType": {"core"}, "pageSize": {size}, "cursorMark": {cursor}}
		if r.config.Email != "" {
			params.Set("email", r.config.Email)
		}
		err = r.ask(call{service: EuropePMC, path: "/search", postPath: "/searchPOST", params: params, accept: func(body []byte) error {
			var answer struct {
				HitCount       *int
				NextCursorMark string
				ResultList     struct{ Result []json.RawMessage }
				ErrCode        int
				ErrMsg         string
			}
			err := json.Unmarshal(body, &answer)
			switch message := r.endpoints[EuropePMC].excerpt(answer.ErrMsg); {
			case message != "" && answer.ErrCode < http.StatusInternalServerError:
				return fmt.Errorf("%s: check the query", message)
			case message != "":
				return transientf("%s", message)
			case err != nil || answer.HitCount == nil:
				return r.unreadable(EuropePMC, body)
			}
			p = page{*answer.HitCount, answer.NextCursorMark, r.decodeJSON(EuropePMC, answer.ResultList.Result)}
			return nil
		}})
		return p, err
	}
}
