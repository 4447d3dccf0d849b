package reliability

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/argmine/argmine/internal/page"
	"github.com/argmine/argmine/internal/ratings"
)

// mostRows bounds a table for people. JSON has every row.
const mostRows = 40

// Page lays the report out for people.
func (r *Report) Page() *page.Page {
	p := &page.Page{Title: "Agreement"}
	p.Warnings(r.Warnings)
	for _, line := range r.Read[:min(len(r.Read), mostRows)] {
		p.Notef("%s", line)
	}
	for _, l := range r.order {
		p.Heading("Agreement on " + l.Name)
		by := ""
		if len(l.Annotators) > 0 {
			by = " by " + page.Count(len(l.Annotators), "annotator")
		}
		p.Textf("%s%s of %s, %d of them shared. %s", page.Count(l.Ratings, "rating"), by, page.Count(l.Items, "item"), l.Shared, l.layer.About)
		l.writeCoefficients(p)
		if l.Fleiss != nil {
			l.writeScales(p)
			l.writeCategories(p)
			l.writeAnnotators(p, r.Threshold)
			l.writeGroups(p, r)
			l.writeDisagreements(p)
		}
	}
	return p
}

func figure(n Number) string { return page.Fixed(float64(n), 3) }

// cells returns the value, SE, interval and p-value.
func (e *Estimate) cells() []string {
	if e == nil {
		return []string{"undefined", "", "", ""}
	}
	cells := []string{figure(e.Value), "", "", ""}
	if !math.IsNaN(float64(e.SE)) {
		cells[1], cells[2] = figure(e.SE), figure(e.Interval[0])+" to "+figure(e.Interval[1])
	}
	if e.P < 0.001 {
		cells[3] = "<0.001"
	} else if !math.IsNaN(float64(e.P)) {
		cells[3] = figure(e.P)
	}
	return cells
}

// band returns the reading on the Landis-Koch scale.
func (e *Estimate) band() string {
	if e == nil || e.Scales == nil {
		return ""
	}
	return e.Scales[0].Band
}

var estimateHead = []string{"SE", "95% interval", "p"}

func (l *Level) writeCoefficients(p *page.Page) {
	t := page.Table{Head: slices.Concat([]string{"Coefficient", "Value"}, estimateHead, []string{"Observed", "Chance", "Landis-Koch"}), Words: 1}
	var reasons []string
	for _, c := range l.coefficients() {
		e := *c.result
		row := append([]string{c.name}, e.cells()...)
		if e != nil {
			row = append(row, figure(e.Observed), figure(e.Chance), e.band())
		} else if !slices.Contains(reasons, l.Undefined[c.key]) {
			reasons = append(reasons, l.Undefined[c.key])
		}
		t.Add(row...)
	}
	p.Table(t)
	for _, reason := range reasons {
		p.Textf("Undefined: %s.", reason)
	}
	overlap := page.Table{Head: []string{"Between pairs of annotators", "F1"}}
	for _, o := range l.layer.Overlap {
		overlap.Add(o.Name, figure(Number(o.F1)))
	}
	p.Table(overlap)
}

func (l *Level) writeScales(p *page.Page) {
	if l.Fleiss.Scales == nil {
		return
	}
	p.Subheading("Strength of Fleiss' kappa")
	p.Notef("A reading is the highest band that the true value reaches with a probability of at least 95%%.")
	t := page.Table{Head: []string{"Scale", "Reading", "Probability of that band or better"}, Words: 2}
	for _, reading := range l.Fleiss.Scales {
		var chances []string
		for _, band := range reading.Bands {
			if percent := page.Fixed(100*band.Cumulative, 0); percent != "0" {
				if chances = append(chances, strings.ToLower(band.Name)+" "+percent+"%"); percent == "100" {
					break
				}
			}
		}
		t.Add(reading.Scale, reading.Band, strings.Join(chances, ", "))
	}
	p.Table(t)
}

