package library

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argmine/argmine/internal/review"
)

// Selection chooses rows of the evidence table. Its zero value chooses every claim, and
// the evidence that leads to none: many abstracts give results and no conclusion.
// The tags describe it as the parameters of the HTTP API.
type Selection struct {
	Question string   `query:"q" maxLength:"4000" doc:"Words, \"phrases\", prefix*, OR, NOT and brackets. They are sought in title, claim and evidence."`
	Show     string   `query:"show" enum:"main,claims,findings,all" doc:"findings, the default, is claims and the evidence that leads to none. all adds records with no finding."`
	Years    string   `query:"year" doc:"2010, 2000-2010, 2010- or -2010, or none for records with no year."`
	SDG      []string `query:"sdg" doc:"Goals or targets, such as 3 or 3.1, of which a record must have one."`
	MinScore float64  `query:"min_score" minimum:"0" maximum:"1" doc:"A person's label counts as 1."`
	Attacked string   `query:"attacked" enum:"yes,no"`
	Review   []string `query:"review" doc:"Any of unreviewed, accepted, corrected and rejected. The default is all but rejected."`
	Where    []string `query:"where,explode" doc:"COLUMN=VALUE or COLUMN!=VALUE, on the user's own columns."`
	Checked  bool     `query:"checked" doc:"Only records that a person has reviewed."`
	Sort     string   `query:"sort" enum:"relevance,newest,oldest,added" doc:"The default is relevance."`

	// Synonyms are used beside the library's own.
	Synonyms string
}

// filter is a selection as SQL over findings f.
type filter struct {
	to         int64 // row ids are below it
	conditions []string
	args       []any
}

func (f *filter) and(condition string, args ...any) {
	f.conditions, f.args = append(f.conditions, condition), append(f.args, args...)
}

func oneOf(values []string) (placeholders string, args []any) {
	for _, v := range values {
		args = append(args, v)
	}
	return "(?" + strings.Repeat(", ?", len(values)-1) + ")", args
}

func (t *txn) filter(s Selection) (f filter) {
	last, known := map[string]kind{"": kindEvidence, "findings": kindEvidence, "claims": kindClaim, "main": kindMain, "all": kindNothing}[s.Show]
	if !known {
		t.fail(inputErrorf("cannot show %q: choose main, claims, findings or all", s.Show))
	}
	f.to = int64(last+1) << kindShift
	t.filterReview(&f, s.Review)
	t.filterYears(&f, s.Years)
	t.filterTopics(&f, s.SDG)
	for _, condition := range s.Where {
		t.filterColumn(&f, condition)
	}
	if !(s.MinScore >= 0 && s.MinScore <= 1) {
		t.fail(inputErrorf("the minimum score is %g, and must be from 0 to 1", s.MinScore))
	} else if s.MinScore > 0 {
		f.and("f.score >= ?", s.MinScore)
	}
	switch s.Attacked {
	case "":
	case "yes", "no":
		f.and("f.attacked = ?", s.Attacked == "yes")
	default:
		t.fail(inputErrorf("attacked is %q, and must be yes or no", s.Attacked))
	}
	if s.Checked {
		f.and(`f.record IN (SELECT id FROM records WHERE text IN (SELECT text FROM steps UNION SELECT id FROM texts WHERE state = 'given'))`)
	}
	return f
}

func (t *txn) filterReview(f *filter, states []string) {
	if len(states) == 0 {
		return
	}
	for _, state := range states {
		if !slices.Contains([]review.State{review.Unreviewed, review.Accepted, review.Corrected, review.Rejected}, review.State(state)) {
			t.fail(inputErrorf("%q is not a review state: choose unreviewed, accepted, corrected or rejected", state))
		}
	}
	placeholders, args := oneOf(states)
	f.and("f.review IN "+placeholders, args...)
	if slices.Contains(states, string(review.Rejected)) {
		f.and("(f.id < ? OR f.review = 'rejected')", f.to)
		f.to = int64(kindRejected+1) << kindShift
	}
}

func (t *txn) filterYears(f *filter, years string) {
	switch years = strings.NewReplacer(" ", "", "–", "-", "..", "-", ":", "-").Replace(years); years {
	case "":
		return
	case "none":
		f.and("f.year = 0")
		return
	}
	first, last, ranged := strings.Cut(years, "-")
	if !ranged {
		last = first
	}
	bounds := [2]int{1, 9999}
	for i, s := range [...]string{first, last} {
		if year, err := strconv.Atoi(s); err == nil && len(s) == 4 {
			bounds[i] = year
		} else if s != "" {
			bounds = [2]int{1, 0}
			break
		}
	}
	if bounds[0] > bounds[1] {
		t.fail(inputErrorf("%q is not a year or a range of years, such as 2010, 2000-2010 or 2010-", years))
	}
	f.and("f.year BETWEEN ? AND ?", bounds[0], bounds[1])
}

func (t *txn) filterTopics(f *filter, topics []string) {
	if len(topics) == 0 {
		return
	}
	shape := regexp.MustCompile(`^([1-9]|1[0-7])(\.([1-9][0-9]?|[a-z]))?$`)
	topics = slices.Clone(topics)
	for i, topic := range topics {
		if topics[i] = strings.ToLower(strings.TrimSpace(topic)); !shape.MatchString(topics[i]) {
			t.fail(inputErrorf("%q is not an SDG goal or target, such as 3, 3.1 or 3.b", topic))
		}
	}
	placeholders, args := oneOf(topics)
	f.and("EXISTS (SELECT 1 FROM topics WHERE record = f.record AND topic IN "+placeholders+")", args...)
}

func (t *txn) filterColumn(f *filter, condition string) {
	name, value, ok := strings.Cut(condition, "=")
	name, negated := strings.CutSuffix(name, "!")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	switch {
	case !ok:
		t.fail(inputErrorf("%q is not COLUMN=VALUE or COLUMN!=VALUE", condition))
	case !t.get("SELECT 1 FROM columns WHERE name = ?", name)(new(int)):
		t.fail(inputErrorf("no record has a value in a column %q; the columns are: %s", name, strings.Join(t.columnNames(), ", ")))
	}
	test, args := "EXISTS (SELECT 1 FROM columns WHERE name = ? AND value = ? AND record = f.record)", []any{name, value}
	if value == "" { // empty values are not stored
		test, args, negated = "EXISTS (SELECT 1 FROM columns INDEXED BY columns_by_record WHERE record = f.record AND name = ?)", args[:1], !negated
	}
	if negated {
		test = "NOT " + test
	}
	f.and(test, args...)
}

// columnNames steps from each name to the next, and so does not read every value.
func (t *txn) columnNames() (names []string) {
	for name := ""; t.get("SELECT name FROM columns WHERE name > ? ORDER BY name LIMIT 1", name)(&name); {
		names = append(names, name)
	}
	return names
}
