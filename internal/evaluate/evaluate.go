// Package evaluate scores a model, or a file of predictions, on sets of gold
// labels. It gives every figure that the labels allow with a bootstrap interval,
// compares two systems on the same texts, and lists the errors.
package evaluate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Options are the settings of an evaluation.
type Options struct {
	Resamples int     `json:"resamples"` // of the bootstrap; with none, figures have no intervals
	Seed      uint64  `json:"seed"`
	Without   Without `json:"without"` // as given to [LoadSets]
	Threads   int     `json:"-"`
}

// Report is the result of an evaluation. Its JSON form is version Schema.
type Report struct {
	Schema int `json:"schema"`
	Options
	Confidence float64  `json:"confidence"`
	Sets       []Result `json:"sets"`
	Means      []Result `json:"means"` // one for each kind of which there are several sets
	// Warnings say why a figure may mislead or is absent.
	Warnings []string `json:"warnings"`
}

// Result has the figures of one set, or their means over several.
type Result struct {
	Name      string            `json:"name"`
	Kind      string            `json:"kind"`
	System    string            `json:"system"`
	Against   string            `json:"against,omitempty"`
	Texts     int               `json:"texts"`
	TrainedOn int               `json:"trained_on"` // texts that the system was trained on
	Missing   int               `json:"missing"`    // texts that it has no prediction for
	Figures   map[string]Figure `json:"figures"`
	Confusion []Matrix          `json:"confusion,omitempty"`
	Errors    map[string]int    `json:"errors,omitempty"` // how many of each kind

	cases []errorCase
}

// Estimate is a value with its bootstrap interval.
type Estimate struct {
	Value    float64     `json:"value"`
	Interval *[2]float64 `json:"interval,omitempty"`
}

// Figure is one figure of a system and, where another has it too, their comparison.
type Figure struct {
	Estimate
	Against    *Estimate `json:"against,omitempty"`
	Difference *Estimate `json:"difference,omitempty"` // this system less the other
	BootstrapP *float64  `json:"bootstrap_p,omitempty"`
	WilcoxonP  *float64  `json:"wilcoxon_p,omitempty"` // over sets, so only for a mean
}

// Run scores systems[i] on sets[i] and, unless against is empty, compares it with against[i].
func Run(ctx context.Context, sets []Set, systems, against []System, opts Options) (*Report, error) {
	report := &Report{Schema: 1, Options: opts, Confidence: confidence, Means: []Result{}, Warnings: []string{}}
	ours, err := report.runAll(ctx, sets, systems)
	if err != nil {
		return nil, err
	}
	theirs, err := report.runAll(ctx, sets, against)
	if err != nil {
		return nil, err
	}
	where := func(trials []*trial, keep func(*Set) bool) []*trial {
		return slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return !keep(t.set) })
	}
	for _, t := range ours {
		result := summarise([]*trial{t}, where(theirs, func(s *Set) bool { return s == t.set }), opts)
		result.Name, result.Confusion = t.set.name, t.total.matrices()
		result.cases, result.Errors = t.errorCases()
		report.Sets = append(report.Sets, result)
	}
	for _, kind := range []string{kindSpans, kindSentences, kindDiscourse} {
		ofKind := func(s *Set) bool { return s.kind == kind }
		if trials := where(ours, ofKind); len(trials) > 1 {
			result := summarise(trials, where(theirs, ofKind), opts)
			result.Name = fmt.Sprintf("Mean of %d sets with %s", len(trials), kindNames[kind])
			report.Means = append(report.Means, result)
		}
	}
	return report, ctx.Err()
}

var kindNames = map[string]string{kindSpans: "spans", kindSentences: "sentence roles", kindDiscourse: "sentence purposes"}

func (r *Report) runAll(ctx context.Context, sets []Set, systems []System) ([]*trial, error) {
	trials := make([]*trial, len(systems))
	for i, system := range systems {
		t, err := runTrial(ctx, &sets[i], system, r.Threads)
		if err != nil {
			return nil, err
		}
		if err := t.check(r.warn); err != nil {
			return nil, err
		}
		if file, ok := system.(*fileSystem); ok && slices.Index(systems, system) == i {
			r.warn(file.unmatched(Texts(sets)))
		}
		trials[i] = t
	}
	return trials, nil
}

func (r *Report) warn(message string) {
	if message != "" && !slices.Contains(r.Warnings, message) {
		r.Warnings = append(r.Warnings, message)
	}
}

