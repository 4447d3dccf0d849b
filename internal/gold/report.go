package gold

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/argmine/argmine/internal/format/evidence"
	"github.com/argmine/argmine/internal/page"
	"github.com/argmine/argmine/internal/ratings"
)

const schema = 1

// spamming is the competence below which an annotator guesses more than they know.
const spamming = 0.35

// Report says how each layer was decided.
type Report struct {
	Schema   int      `json:"schema"`
	Method   string   `json:"method"`
	Levels   []Level  `json:"levels"`
	Read     []string `json:"read"`
	Warnings []string `json:"warnings"`

	top int
}

// Level is one layer's decisions.
type Level struct {
	Name  string `json:"level"`
	Items int    `json:"items"`
	// Competence is nil if Undefined says why MACE could not be fitted.
	Competence  []Competence `json:"annotators"`
	Undefined   string       `json:"mace_undefined,omitempty"`
	Ties        []Item       `json:"ties"`
	Differences []Item       `json:"differences"`
}

// Competence is MACE's estimate for one annotator.
type Competence struct {
	Name       string  `json:"name"`
	Competence float64 `json:"competence"`
	Flagged    bool    `json:"flagged"`
}

// Item is a close decision.
type Item struct {
	Item    string         `json:"item"`
	Text    string         `json:"text,omitempty"`
	Label   string         `json:"label"`
	Vote    string         `json:"vote,omitempty"`
	MACE    string         `json:"mace,omitempty"`
	Entropy *float64       `json:"entropy"`
	Votes   []ratings.Vote `json:"votes"`
}

// Report lists every tie and difference. Its page shows the first top of each.
func (j *Judge) Report(study *ratings.Study, top int) *Report {
	r := &Report{Schema: schema, Method: j.Method, Read: study.Read, Warnings: study.Complaints(), top: top}
	for _, v := range j.verdicts {
		l := Level{Name: v.layer.Name, Items: len(v.vote), Undefined: v.undefined}
		l.Ties = v.items(func(i int) bool { return v.vote[i].Tied != nil })
		l.Differences = v.items(v.differs)
		for _, name := range v.annotators() {
			l.Competence = append(l.Competence, Competence{name, v.competence[name], v.competence[name] < spamming})
		}
		r.Levels = append(r.Levels, l)
	}
	return r
}

func (v *verdict) items(wanted func(i int) bool) []Item {
	items, keys := []Item{}, []string{}
	for i, d := range v.vote {
		if !wanted(i) {
			continue
		}
		item := Item{Item: v.layer.Title(d.Item), Text: v.layer.Items[d.Item].Text, Label: v.labels[i], Vote: d.Label}
		if v.mace != nil {
			item.MACE, item.Entropy = v.mace[i].Label, &v.mace[i].Entropy
		}
		items, keys = append(items, item), append(keys, d.Item)
	}
	votes := v.layer.Votes(keys)
	for i, key := range keys {
		items[i].Votes = votes[key]
	}
	return items
}

// Page lays the report out for people.
func (r *Report) Page() *page.Page {
	p := &page.Page{Title: "Gold labels"}
	p.Warnings(r.Warnings)
	for _, line := range r.Read {
		p.Notef("%s", line)
	}
	for _, l := range r.Levels {
		p.Heading("Gold " + l.Name)
		method := "majority vote"
		if r.Method == MACE && l.Undefined == "" {
			method = "MACE"
		}
		p.Textf("%s decided by %s. The vote is tied on %d, and differs from MACE on %d.", page.Count(l.Items, "item"), method, len(l.Ties), len(l.Differences))
		if l.Undefined != "" {
			p.Textf("MACE is undefined: %s.", l.Undefined)
		}
		t := page.Table{Head: []string{"Annotator", "MACE competence", "Flag"}, Words: 1}
		for _, c := range slices.SortedStableFunc(slices.Values(l.Competence), func(a, b Competence) int { return cmp.Compare(a.Competence, b.Competence) }) {
			flag := ""
			if c.Flagged {
				flag = "mostly guesses"
			}
			t.Add(c.Name, page.Fixed(c.Competence, 3), flag)
		}
		p.Table(t)
		r.list(p, "Ties", l.Ties)
		r.list(p, "Differences between the vote and MACE", l.Differences)
	}
	return p
}

func (r *Report) list(p *page.Page, heading string, items []Item) {
	quotes := make([]page.Quote, min(r.top, len(items)))
	if len(quotes) == 0 {
		return
	}
	for i, item := range items[:len(quotes)] {
		remark := ratings.SpellVotes(item.Votes) + ". Chosen: " + item.Label
		if item.Entropy != nil {
			remark += fmt.Sprintf(". MACE: %s, entropy %.2f", cmp.Or(item.MACE, "tied"), *item.Entropy)
		}
		quotes[i] = page.Quote{Title: item.Item, Text: item.Text, Remark: remark}
	}
	p.Subheading(fmt.Sprintf("%s (%d of %d)", heading, len(quotes), len(items)))
	p.Quotes(quotes)
}

// WriteItems writes a row for every item that was decided, with a byte order mark for Excel.
func (j *Judge) WriteItems(w io.Writer, separator rune) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	write := func(level string, parts []string, rest ...string) {
		row := slices.Concat(parts, rest)
		if len(j.verdicts) > 1 {
			row = slices.Insert(row, 0, level)
		}
		for i, cell := range row {
			row[i] = evidence.Defuse(cell)
		}
		_ = out.Write(row) // Error has it
	}
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', 4, 64) }
	write("level", j.verdicts[0].layer.Columns, "label", "vote", "vote_share", "tied", "mace", "mace_probability", "entropy", "group", "text")
	for _, v := range j.verdicts {
		for i, d := range v.vote {
			var mace, probability, entropy string
			if v.mace != nil {
				mace, probability, entropy = v.mace[i].Label, number(v.mace[i].Share), number(v.mace[i].Entropy)
			}
			item := v.layer.Items[d.Item]
			write(v.layer.Name, v.layer.Parts(d.Item), v.labels[i], d.Label, number(d.Share), strings.Join(d.Tied, "; "), mace, probability, entropy, item.Group, item.Text)
		}
	}
	out.Flush()
	return out.Error()
}
