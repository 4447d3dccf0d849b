// Package train fits a model to labelled corpora, as a recipe says.
//
// A run's result depends on the recipe, the data and the kind of processor. It
// does not depend on the number of threads, or on being killed and resumed.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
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
	Terminal        bool // Log is one
}

// trailEvery is the number of steps between updates of the weight averages.
const trailEvery = 8

type run struct {
	Options
	recipe   *Recipe
	log      logger
	sets     []dataset
	corpora  [][]item
	config   model.Config
	network  *network
	progress progress

	epochSteps int
	saved      time.Time
}

// Run trains a model, and leaves the epoch that scores best on the development
// data in the output folder. If ctx ends first, it saves a checkpoint and
// returns the context's error; the same call then resumes.
func Run(ctx context.Context, recipe Recipe, o Options) error {
	r := &run{Options: o, recipe: &recipe, log: logger{o.Log, o.Terminal}}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	for p := &r.progress; p.Epochs < recipe.Epochs; {
		if recipe.Patience > 0 && p.Epochs-p.BestEpoch >= recipe.Patience {
			r.log.printf("stopping early: the last %d epochs brought no gain", recipe.Patience)
			break
		}
		if err := r.epoch(ctx); err != nil {
			if ctx.Err() == nil {
				return err
			}
			if err := r.checkpoint(); err != nil {
				return err
			}
			r.log.printf("saved a checkpoint at step %d: run the same command to resume", r.network.optimiser.Steps)
			return ctx.Err()
		}
	}
	r.log.printf("%s has the model of epoch %d, with a development score of %.2f", o.Output, r.progress.BestEpoch, r.progress.BestScore)
	return os.Remove(filepath.Join(o.Output, checkpointFile))
}

func (r *run) prepare(ctx context.Context) (err error) {
	if r.sets, err = loadData(r.recipe, r.Root, r.log); err != nil {
		return err
	}
	start, err := readStart(ctx, r.recipe, r.Options)
	if err != nil {
		return err
	}
	if r.config = newConfig(start.Config, r.recipe, r.sets, r.log); len(r.config.Heads) == 0 {
		return errors.New("the data has only negative examples: add a corpus with components or sentence roles")
	}
	builder, err := r.config.Builder()
	if err == nil {
		r.network, err = newNetwork(r.config, start.Weights, r.recipe, r.Threads)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(r.recipe.Model, r.recipe.Encoder), err)
	}
	for i := range r.sets {
		r.corpora = append(r.corpora, r.sets[i].items(builder))
	}
	if r.epochSteps = (len(epochItems(r.corpora, 0, 0)) + r.recipe.Batch - 1) / r.recipe.Batch; r.epochSteps == 0 {
		return errors.New("the training texts are all empty")
	}
	if r.progress, err = newProgress(r.recipe, r.sets); err != nil {
		return err
	}
	if !r.Restart {
		if r.progress, err = resume(r.Output, r.network, r.progress); err != nil {
			return err
		}
	}
	if p := r.progress; p.Epochs < 0 || p.Steps < p.Epochs*r.epochSteps || p.Steps > (p.Epochs+1)*r.epochSteps {
		return fmt.Errorf("%s: the checkpoint's step %d is not in its epoch; start again with --restart", r.Output, p.Steps)
	}
	if r.progress.Steps > 0 {
		r.log.printf("resuming at step %d of %d", r.progress.Steps, r.recipe.Epochs*r.epochSteps)
	}
	if err := os.MkdirAll(r.Output, 0o777); err != nil {
		return err
	}
	return r.checkpoint() // marks the folder as this run's, and shows early that it can be written
}

func (r *run) checkpoint() error {
	r.saved = time.Now()
	return saveCheckpoint(r.Output, r.network, r.progress)
}

// epoch runs what is left of the current epoch, and keeps its model if it is the best.
func (r *run) epoch(ctx context.Context) error {
	p := &r.progress
	rate, err := r.steps(ctx)
	if err != nil {
		return err
	}
	stored := &model.Stored{Config: r.config, Weights: r.network.weights(r.config.Precision)}
	stored.Config.Heads = slices.Clone(r.config.Heads)
	report, err := develop(ctx, stored, r.sets, r.Threads)
	if err != nil {
		return err
	}
	best := ""
	if p.BestEpoch == 0 || report.score() > p.BestScore {
		if err := stored.Write(r.Output); err != nil {
			return err
		}
		p.BestEpoch, p.BestScore, best = p.Epochs+1, report.score(), " (best so far)"
	}
	p.Epochs++
	r.log.printf("epoch %d/%d: loss %.3f, %.0f pieces/s, development score %.2f%s",
		p.Epochs, r.recipe.Epochs, p.EpochLoss/float64(r.epochSteps), rate, report.score(), best)
	for i, line := range report.lines {
		r.log.printf("  %s: %s", cmp.Or(r.sets[i].Dev, r.sets[i].Train+" (held out)"), line)
	}
	p.EpochLoss = 0
	return r.checkpoint()
}

// steps trains to the end of the epoch, and returns the pieces encoded in a second.
func (r *run) steps(ctx context.Context) (rate float64, err error) {
	p, n, total := &r.progress, r.network, r.recipe.Epochs*r.epochSteps
	items := epochItems(r.corpora, r.recipe.Seed, p.Epochs)
	began, shown, first, pieces := time.Now(), time.Now(), n.optimiser.Steps, 0
	for i := first - p.Epochs*r.epochSteps; i < r.epochSteps; i++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		batch := items[i*r.recipe.Batch : min((i+1)*r.recipe.Batch, len(items))]
		loss, count, err := n.step(batch, nn.Schedule(n.optimiser.Steps, total, r.recipe.Warmup))
		if err != nil {
			return 0, err
		}
		step := n.optimiser.Steps
		if step%trailEvery == 0 || i == r.epochSteps-1 {
			// Early on the window is shorter, so that the untrained weights fade quickly.
			n.trail(float32(min(1, trailEvery/min(r.recipe.Average*float64(r.epochSteps), float64(step)/4))))
		}
		p.EpochLoss, pieces = p.EpochLoss+loss, pieces+count
		rate = float64(pieces) / time.Since(began).Seconds()
		if time.Since(shown) >= r.log.statusInterval() {
			shown = time.Now()
			left := time.Since(began) / time.Duration(step-first) * time.Duration(total-step)
			r.log.status("step %d/%d, loss %.3f, %.0f pieces/s, %s left", step, total, p.EpochLoss/float64(i+1), rate, left.Round(time.Second))
		}
		if time.Since(r.saved) >= r.CheckpointEvery {
			if err := r.checkpoint(); err != nil {
				return 0, err
			}
		}
	}
	return rate, nil
}
