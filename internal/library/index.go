package library

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/review"
)

// kind is the kind of a row of the evidence table, from the most wanted to the least.
type kind int64

const (
	kindMain kind = iota
	kindClaim
	kindEvidence // evidence that leads to no claim
	kindNothing  // a record with no finding
	kindRejected
)

// A row's id is, from its high bits to its low: kind (3), doubt in percent (7),
// record (32) and place in the record (20). The index gives rows in order of id, so
// the best come first with no sort, and a range of ids is a filter on kind.
const (
	recordShift = 20
	doubtShift  = 52
	kindShift   = 59
)

func rowID(k kind, score float64, record int64, n int) int64 {
	doubt := int64(100 * (1 - min(max(score, 0), 1)))
	return int64(k)<<kindShift | doubt<<doubtShift | record<<recordShift | int64(n)
}

// row is a row of the evidence table: a finding and all that leads to it.
type row struct {
	kind kind
	node *outline.Node // nil for kindNothing
	// links lead to node, or to the source of an earlier link.
	links []outline.Link
}

func rowsOf(r *Record) (rows []row) {
	o := outline.New(&r.Document)
	shown := map[*outline.Node]bool{}
	add := func(k kind, n *outline.Node) {
		links, seen := slices.Clone(n.In), map[*outline.Node]bool{n: true}
		for i := 0; i < len(links); i++ {
			if from := links[i].From; from.Type == argument.Evidence && !seen[from] {
				seen[from], shown[from] = true, true
				links = append(links, from.In...)
			}
		}
		rows, shown[n] = append(rows, row{k, n, links}), true
	}
	for _, n := range o.Claims {
		if n.Main {
			add(kindMain, n)
		} else {
			add(kindClaim, n)
		}
	}
	for _, ends := range []bool{true, false} { // evidence in a cycle has no end to start from
		for _, n := range o.Evidence {
			if !shown[n] && (len(n.Out) == 0 || !ends) {
				add(kindEvidence, n)
			}
		}
	}
	if len(rows) == 0 {
		rows = append(rows, row{kind: kindNothing})
	}
	for _, c := range r.Rejected {
		rows = append(rows, row{kind: kindRejected, node: &outline.Node{Component: c}})
	}
	return rows
}

func (r row) start() int {
	if r.node == nil {
		return -1
	}
	return r.node.Start
}

func (r row) attacked() bool {
	return r.node != nil && slices.ContainsFunc(r.node.In, func(l outline.Link) bool { return l.Type == argument.Attack })
}

// standing returns a row's score, which is 1 for a person's label, and its verdict.
func (r row) standing(record *Record) (float64, review.Verdict) {
	switch {
	case r.node != nil:
		return cmp.Or(r.node.Score, 1), review.VerdictOf(r.node.Unknown)
	case len(record.Steps) > 0:
		return 0, review.Verdict{State: review.Accepted, Reviewer: record.Steps[len(record.Steps)-1].Reviewer}
	}
	return 0, review.Verdict{State: review.Unreviewed}
}

// indexed is a row of the table words.
type indexed struct {
	id                     int64
	claim, title, evidence string
}

// reindex derives the search tables of the stale records again. FTS5 writes a new
// segment whenever an id is lower than the last, so it gets all its changes in order.
func (t *txn) reindex() {
	var gone []int64
	var added []indexed
	for _, id := range slices.Sorted(maps.Keys(t.stale)) {
		if old := column[int64](t, "SELECT id FROM findings WHERE record = ?", id); len(old) > 0 {
			gone = append(gone, old...)
			for _, table := range [...]string{"findings", "topics", "columns"} {
				t.exec("DELETE FROM "+table+" WHERE record = ?", id)
			}
		}
		if r, found := t.record(id, ""); found && !r.Withdrawn {
			added = append(added, t.index(&r)...)
		}
	}
	slices.Sort(gone)
	for _, id := range gone {
		t.exec("DELETE FROM words WHERE rowid = ?", id)
	}
	slices.SortFunc(added, func(a, b indexed) int { return cmp.Compare(a.id, b.id) })
	for _, w := range added {
		t.exec("INSERT INTO words (rowid, claim, title, evidence) VALUES (?, ?, ?, ?)", w.id, w.claim, w.title, w.evidence)
	}
}

func (t *txn) index(r *Record) (words []indexed) {
	doc := &r.Document
	glossary := t.analyzer.Glossary(doc.Title, doc.Text)
	title, claims := t.analyzer.Index(glossary, doc.Title), 0
	for n, row := range rowsOf(r) {
		score, verdict := row.standing(r)
		w := indexed{id: rowID(row.kind, score, r.ID, n), title: title}
		t.exec("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", w.id, r.ID, row.start(), doc.Year, score, row.attacked(), string(verdict.State))
		if row.node != nil {
			quotes := make([]string, len(row.links))
			for i, link := range row.links {
				quotes[i] = link.From.Text
			}
			w.claim, w.evidence = t.analyzer.Index(glossary, row.node.Text), t.analyzer.Index(glossary, quotes...)
		}
		if words = append(words, w); row.kind <= kindClaim {
			claims++
		}
	}
	topics := []string{""}
	for _, tag := range doc.SDG {
		topics = union(topics, []string{strconv.Itoa(tag.Goal), tag.Target})
	}
	for _, topic := range topics {
		t.exec("INSERT INTO topics VALUES (?, ?, ?, ?)", r.ID, topic, doc.Year, claims)
	}
	for _, f := range doc.Meta {
		if f.Value != "" && len(f.Value) <= longestColumnValue {
			t.exec("INSERT OR IGNORE INTO columns VALUES (?, ?, ?)", f.Name, f.Value, r.ID)
		}
	}
	return words
}

// longestColumnValue keeps addresses and reference lists, which nobody filters by, out of the index.
const longestColumnValue = 200
