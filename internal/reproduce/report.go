package reproduce

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/page"
)

// Report is a reproduced table. Its JSON form is version Schema.
type Report struct {
	Schema int      `json:"schema"`
	Table  string   `json:"table"`
	Title  string   `json:"title"`
	Rows   []Result `json:"rows"`

	table *table
}

// The statuses of a row.
const (
	Done    = "done"
	Pending = "pending" // in a dry run
	NotRun  = "not_run"
	Failed  = "failed"
)

// Result is one row, and how it was run.
type Result struct {
	Row     string            `json:"row"`
	Label   string            `json:"label"`
	Status  string            `json:"status"`
	Reason  string            `json:"reason,omitempty"`
	Encoder string            `json:"encoder,omitempty"`
	Inputs  map[string]string `json:"inputs,omitempty"`
	Changed map[string]any    `json:"changed,omitempty"` // settings that are not the paper's
	Seconds float64           `json:"estimated_seconds,omitempty"`
	Models  []string          `json:"models,omitempty"` // folders
	Lines   []Line            `json:"results"`
}

// Line has the figures on one test set, or their means over the folds.
type Line struct {
	Set     string            `json:"set"`
	Figures map[string]Figure `json:"figures"`
}

// Figure is ours beside the paper's. Either is null where there is none.
type Figure struct {
	Ours      *float64 `json:"ours"`
	Published *float64 `json:"published"`
}

func (s *session) result(p *plan, failure error) Result {
	r := Result{Row: p.id, Label: p.label, Status: Done, Changed: p.changed, Inputs: map[string]string{}}
	var tests []test
	var all []counts
	for _, j := range p.jobs {
		if r.Encoder = j.encoder; j.recipe != nil && j.trained() {
			r.Models = append(r.Models, j.modelDir())
		}
		for _, t := range j.tests {
			c, ok := j.counts(t)
			if tests, all = append(tests, t), append(all, c); !ok {
				r.Status, r.Seconds = Pending, math.Ceil(p.seconds)
			}
		}
	}
	for _, name := range slices.Concat(p.vectors, p.features) {
		if s.Inputs[name] != "" {
			r.Inputs[name] = s.Inputs[name]
		}
	}
	if p.reason != "" {
		r.Status, r.Reason = NotRun, p.reason
	} else if failure != nil {
		r.Status, r.Reason = Failed, failure.Error()
	}
	var ours []line
	if r.Status == Done {
		ours = s.table.lines(tests, all)
	}
	for i, name := range s.table.lineNames {
		l := Line{name, map[string]Figure{}}
		for k, c := range s.table.columns {
			var f Figure
			if at := i*len(s.table.columns) + k; at < len(p.published) && !math.IsNaN(p.published[at]) {
				f.Published = &p.published[at]
			}
			if ours != nil {
				l.Set, f.Ours = ours[i].name, &ours[i].figures[k]
			}
			l.Figures[c.key] = f
		}
		r.Lines = append(r.Lines, l)
	}
	return r
}

// WriteJSON writes the report for a program.
func (r *Report) WriteJSON(w io.Writer) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	return e.Encode(r)
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	p, figures := page.Page{Title: r.Title}, page.Table{Head: []string{"row", ""}}
	for _, c := range r.table.columns {
		figures.Head = append(figures.Head, c.name)
	}
	var notes []string
	for _, row := range r.Rows {
		name := row.Row
		for _, l := range row.Lines {
			cells := []string{name, l.Set}
			for _, c := range r.table.columns {
				cells = append(cells, r.cell(l.Figures[c.key]))
			}
			figures.Add(cells...)
			name = ""
		}
		notes = append(notes, row.describe())
	}
	p.Textf("Ours, with the published figure in brackets. %s", r.table.note)
	p.Table(figures)
	for _, note := range notes {
		p.Notef("%s", note)
	}
	return p.WriteText(w)
}

func (r *Report) cell(f Figure) string {
	cell := "-"
	if f.Ours != nil {
		if cell = page.Fixed(*f.Ours, 1); r.table.counts {
			cell = page.Fixed(*f.Ours, 0)
		}
	}
	if f.Published != nil {
		cell += " (" + page.Fixed(*f.Published, r.table.decimals) + ")"
	}
	return cell
}

func (r *Result) describe() string {
	parts := []string{r.Row + ": " + r.Label}
	switch r.Status {
	case NotRun:
		return parts[0] + "; not run, because " + r.Reason
	case Failed:
		return parts[0] + "; failed: " + r.Reason
	case Pending:
		parts = append(parts, "not yet run, "+roughly(r.Seconds))
	}
	if r.Encoder != "" {
		parts = append(parts, "encoder "+r.Encoder)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Inputs)) {
		parts = append(parts, name+" from "+filepath.Base(r.Inputs[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Changed)) {
		parts = append(parts, fmt.Sprintf("%s = %v", name, r.Changed[name]))
	}
	return strings.Join(parts, "; ")
}
