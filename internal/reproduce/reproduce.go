// Package reproduce rebuilds the tables of the two papers: it trains each row's
// system on each split, scores it, and sets the figures beside the published ones.
//
// A run's folder is named by a hash of its recipe and of every file that it
// reads. So finished work is found again, tables share it, and none goes stale.
package reproduce

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/argmine/argmine/internal/baseline"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/hub"
)

// Options say what to reproduce, and how it may differ from the paper.
type Options struct {
	fit.Options // Output is the folder of all runs
	Corpus      string
	Only        []string // rows; all, if there are none
	Encoder     string   // in place of every row's own
	Inputs      map[string]string
	Set         map[string]any // for every row that has such a setting
	Folds       int
	DryRun      bool
}

type session struct {
	Options
	table   *table
	shelf   baseline.Shelf
	digests map[string]string // by path
	used    map[string]bool   // of Set
}

// Run reproduces a table. A row that fails does not stop the others: the report says why it did.
func Run(ctx context.Context, name string, o Options) (*Report, error) {
	i := slices.IndexFunc(tables, func(t table) bool { return t.name == name })
	if i < 0 {
		return nil, usagef("there is no table %q: use one of %s", name, strings.Join(Tables(), ", "))
	}
	s := &session{
		Options: o, table: &tables[i], digests: map[string]string{}, used: map[string]bool{},
		shelf: baseline.Shelf{Dir: filepath.Join(o.Output, "frozen-inputs"), Fetch: hub.Encoder},
	}
	plans, err := s.plan()
	if err != nil {
		return nil, err
	}
	if err := s.sayCost(plans); err != nil {
		return nil, err
	}
	report := &Report{Schema: 1, Table: name, Title: s.table.title, table: s.table}
	for _, p := range plans {
		var err error
		if p.reason == "" && !o.DryRun {
			if err = s.finish(ctx, p.jobs); ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		result := s.result(p, err)
		if report.Rows = append(report.Rows, result); err != nil {
			s.Printf("%s failed: %v", p.id, err)
		}
	}
	return report, nil
}

// plan is a row and the work that it takes.
type plan struct {
	*row
	jobs    []*job
	reason  string // why it cannot be run
	changed settings
	seconds float64 // that are left, roughly
}

func (s *session) plan() (plans []*plan, err error) {
	var ids, inputs []string
	for _, r := range s.table.rows {
		ids, inputs = append(ids, r.id), slices.Concat(inputs, r.vectors, r.features)
	}
	for _, id := range s.Only {
		if !slices.Contains(ids, id) {
			return nil, usagef("%s has no row %q: use one of %s", s.table.name, id, strings.Join(ids, ", "))
		}
	}
	for name := range s.Inputs {
		if !slices.Contains(inputs, name) {
			return nil, usagef("no row of %s has the input %q; it has %q", s.table.name, name, slices.Compact(slices.Sorted(slices.Values(inputs))))
		}
	}
	for i, r := range s.table.rows {
		if len(s.Only) == 0 || slices.Contains(s.Only, r.id) {
			p, err := s.planRow(&s.table.rows[i])
			if err != nil {
				return nil, err
			}
			plans = append(plans, p)
		}
	}
	runnable := slices.ContainsFunc(plans, func(p *plan) bool { return p.reason == "" })
	for _, name := range slices.Sorted(maps.Keys(s.Set)) {
		if !s.used[name] && runnable {
			return nil, usagef("--set %s: none of the rows that can run has this setting", name)
		}
	}
	return plans, nil
}

func (s *session) planRow(r *row) (*plan, error) {
	p := &plan{row: r, reason: r.absent, changed: settings{}}
	var missing []string
	for _, name := range slices.Concat(r.vectors, r.features) {
		if s.Inputs[name] == "" {
			missing = append(missing, "--input "+name+"=PATH")
		}
	}
	if missing != nil {
		p.reason = "it needs " + strings.Join(missing, " and ")
	}
	if p.reason != "" {
		return p, nil
	}
	splits := s.table.splits(r)
	if len(splits) == Folds {
		splits = splits[:s.Folds]
	}
	for _, split := range splits {
		j, err := s.newJob(r, s.table.corpus, split, p.changed)
		// Only argmine's own row needs a second corpus, and the others can do without it.
		if missing, ok := errors.AsType[noCorpus](err); ok && missing.name != s.table.corpus {
			p.jobs, p.reason = nil, err.Error()
			return p, nil
		}
		if err != nil {
			return nil, err
		}
		p.jobs = append(p.jobs, j)
	}
	return p, nil
}

// finish does whatever is left of some jobs.
func (s *session) finish(ctx context.Context, jobs []*job) error {
	for _, j := range jobs {
		if j.scored() {
			continue
		}
		if j.needs != nil && !j.trained() {
			if err := s.locked(ctx, j.needs, s.train); err != nil {
				return fmt.Errorf("%s: %w", j.needs.name, err)
			}
		}
		for _, work := range []func(context.Context, *job) error{s.train, s.score} {
			if err := s.locked(ctx, j, work); err != nil {
				return err
			}
		}
	}
	return nil
}

// locked waits for any other process that is at work on the same job.
func (s *session) locked(ctx context.Context, j *job, work func(context.Context, *job) error) error {
	if err := os.MkdirAll(j.dir, 0o777); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(j.dir, "lock"))
	defer lock.Close()
	free, err := lock.TryLock()
	if err == nil && !free {
		s.Printf("%s: waiting for another process that is running it", j.name)
		_, err = lock.TryLockContext(ctx, lockPause)
	}
	if err != nil {
		return err
	}
	return work(ctx, j)
}
