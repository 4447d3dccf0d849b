// Package train fits argmine's own model to labelled corpora, as a recipe says.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/weights"
)

// trailEvery is the number of steps between updates of the weight averages.
const trailEvery = 8

// learner is a [fit.Learner].
type learner struct {
	*network
	config     model.Config
	corpora    []fit.Corpus
	items      [][]item // of each corpus
	epochSteps int

	epoch int    // the last that a step was made in
	order []item // of that epoch
}

// Run trains a model, as [fit.Run] describes.
func Run(ctx context.Context, r Recipe, o fit.Options) error {
	corpora, err := fit.Load(r.paths(), r.Exclude, r.Seed, o)
	if err != nil {
		return err
	}
	start, err := readStart(ctx, &r, o)
	if err != nil {
		return err
	}
	l := &learner{corpora: corpora, config: newConfig(start.Config, &r, corpora, o)}
	if len(l.config.Heads) == 0 {
		return errors.New("the data has only negative examples: add a corpus with components or sentence roles")
	}
	builder, err := l.config.Builder()
	if err == nil {
		l.network, err = newNetwork(l.config, start.Weights, &r, o.Threads)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(r.Model, r.Encoder), err)
	}
	for i, c := range corpora {
		l.items = append(l.items, itemsOf(c.Train, &r.Data[i], builder))
	}
	l.order = epochItems(l.items, r.Seed, 0)
	l.epochSteps = (len(l.order) + r.Batch - 1) / r.Batch
	text, err := r.text()
	if err != nil {
		return err
	}
	return fit.Run(ctx, l, fit.Plan{
		Recipe: text, Normalise: normalise, Corpora: corpora, Optimiser: &l.optimiser, Unit: "pieces",
		Epochs: r.Epochs, EpochSteps: l.epochSteps, Patience: r.Patience,
	}, o)
}

func (l *learner) Step(at fit.Position) (loss float64, pieces int) {
	r := l.recipe
	if at.Epoch != l.epoch {
		l.epoch, l.order = at.Epoch, epochItems(l.items, r.Seed, at.Epoch)
	}
	batch := l.order[at.InEpoch*r.Batch : min((at.InEpoch+1)*r.Batch, len(l.order))]
	loss, pieces = l.step(batch, nn.Schedule(at.Step, at.Steps, r.Warmup))
	if done := at.Step + 1; done%trailEvery == 0 || at.InEpoch == l.epochSteps-1 {
		// Early on the window is shorter, so that the untrained weights fade quickly.
		l.trail(float32(min(1, trailEvery/min(r.Average*float64(l.epochSteps), float64(done)/4))))
	}
	return loss, pieces
}

func (l *learner) Develop(ctx context.Context) (fit.Report, error) {
	stored := &model.Stored{Config: l.config, Weights: l.weights(l.config.Precision)}
	stored.Config.Heads = slices.Clone(l.config.Heads)
	r, err := develop(ctx, stored, l.corpora, l.tape.Threads)
	if err != nil {
		return fit.Report{}, err
	}
	return fit.Report{Score: r.score(), Lines: r.lines, Write: stored.Write}, nil
}

func (l *learner) State() weights.Set {
	set := weights.Set{}
	for i, average := range l.averages {
		s := l.optimiser.Slots[i]
		set.Put("average."+s.Name, s.Rows, s.Cols, average)
	}
	return set
}
