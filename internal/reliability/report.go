// Package reliability reports how far the annotators of a study agree.
package reliability

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/argmine/argmine/agreement"
	"github.com/argmine/argmine/internal/ratings"
)

const schema = 1

// Limits that keep a report readable, and its cost in step with the ratings.
const (
	mostCategories = 100 // with a kappa of their own
	mostPaired     = 30  // annotators whose pairs are listed
)

// Options say what to report.
type Options struct {
	// Threshold is the mean kappa below which an annotator is flagged.
	Threshold float64
	// Top is the number of disputed items to list.
	Top int
}

// Report has the figures of each layer of a study, and repeats the first one's at its top.
type Report struct {
	Schema int `json:"schema"`
	*Level
	Levels    map[string]*Level `json:"levels"`
	GroupBy   string            `json:"group_by,omitempty"`
	Threshold float64           `json:"threshold"`
	Read      []string          `json:"read"`
	Warnings  []string          `json:"warnings"`

	order []*Level
}

// Level has the figures of one layer. A coefficient is nil if Undefined has its reason.
type Level struct {
	Name string `json:"level"`
	Size
	Fleiss          *Estimate         `json:"fleiss"`
	Cohen           *Estimate         `json:"cohen"`
	Conger          *Estimate         `json:"conger"`
	BrennanPrediger *Estimate         `json:"brennan_prediger"`
	Krippendorff    *Estimate         `json:"krippendorff"`
	AC1             *Estimate         `json:"ac1"`
	Undefined       map[string]string `json:"undefined"`

	Categories    []Category         `json:"categories"`
	Overlap       map[string]float64 `json:"overlap,omitempty"`
	Annotators    []Annotator        `json:"annotators"`
	Pairs         []Pair             `json:"pairs,omitzero"`
	Groups        []Group            `json:"groups,omitzero"`
	Disputed      int                `json:"disputed"`
	Disagreements []Disagreement     `json:"disagreements"`

	layer *ratings.Layer
}

// Size counts a table.
type Size struct {
	Items   int `json:"items"`
	Shared  int `json:"shared_items"`
	Ratings int `json:"ratings"`
}

// Number is a figure that is null in JSON when it is NaN.
type Number float64

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// Estimate is an [agreement.Estimate] with its readings.
type Estimate struct {
	Value    Number    `json:"value"`
	SE       Number    `json:"se"`
	Interval [2]Number `json:"ci"`
	P        Number    `json:"p"`
	Observed Number    `json:"observed"`
	Chance   Number    `json:"chance"`
	Scales   []Reading `json:"scales,omitempty"`
}

// Reading is an estimate on one scale.
type Reading struct {
	Scale string `json:"scale"`
	Band  string `json:"band"`
	Bands []Band `json:"bands"`
}

// Band has the probability that the true value is at least Low.
type Band struct {
	Name       string  `json:"name"`
	Low        float64 `json:"low"`
	Cumulative float64 `json:"cumulative"`
}

// Kappa is Fleiss' kappa of a part of the ratings, or the reason why it has none.
type Kappa struct {
	Fleiss    *Estimate `json:"fleiss"`
	Undefined string    `json:"undefined,omitempty"`
}

// Category is one label against all others.
type Category struct {
	Label   string `json:"label"`
	Ratings int    `json:"ratings"`
	Kappa
}

// Group is the items of one group.
type Group struct {
	Name string `json:"name"`
	Size
	Kappa
	Annotators []Annotator `json:"annotators"`
}

// Annotator has the mean of an annotator's pairwise Fleiss' kappas.
type Annotator struct {
	Name     string `json:"name"`
	Ratings  int    `json:"ratings"`
	Partners int    `json:"partners"`
	Kappa    Number `json:"kappa"`
	Flagged  bool   `json:"flagged"`
}

// Pair is two annotators.
type Pair struct {
	Names  [2]string `json:"annotators"`
	Items  int       `json:"items"`
	Fleiss Number    `json:"fleiss"`
	Cohen  Number    `json:"cohen"`
}

// Disagreement is an item with more than one label.
type Disagreement struct {
	Item    string         `json:"item"`
	Text    string         `json:"text,omitempty"`
	Group   string         `json:"group,omitempty"`
	Entropy float64        `json:"entropy"`
	Votes   []ratings.Vote `json:"votes"`
}

// New measures a study.
func New(study *ratings.Study, opts Options) *Report {
	r := &Report{
		Schema: schema, Levels: map[string]*Level{}, GroupBy: study.GroupBy, Threshold: opts.Threshold,
		Read: study.Read, Warnings: study.Complaints(),
	}
	for _, layer := range study.Layers {
		r.Levels[layer.Name] = newLevel(layer, opts)
		r.order = append(r.order, r.Levels[layer.Name])
	}
	r.Level = r.order[0]
	return r
}

type coefficient struct {
	key, name string
	compute   func(*agreement.Table) (agreement.Estimate, error)
	result    **Estimate
}

