package library

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/question"
)

// rankedLimit is the most matches that are counted and ranked by BM25, which costs
// time for each. A broader question is ranked by where its words occur, and then by
// the order of the index.
const rankedLimit = 2000

// Results is one page of an answer.
type Results struct {
	Understood string `json:"understood" doc:"The question as it was read, with its synonyms."`
	Relaxed    bool   `json:"relaxed" doc:"Nothing had all parts of the question, so these rows lack one."`
	Total      int    `json:"total" doc:"The number of rows that match, or as many as were counted."`
	More       bool   `json:"more" doc:"There are more rows than total."`
	Hits       []Hit  `json:"hits"`
}

// Search returns up to limit rows of a selection, best first, from offset on.
func (l *Library) Search(ctx context.Context, s Selection, offset, limit int) (results Results, err error) {
	err = l.read(ctx, func(t *txn) {
		p := t.plan(s, offset+limit)
		results = Results{Understood: p.asked.String(), Relaxed: p.relaxed, Total: p.total, More: p.more, Hits: []Hit{}}
		found := t.find(p, offset+limit)
		var analyzer question.Analyzer
		records := map[int64]*Record{}
		for _, place := range found[min(offset, len(found)):] {
			if records[place.record] == nil {
				r := t.mustRecord(place.record, "")
				records[place.record] = &r
			}
			if r := records[place.record]; t.err == nil {
				results.Hits = append(results.Hits, newHit(r, rowsOf(r)[place.row], p.asked, &analyzer))
			}
		}
	})
	return results, err
}

// plan is a selection that is ready to run.
type plan struct {
	filter
	asked   *question.Query
	match   string
	sort    string
	relaxed bool
	total   int
	more    bool
}

// plan counts the matches of a question, but not far beyond the wanted number.
func (t *txn) plan(s Selection, wanted int) plan {
	p := plan{filter: t.filter(s), sort: s.Sort, asked: new(question.Query)}
	synonyms, err := question.ParseSynonyms(s.Synonyms + "\n" + t.setting("synonyms"))
	if err != nil {
		t.fail(inputErrorf("synonyms: %w", err))
	}
	if asked, err := question.Parse(s.Question, synonyms); err != nil {
		t.fail(InputError{err})
	} else {
		p.asked = asked
	}
	most := max(rankedLimit, wanted)
	count := func() {
		source, args := p.source(p.match, false)
		t.get("SELECT count(*) FROM (SELECT 1"+source+" LIMIT ?)", append(args, most+1)...)(&p.total)
	}
	if !p.asked.Empty() {
		p.match = p.asked.Match()
	} else if len(p.conditions) == 0 {
		most = 1 << 30 // with nothing to test, counting is cheap
	}
	count()
	if relaxed := p.asked.Relaxed(); p.total == 0 && relaxed != nil {
		p.match = relaxed.Match()
		count()
		p.relaxed = p.total > 0
	}
	p.total, p.more = min(p.total, most), p.total > most
	return p
}

// source returns the FROM and WHERE of a query, in which a row's id is rowid.
func (p *plan) source(match string, needsFindings bool) (sql string, args []any) {
	conditions := strings.Join(append([]string{""}, p.conditions...), " AND ")
	args = append([]any{p.to}, p.args...)
	switch {
	case match == "":
		return " FROM findings f WHERE f.id < ?" + conditions, args
	case conditions != "" || needsFindings:
		sql = " CROSS JOIN findings f ON f.id = words.rowid"
	}
	return " FROM words" + sql + " WHERE words MATCH ? AND words.rowid < ?" + conditions, append([]any{match}, args...)
}

// place names a row by its record and its index in rowsOf.
type place struct {
	record int64
	row    int
}

// find returns the first rows of a plan.
func (t *txn) find(p plan, limit int) []place {
	id := "words.rowid"
	if p.match == "" {
		id = "f.id"
	}
	first := func(match, order string, limit int) []int64 {
		source, args := p.source(match, strings.Contains(order, "f."))
		return column[int64](t, "SELECT "+id+source+" ORDER BY "+order+" LIMIT ?", append(args, limit)...)
	}
	var ids []int64
	switch order := map[string]string{"newest": "f.year DESC, f.id", "oldest": "f.year = 0, f.year, f.id", "added": "f.record DESC, f.id"}[p.sort]; {
	case order != "":
		ids = first(p.match, order, limit)
	case p.sort != "" && p.sort != "relevance":
		t.fail(inputErrorf("cannot sort by %q: choose relevance, newest, oldest or added", p.sort))
	case p.match == "":
		ids = first("", id, limit)
	case !p.more && p.total <= rankedLimit:
		// Words count most in the claim, then the title. A lesser kind and the model's doubt each take off a share.
		weight := fmt.Sprintf("(1 - 0.1 * (%s >> %d)) * (1 - 0.005 * (%[1]s >> %[3]d & 127))", id, kindShift, doubtShift)
		ids = first(p.match, "bm25(words, 4, 2, 1) * "+weight+", "+id, limit)
	default:
		seen := map[int64]bool{}
		for _, columns := range [...]string{"{claim}: ", "{claim title}: ", ""} {
			if len(ids) < limit {
				match := columns + p.match
				if columns != "" && strings.Contains(p.match, " NOT ") { // what is excluded may be in any column
					match = "(" + match + ") AND " + p.match
				}
				ids = append(ids, slices.DeleteFunc(first(match, id, limit), func(id int64) bool { return seen[id] })...)
				for _, id := range ids {
					seen[id] = true
				}
			}
		}
	}
	places := make([]place, min(len(ids), limit))
	for i := range places {
		places[i] = place{ids[i] >> recordShift & (1<<(doubtShift-recordShift) - 1), int(ids[i] & (1<<recordShift - 1))}
	}
	return places
}