// ids returns the ids of the texts whose answer passes a test.
func (t *trial) ids(test func(answer) bool) []string {
	var ids []string
	for i, a := range t.answers {
		if test(a) {
			ids = append(ids, t.set.docs[i].ID)
		}
	}
	return ids
}

func (a answer) missing() bool { return a.whole == nil }
func (a answer) seen() bool    { return a.trainedOn }

// check warns of what may mislead, and fails if there is nothing to score.
func (t *trial) check(warn func(string)) error {
	set, system, n := t.set.name, t.system.name(), len(t.set.docs)
	missing := t.ids(answer.missing)
	if len(missing) == n {
		return fmt.Errorf("%s: no prediction has exactly the text of any abstract in %s; predict on the texts that --write-texts gives", system, set)
	}
	if !slices.ContainsFunc(t.total.figures(), func(f figure) bool { return !math.IsNaN(f.value) }) {
		return fmt.Errorf("%s: nothing to score, because %s does not predict what this set labels (%s)", set, system, kindNames[t.set.kind])
	}
	if seen := t.ids(answer.seen); len(seen) > 0 {
		warn(fmt.Sprintf("%s: %s was trained on %d of its %d texts (%s), so these figures flatter it", set, system, len(seen), n, examples(seen)))
	}
	if len(missing) > 0 {
		warn(fmt.Sprintf("%s: %s has no prediction for %d of its %d texts (%s); they count as finding nothing, and not at all in false findings",
			set, system, len(missing), n, examples(missing)))
	}
	if _, isFile := t.system.(*fileSystem); isFile && t.set.kind == kindSpans {
		absent := "the paper protocol for components (needs a model's word pieces)"
		if !t.does.goldLinks {
			absent += "; gold-span relations (need predictions on the gold spans)"
		}
		if t.total.openings.whole == 0 {
			absent += "; openings (need main claims for the texts that --write-texts gives)"
		}
		warn(system + ": not scored: " + absent)
	}
	return nil
}

// examples quotes the first few ids.
func examples(ids []string) string {
	var quoted []string
	for _, id := range ids[:min(len(ids), 3)] {
		quoted = append(quoted, strconv.Quote(id))
	}
	if len(ids) > len(quoted) {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}

// summarise gives the mean figures of ours, compared with theirs on the same sets if there are any.
func summarise(ours, theirs []*trial, opts Options) Result {
	result := Result{Kind: ours[0].set.kind, System: systemNames(ours), Against: systemNames(theirs), Figures: map[string]Figure{}}
	for _, t := range ours {
		result.Texts += len(t.set.docs)
		result.TrainedOn += len(t.ids(answer.seen))
		result.Missing += len(t.ids(answer.missing))
	}
	a := measure(ours, opts)
	var b measurement
	if len(theirs) > 0 {
		b = measure(theirs, opts)
	}
	for f, named := range catalogue {
		if math.IsNaN(a.mean[f]) {
			continue
		}
		figure := Figure{Estimate: estimate(a.mean[f], a.samples[f])}
		if len(theirs) > 0 && !math.IsNaN(b.mean[f]) {
			differences := subtract(a.samples[f], b.samples[f])
			figure.Against = new(estimate(b.mean[f], b.samples[f]))
			figure.Difference = new(estimate(a.mean[f]-b.mean[f], differences))
			figure.BootstrapP = bootstrapP(differences)
			if len(ours) > 1 {
				figure.WilcoxonP = new(wilcoxon(subtract(a.bySet[f], b.bySet[f])))
			}
		}
		result.Figures[named.key] = figure
	}
	return result
}

// measurement has, for each figure, its mean over some sets, its value on each, and its resampled means.
type measurement struct {
	mean           []float64
	bySet, samples [][]float64
}

func measure(trials []*trial, opts Options) measurement {
	m := measurement{bySet: make([][]float64, len(catalogue)), samples: bootstrap(trials, opts)}
	totals := make([]tally, len(trials))
	for i, t := range trials {
		totals[i] = t.total
		for f, figure := range t.total.figures() {
			m.bySet[f] = append(m.bySet[f], figure.value)
		}
	}
	m.mean = meanValues(totals)
	return m
}

func subtract(a, b []float64) []float64 {
	d := make([]float64, len(a))
	for i := range d {
		d[i] = a[i] - b[i]
	}
	return d
}

func systemNames(trials []*trial) string {
	var names []string
	for _, t := range trials {
		if name := t.system.name(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
