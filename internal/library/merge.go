package library

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/outline"
)

// keys are what two records of one paper share. An empty key matches nothing.
type keys struct{ doi, pmid, title string }

func keysOf(doc *argument.Document) keys {
	k := keys{doi: clean.DOI(doc.DOI), pmid: clean.PMID(doc.PMID)}
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(doc.Title))
	const shortest = 20 // "Editorial" and "Reply" name many papers
	if len(letters) >= shortest && doc.Year != 0 {
		k.title = letters + strconv.Itoa(doc.Year)
	}
	return k
}

// candidate is a record that shares a key with a new entry.
type candidate struct {
	keys
	revised string
	apart   bool
}

func differ(a, b string) bool { return a != "" && b != "" && a != b }

// match finds the record that a new entry belongs to: by DOI, PMID, then title and
// year, and never one with another DOI or PMID. An entry with a DOI and a PMID can
// show that two records are one paper, and then they are merged.
func (t *txn) match(k keys, revised string) (record int64, outcome Outcome, reason string) {
	outcome = Added
	for _, by := range [...]struct{ column, value, reason string }{
		{"doi", k.doi, "same DOI"}, {"pmid", k.pmid, "same PMID"}, {"title_key", k.title, "same title and year"},
	} {
		if by.value == "" {
			continue
		}
		for _, id := range column[int64](t, "SELECT DISTINCT record FROM entries WHERE "+by.column+" = ? ORDER BY record", by.value) {
			var c candidate
			t.get(`SELECT ifnull(max(doi), ''), ifnull(max(pmid), ''), max(revised), max(apart) FROM entries WHERE record = ?`, id)(
				&c.doi, &c.pmid, &c.revised, &c.apart)
			revision := revised != "" && c.revised != "" && k.pmid == c.pmid // which may correct the DOI
			switch {
			case id == record, differ(k.pmid, c.pmid), differ(k.doi, c.doi) && !revision:
				continue
			case record != 0 && c.apart:
				continue
			case record != 0:
				t.exec("UPDATE entries SET record = ?, reason = iif(reason = '', ?, reason) WHERE record = ?", record, by.reason, id)
				t.deleteRecord(id)
			case revision && revised < c.revised:
				record, outcome, reason = id, Known, reasonRevision
			case revision:
				record, outcome, reason = id, Revised, reasonRevision
			default:
				record, outcome, reason = id, Merged, by.reason
			}
			if c.apart {
				return record, outcome, reason
			}
			k.doi, k.pmid = cmp.Or(k.doi, c.doi), cmp.Or(k.pmid, c.pmid)
		}
	}
	return record, outcome, reason
}

const reasonRevision = "revision in PubMed"

// Entry is a record as one export gave it.
type Entry struct {
	ID     int64  `json:"id"`
	Record int64  `json:"record"`
	Title  string `json:"title"`
	Source string `json:"source"`
	Reason string `json:"reason,omitempty" doc:"Why it was merged into the record. The record's first entry has none."`
}

func (t *txn) describeEntries(record int64) []Entry {
	var described []Entry
	for i, e := range t.entries(record) {
		reason := cmp.Or(e.reason, "same paper")
		if i == 0 {
			reason = ""
		}
		described = append(described, Entry{e.id, record, outline.Heading(&e.citation), outline.Place(e.citation.Source), reason})
	}
	return described
}

// Merges returns the entries of each record that has more than one.
func (l *Library) Merges(ctx context.Context) (merges [][]Entry, err error) {
	err = l.read(ctx, func(t *txn) {
		for _, record := range column[int64](t, "SELECT record FROM entries GROUP BY record HAVING count(*) > 1") {
			merges = append(merges, t.describeEntries(record))
		}
	})
	return merges, err
}

// Unmerge makes an entry a record of its own, which it returns, and which no later
// import merges back. Its text may then wait to be mined.
func (l *Library) Unmerge(ctx context.Context, id int64) (record int64, err error) {
	err = l.write(ctx, func(t *txn) {
		var from int64
		if !t.get("SELECT record FROM entries WHERE id = ?", id)(&from) {
			t.fail(fmt.Errorf("entry %d is %w", id, ErrNotFound))
			return
		}
		entries := t.entries(from)
		if len(entries) < 2 {
			t.fail(inputErrorf("entry %d is not merged with another", id))
			return
		}
		record = t.newRecord(entries[slices.IndexFunc(entries, func(e entry) bool { return e.id == id })].text)
		t.exec("UPDATE entries SET apart = 1 WHERE record = ?", from)
		t.exec("UPDATE entries SET record = ?, reason = '' WHERE id = ?", record, id)
		t.exec("UPDATE records SET text = 0 WHERE id = ?", from) // corrections stay with their text, and are not carried
		vocabulary := t.vocabulary()
		t.compose(from, vocabulary)
		t.compose(record, vocabulary)
	})
	return record, err
}
