package baseline

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/score"
	"github.com/argmine/argmine/internal/weights"
)

// learner is a system in training, and a [fit.Learner].
type learner struct {
	recipe  *Recipe
	options fit.Options
	shelf   *Shelf
	config  config
	inputs  []reader

	model     *Model
	params    []*nn.Param
	optimiser nn.Optimiser
	tape      nn.Tape

	examples []example
	dev      [][]*text // of each corpus
	epoch    int       // the last that a step was made in
	order    []int     // of the examples in that epoch
}

// inverseDecay is how fast the rate of the "inverse" schedule falls with each epoch.
const inverseDecay = 0.001

func (l *learner) rateFactor(at fit.Position) float64 {
	factor := math.Ldexp(1, -at.Halvings)
	switch l.recipe.Schedule {
	case "linear":
		return factor * nn.Schedule(at.Step, at.Steps, min(float64(l.recipe.WarmupSteps)/float64(at.Steps), 1))
	case "inverse":
		factor /= 1 + inverseDecay*float64(at.Epoch)
	}
	return factor * min(1, float64(at.Step+1)/float64(max(l.recipe.WarmupSteps, 1)))
}

func (l *learner) Step(at fit.Position) (loss float64, words int) {
	r := l.recipe
	if l.order == nil || at.Epoch != l.epoch {
		l.epoch, l.order = at.Epoch, rand.New(rand.NewPCG(r.Seed, 1<<40+uint64(at.Epoch))).Perm(len(l.examples))
	}
	var batch []example
	for _, i := range l.order[at.InEpoch*r.Batch : min((at.InEpoch+1)*r.Batch, len(l.order))] {
		batch, words = append(batch, l.examples[i]), words+l.examples[i].size
	}
	rng := rand.New(rand.NewPCG(r.Seed, uint64(1+at.Step)))
	for group := range slices.Chunk(batch, cmp.Or(l.model.group, len(batch))) {
		l.tape.Train(rng.Uint64())
		loss += l.model.network.loss(&l.tape, group, float32(len(group))/float32(len(batch)), rng)
		l.tape.Backward()
	}
	l.optimiser.Step(l.rateFactor(at), l.tape.Threads)
	return loss, words
}

func (l *learner) State() weights.Set {
	set := weights.Set{}
	for _, p := range l.params {
		set.Put(p.Name, p.Rows, p.Cols, p.Data)
	}
	return set
}

func (l *learner) Develop(ctx context.Context) (report fit.Report, err error) {
	set := l.State()
	if l.config.Precision == model.Int8 {
		set = set.Quantized()
	}
	m, err := load(&l.config, set, l.inputs)
	if err != nil {
		return report, err
	}
	for _, texts := range l.dev {
		figure, line := m.developF1(ctx, texts, l.options.Threads)
		if l.recipe.Keep == "loss" {
			loss := m.developLoss(ctx, texts, l.options.Threads)
			figure, line = 100*math.Exp(-loss), fmt.Sprintf("%s, loss %.3f", line, loss)
		}
		report.Score, report.Lines = report.Score+figure/float64(len(l.dev)), append(report.Lines, line)
	}
	c := l.config
	c.Score = report.Score
	report.Write = func(dir string) error { return l.write(dir, c, set) }
	return report, ctx.Err()
}

// developF1 returns the figure that the system's paper reports, and a line for the log.
func (m *Model) developF1(ctx context.Context, texts []*text, threads int) (figure float64, line string) {
	gold, pred, tags := make([]argument.Document, len(texts)), make([]argument.Document, len(texts)), make([]score.ComponentCounts, len(texts))
	parallel.For(threads, len(texts), func(i int) {
		if x := texts[i]; ctx.Err() == nil {
			a := m.answer(x)
			if gold[i], pred[i] = *x.doc, m.record(x, a); m.task == tagging {
				tags[i] = score.CountTags(&gold[i], &pred[i], wordLabels(x, a.tags), nil)
			}
		}
	})
	switch m.task {
	case tagging:
		for i := range tags[1:] {
			tags[0].Add(&tags[1+i])
		}
		s := tags[0].Scores()
		return s.TokenMacro, fmt.Sprintf("token macro F1 %.1f, span F1 %.1f", s.TokenMacro, s.SpanF1)
	case linking:
		macro := score.Relations(gold, pred).Macro
		return macro, fmt.Sprintf("gold-span relation F1 %.1f", macro)
	}
	s := score.Roles(gold, pred)
	return (s.Claim.F1 + s.Evidence.F1) / 2, fmt.Sprintf("claim F1 %.1f, evidence F1 %.1f", s.Claim.F1, s.Evidence.F1)
}

// developLoss returns the mean loss of an example.
func (m *Model) developLoss(ctx context.Context, texts []*text, threads int) (mean float64) {
	var examples []example
	for _, x := range texts {
		examples = append(examples, m.network.examples(x)...)
	}
	groups := slices.Collect(slices.Chunk(examples, cmp.Or(m.group, inferenceGroup)))
	losses := make([]float64, len(groups))
	parallel.For(threads, len(groups), func(i int) {
		t := tapes.Get().(*nn.Tape)
		defer tapes.Put(t)
		if t.Reset(); ctx.Err() == nil {
			losses[i] = m.network.loss(t, groups[i], float32(len(groups[i]))/float32(len(examples)), rand.New(rand.NewPCG(0, uint64(i))))
		}
	})
	for _, loss := range losses {
		mean += loss
	}
	return mean
}
