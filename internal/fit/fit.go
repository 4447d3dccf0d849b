// Package fit is what the training of any network shares: recipe files, corpora
// without leaks, the loop over epochs, and checkpoints.
//
// A run's result depends on the recipe, the data and the kind of processor. It
// does not depend on the number of threads, or on being killed and resumed.
package fit

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/weights"
)

// Options are the circumstances of a run, none of which change its result.
type Options struct {
	Output  string           // the folder for the model and the checkpoint
	Root    string           // what relative paths in the recipe start from
	Bundled map[string]fs.FS // the models that a recipe can name
	Restart bool             // ignore and replace what Output holds
	Threads int

	CheckpointEvery time.Duration
	Log             io.Writer
}

// Path returns where a path in the recipe leads.
func (o Options) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(o.Root, filepath.FromSlash(path))
}

// Folder is [Options.Path] if that is a folder. Any other name, such as a hub's, stays as it is.
func (o Options) Folder(name string) string {
	if info, err := os.Stat(o.Path(name)); err == nil && info.IsDir() {
		return o.Path(name)
	}
	return name
}

// Model returns the folder of a model that the recipe names.
func (o Options) Model(name string) fs.FS {
	if bundled := o.Bundled[name]; bundled != nil {
		return bundled
	}
	return os.DirFS(o.Folder(name))
}

// Learner is a network in training. Its random draws follow from its seed and position.
type Learner interface {
	// Step makes one update, and returns its loss and how much it read, in [Plan.Unit].
	Step(at Position) (loss float64, read int)
	// Develop scores the network, as it would be stored, on the development data.
	Develop(ctx context.Context) (Report, error)
	// State returns the tensors that change in training, sharing their memory.
	// The optimiser's slots may be left out.
	State() weights.Set
}

// Position is where in a run a step is. All counts start at zero.
type Position struct {
	Epoch, InEpoch int
	Step, Steps    int // in the whole run
	Halvings       int // of the learning rate, as [Plan.Anneal] asks
}

// Report is a network's result on the development data.
type Report struct {
	Score float64  // chooses the epoch: higher is better
	Lines []string // the figures on each corpus
	Write func(dir string) error
}

// Plan is the shape of a run.
type Plan struct {
	Recipe string // as TOML
	// Normalise returns a recipe with every default filled in, so that a setting
	// which a later version adds does not keep a run from resuming.
	Normalise func(recipe []byte) (string, error)
	Corpora   []Corpus
	Optimiser *nn.Optimiser

	Unit string // what a step counts for the log, such as "pieces"

	Epochs, EpochSteps int
	Patience           int  // epochs with no gain that end the run, or zero
	Anneal             int  // epochs with no gain that halve the rate, or zero
	KeepLast           bool // keep the last epoch, whatever its score
}

type run struct {
	Options
	Plan
	learner  Learner
	progress state
	saved    time.Time
}

// Run trains a learner, and leaves the epoch that scores best on the development
// data in the output folder. If ctx ends first, it saves a checkpoint and
// returns the context's error; the same call then resumes.
func Run(ctx context.Context, learner Learner, plan Plan, o Options) error {
	r := &run{Options: o, Plan: plan, learner: learner}
	if err := r.begin(); err != nil {
		return err
	}
	for p := &r.progress; p.Epochs < r.Epochs; {
		if r.Patience > 0 && p.Epochs-p.BestEpoch >= r.Patience {
			r.Printf("stopping early: the last %d epochs brought no gain", r.Patience)
			break
		}
		if err := r.epoch(ctx); err != nil {
			if ctx.Err() == nil {
				return err
			}
			if err := r.checkpoint(); err != nil {
				return err
			}
			r.Printf("saved a checkpoint at step %d: run the same command to resume", r.Optimiser.Steps)
			return ctx.Err()
		}
	}
	r.Printf("%s has the model of epoch %d, with a development score of %.2f", o.Output, r.progress.BestEpoch, r.progress.BestScore)
	return os.Remove(filepath.Join(o.Output, checkpointFile))
}

func (r *run) begin() error {
	if r.EpochSteps == 0 {
		return fmt.Errorf("%s: the training texts hold nothing to learn from", r.Corpora[0].Paths.Train)
	}
	r.progress = state{Format: checkpointFormat, Recipe: r.Recipe, Data: Digest(r.Corpora)}
	if !r.Restart {
		if err := r.resume(); err != nil {
			return err
		}
	}
	if p := r.progress; p.Epochs < 0 || p.Steps < p.Epochs*r.EpochSteps || p.Steps > (p.Epochs+1)*r.EpochSteps {
		return fmt.Errorf("%s: the checkpoint's step %d is not in its epoch; start again with --restart", r.Output, p.Steps)
	}
	if r.progress.Steps > 0 {
		r.Printf("resuming at step %d of %d", r.progress.Steps, r.Epochs*r.EpochSteps)
	}
	if err := os.MkdirAll(r.Output, 0o777); err != nil {
		return err
	}
	return r.checkpoint() // marks the folder as this run's, and shows early that it can be written
}

// epoch runs what is left of the current epoch, and keeps its model if it is the best.
func (r *run) epoch(ctx context.Context) error {
	p := &r.progress
	rate, err := r.steps(ctx)
	if err != nil {
		return err
	}
	report, err := r.learner.Develop(ctx)
	if err != nil {
		return err
	}
	best := ""
	if p.BestEpoch == 0 || report.Score > p.BestScore {
		best = " (best so far)"
	}
	if best != "" || r.KeepLast {
		if err := report.Write(r.Output); err != nil {
			return err
		}
		p.BestEpoch, p.BestScore = p.Epochs+1, report.Score
	}
	p.Epochs++
	if stale := p.Epochs - p.BestEpoch; r.Anneal > 0 && stale > 0 && stale%r.Anneal == 0 {
		p.Halvings++
	}
	r.Printf("epoch %d/%d: loss %.3f, %.0f %s/s, development score %.2f%s",
		p.Epochs, r.Epochs, p.EpochLoss/float64(r.EpochSteps), rate, r.Unit, report.Score, best)
	for i, line := range report.Lines {
		r.Printf("  %s: %s", r.Corpora[i].devName(), line)
	}
	p.EpochLoss = 0
	return r.checkpoint()
}

// steps trains to the end of the epoch, and returns how much was read in a second.
func (r *run) steps(ctx context.Context) (rate float64, err error) {
	p, total := &r.progress, r.Epochs*r.EpochSteps
	status, first, pieces := r.Status(), r.Optimiser.Steps, 0
	for i := first - p.Epochs*r.EpochSteps; i < r.EpochSteps; i++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		loss, count := r.learner.Step(Position{p.Epochs, i, r.Optimiser.Steps, total, p.Halvings})
		step := r.Optimiser.Steps
		if sum := loss + r.Optimiser.Norm; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return 0, fmt.Errorf("training diverged at step %d: lower the rates in the recipe", step)
		}
		p.EpochLoss, pieces = p.EpochLoss+loss, pieces+count
		rate = float64(pieces) / time.Since(status.began).Seconds()
		status.Show(step-first, total-step, "step %d/%d, loss %.3f, %.0f %s/s", step, total, p.EpochLoss/float64(i+1), rate, r.Unit)
		if time.Since(r.saved) >= r.CheckpointEvery {
			if err := r.checkpoint(); err != nil {
				return 0, err
			}
		}
	}
	return rate, nil
}