func (l *Level) coefficients() []coefficient {
	return []coefficient{
		{"fleiss", "Fleiss' kappa", (*agreement.Table).Fleiss, &l.Fleiss},
		{"cohen", "Cohen's kappa", (*agreement.Table).Cohen, &l.Cohen},
		{"conger", "Conger's kappa", (*agreement.Table).Conger, &l.Conger},
		{"brennan_prediger", "Brennan-Prediger", (*agreement.Table).BrennanPrediger, &l.BrennanPrediger},
		{"krippendorff", "Krippendorff's alpha", (*agreement.Table).Krippendorff, &l.Krippendorff},
		{"ac1", "Gwet's AC1", (*agreement.Table).AC1, &l.AC1},
	}
}

func newLevel(layer *ratings.Layer, opts Options) *Level {
	t := layer.Table
	l := &Level{
		Name: layer.Name, Size: sizeOf(t), Undefined: map[string]string{}, Overlap: map[string]float64{},
		Categories: categories(t), Annotators: annotators(t, opts.Threshold), Disagreements: []Disagreement{}, layer: layer,
	}
	for _, c := range l.coefficients() {
		k := newKappa(c.compute(t))
		if *c.result = k.Fleiss; k.Fleiss == nil {
			l.Undefined[c.key] = k.Undefined
		}
	}
	for _, o := range layer.Overlap {
		l.Overlap[o.Key] = o.F1
	}
	if len(l.Annotators) <= mostPaired {
		l.Pairs = pairs(t)
	}
	for _, name := range slices.SortedFunc(maps.Keys(layer.Groups), ratings.CompareNames) {
		part := layer.Groups[name]
		l.Groups = append(l.Groups, Group{name, sizeOf(part), newKappa(part.Fleiss()), annotators(part, opts.Threshold)})
	}
	if !layer.Nameless {
		l.listDisputes(cmp.Or(layer.Disputes, layer), opts.Top)
	}
	return l
}

func sizeOf(t *agreement.Table) Size {
	size := t.Size()
	return Size{size.Items, size.Shared, size.Ratings}
}

func newKappa(e agreement.Estimate, err error) Kappa {
	if reason, ok := errors.AsType[agreement.Undefined](err); ok {
		return Kappa{Undefined: string(reason)}
	}
	out := &Estimate{
		Value: Number(e.Value), SE: Number(e.SE), Interval: [2]Number{Number(e.Low), Number(e.High)}, P: Number(e.P),
		Observed: Number(e.Observed), Chance: Number(e.Chance),
	}
	for _, scale := range agreement.Scales() {
		if reading, err := scale.Read(e); err == nil {
			bands := make([]Band, len(scale.Bands))
			for i, band := range scale.Bands {
				bands[i] = Band{band.Name, band.Low, reading.Cumulative[i]}
			}
			out.Scales = append(out.Scales, Reading{scale.Name, reading.Band, bands})
		}
	}
	return Kappa{Fleiss: out}
}

// categories lists the labels, most frequent first.
func categories(t *agreement.Table) []Category {
	all := []Category{}
	for label, n := range t.Labels() {
		all = append(all, Category{Label: label, Ratings: n, Kappa: Kappa{Undefined: "only the most frequent categories get a kappa"}})
	}
	slices.SortFunc(all, func(a, b Category) int { return cmp.Or(b.Ratings-a.Ratings, ratings.CompareNames(a.Label, b.Label)) })
	for i := range min(len(all), mostCategories) {
		all[i].Kappa = newKappa(t.FleissFor(all[i].Label))
	}
	return all
}

func annotators(t *agreement.Table, threshold float64) []Annotator {
	all := []Annotator{}
	for _, a := range t.Annotators() {
		all = append(all, Annotator{a.Name, a.Ratings, a.Partners, Number(a.Kappa), a.Kappa < threshold})
	}
	slices.SortFunc(all, func(a, b Annotator) int { return ratings.CompareNames(a.Name, b.Name) })
	return all
}

func pairs(t *agreement.Table) []Pair {
	all := []Pair{}
	for p := range t.Pairs() {
		names := [2]string{p.A, p.B}
		slices.SortFunc(names[:], ratings.CompareNames)
		all = append(all, Pair{names, p.Items, Number(p.Fleiss), Number(p.Cohen)})
	}
	slices.SortFunc(all, func(a, b Pair) int { return slices.CompareFunc(a.Names[:], b.Names[:], ratings.CompareNames) })
	return all
}

// listDisputes keeps the items whose votes have the greatest entropy.
func (l *Level) listDisputes(layer *ratings.Layer, top int) {
	disputed := slices.DeleteFunc(layer.Table.Vote(), func(d agreement.Decision) bool { return d.Entropy == 0 })
	rounded := func(d agreement.Decision) float64 { return math.Round(d.Entropy * 1e9) }
	slices.SortStableFunc(disputed, func(a, b agreement.Decision) int { return cmp.Compare(rounded(b), rounded(a)) })
	l.Disputed, disputed = len(disputed), disputed[:min(top, len(disputed))]
	keys := make([]string, len(disputed))
	for i, d := range disputed {
		keys[i] = d.Item
	}
	votes := layer.Votes(keys)
	for _, d := range disputed {
		item := layer.Items[d.Item]
		l.Disagreements = append(l.Disagreements, Disagreement{layer.Title(d.Item), item.Text, item.Group, d.Entropy, votes[d.Item]})
	}
}