func (l *Level) writeCategories(p *page.Page) {
	p.Subheading("Each category against the rest")
	t := page.Table{Head: slices.Concat([]string{"Category", "Ratings", "Fleiss' kappa"}, estimateHead, []string{"Landis-Koch"}), Words: 1}
	for _, c := range l.Categories {
		t.Add(slices.Concat([]string{c.Label, strconv.Itoa(c.Ratings)}, c.Fleiss.cells(), []string{cmp.Or(c.Fleiss.band(), c.Undefined)})...)
	}
	addTable(p, t)
}

func addTable(p *page.Page, t page.Table) {
	all := len(t.Rows)
	t.Rows = t.Rows[:min(all, mostRows)]
	if p.Table(t); all > mostRows {
		p.Notef("These are the first %d of %d rows; --format json has all.", mostRows, all)
	}
}

func (l *Level) writeAnnotators(p *page.Page, threshold float64) {
	if len(l.Annotators) == 0 {
		return
	}
	p.Subheading("Annotators, lowest first")
	t := page.Table{Head: []string{"Annotator", "Ratings", "Partners", "Mean pairwise kappa", "Flag"}, Words: 1}
	for _, a := range slices.SortedStableFunc(slices.Values(l.Annotators), func(a, b Annotator) int { return cmp.Compare(a.Kappa, b.Kappa) }) {
		flag := ""
		if a.Flagged {
			flag = fmt.Sprint("below ", threshold)
		}
		t.Add(a.Name, strconv.Itoa(a.Ratings), strconv.Itoa(a.Partners), figure(a.Kappa), flag)
	}
	addTable(p, t)
	if len(l.Annotators) > 2 {
		t = page.Table{Head: []string{"Pair", "Shared items", "Fleiss' kappa", "Cohen's kappa"}}
		for _, pair := range l.Pairs {
			t.Add(pair.Names[0]+" and "+pair.Names[1], strconv.Itoa(pair.Items), figure(pair.Fleiss), figure(pair.Cohen))
		}
		addTable(p, t)
	}
}

func (l *Level) writeGroups(p *page.Page, r *Report) {
	if l.Groups == nil {
		return
	}
	p.Subheading("By " + r.GroupBy)
	t := page.Table{Head: slices.Concat([]string{r.GroupBy, "Shared items", "Fleiss' kappa"}, estimateHead, []string{"Landis-Koch"}), Words: 1}
	for _, g := range l.Groups {
		t.Add(slices.Concat([]string{g.Name, strconv.Itoa(g.Shared)}, g.Fleiss.cells(), []string{cmp.Or(g.Fleiss.band(), g.Undefined)})...)
	}
	addTable(p, t)
	if len(l.Annotators) == 0 {
		return
	}

	const mostColumns = 17 // the SDGs
	shown := l.Groups[:min(len(l.Groups), mostColumns)]
	t = page.Table{Head: []string{"Annotator"}}
	for _, g := range shown {
		t.Head = append(t.Head, g.Name)
	}
	for _, a := range l.Annotators {
		row := []string{a.Name}
		for _, g := range shown {
			cell := ""
			if i, ok := slices.BinarySearchFunc(g.Annotators, a.Name, func(a Annotator, name string) int { return ratings.CompareNames(a.Name, name) }); ok {
				if cell = figure(g.Annotators[i].Kappa); g.Annotators[i].Flagged {
					cell = "! " + cell
				}
			}
			row = append(row, cell)
		}
		t.Add(row...)
	}
	p.Notef(`Each annotator's mean pairwise kappa in each group. "!" marks one below %g.`, r.Threshold)
	if addTable(p, t); len(shown) < len(l.Groups) {
		p.Notef("These are the first %d of %d groups; --format json has all.", len(shown), len(l.Groups))
	}
}

func (l *Level) writeDisagreements(p *page.Page) {
	if len(l.Disagreements) == 0 {
		return
	}
	p.Subheading(fmt.Sprintf("Most disagreement (%d of %d disputed)", len(l.Disagreements), l.Disputed))
	quotes := make([]page.Quote, len(l.Disagreements))
	for i, d := range l.Disagreements {
		quotes[i] = page.Quote{Title: d.Item, Text: d.Text, Remark: ratings.SpellVotes(d.Votes)}
	}
	p.Quotes(quotes)
}
