package library

import "context"

// Status is the size and state of a library.
type Status struct {
	Records   int      `json:"records"`
	Claims    int      `json:"claims"`
	Reviewed  int      `json:"reviewed" doc:"Records that a person has reviewed."`
	Unmined   int      `json:"unmined" doc:"Abstracts that wait to be mined."`
	Withdrawn int      `json:"withdrawn" doc:"Records that PubMed has deleted. They are not among the records."`
	Merged    int      `json:"merged" doc:"Duplicates and earlier versions that were merged into other records."`
	Models    []string `json:"models" doc:"The models that made the findings."`
	Columns   []Column `json:"columns"`
}

// Column is one of the user's own columns.
type Column struct {
	Name   string   `json:"name"`
	Values []string `json:"values" doc:"All its values if they are few, else none."`
}

// Status describes the library.
func (l *Library) Status(ctx context.Context) (s Status, err error) {
	const fewValues = 20
	err = l.read(ctx, func(t *txn) {
		t.get("SELECT count(*), ifnull(sum(claims), 0) FROM topics WHERE topic = ''")(&s.Records, &s.Claims)
		t.get("SELECT count(*) FROM records WHERE text IN (SELECT text FROM steps) AND NOT withdrawn")(&s.Reviewed)
		t.get("SELECT count(*)"+unmined, "")(&s.Unmined)
		t.get("SELECT (SELECT count(*) FROM records) - ?, (SELECT count(*) FROM entries) - (SELECT count(*) FROM records)", s.Records)(&s.Withdrawn, &s.Merged)
		s.Models, s.Columns = []string{}, []Column{}
		for model := ""; t.get("SELECT model FROM texts WHERE state = 'mined' AND model > ? ORDER BY model LIMIT 1", model)(&model); {
			s.Models = append(s.Models, model)
		}
		for _, name := range t.columnNames() {
			c := Column{Name: name, Values: []string{}}
			const next = "SELECT value FROM columns WHERE name = ? AND value > ? ORDER BY value LIMIT 1"
			for value := ""; len(c.Values) <= fewValues && t.get(next, name, value)(&value); {
				c.Values = append(c.Values, value)
			}
			if len(c.Values) > fewValues {
				c.Values = []string{}
			}
			s.Columns = append(s.Columns, c)
		}
	})
	return s, err
}

// Tally counts the records of one topic in one year, and their claims.
type Tally struct {
	Topic   string `json:"topic" doc:"A goal such as 3, a target such as 3.1, or empty for the whole library."`
	Year    int    `json:"year" doc:"0 if it is not known."`
	Records int    `json:"records"`
	Claims  int    `json:"claims"`
}

// Overview counts by goal, target and year. A record counts once for each of its
// targets and once for each of its goals.
func (l *Library) Overview(ctx context.Context) (tallies []Tally, err error) {
	err = l.read(ctx, func(t *txn) {
		tallies = list(t, func(x *Tally) []any { return []any{&x.Topic, &x.Year, &x.Records, &x.Claims} },
			"SELECT topic, year, count(*), sum(claims) FROM topics GROUP BY topic, year")
	})
	return tallies, err
}
