package baseline

import (
	"fmt"
	"math/rand/v2"

	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/score"
)

// The fixed sizes of the residual network.
const (
	pooledWords    = 10 // averaged into one step of the LSTM
	distanceBits   = 5  // each way
	residualWidth  = 20
	bottleneck     = 5
	relationWeight = 10 // beside 1 for the type of each end
)

// The residual network also names a link that runs the other way.
const (
	inverseSupport = score.Unmatched + iota
	inverseAttack
	relationClasses
)

// dense is a pre-activation layer (He et al., 2016): batch norm, dropout, ReLU, then a linear map.
type dense struct {
	norm   *nn.BatchNorm
	linear *nn.Linear
}

// perceptron is dense layers, one after another.
type perceptron []dense

func newPerceptron(b nn.Builder, widths ...int) (p perceptron) {
	for i, out := range widths[1:] {
		b := b.In(fmt.Sprint(i))
		p = append(p, dense{b.In("norm").BatchNorm(widths[i]), b.In("linear").Linear(widths[i], out)})
	}
	return p
}

func (p perceptron) apply(t *nn.Tape, x *nn.Tensor, dropout float32) *nn.Tensor {
	for _, layer := range p {
		x = layer.linear.Apply(t, t.ReLU(t.Dropout(layer.norm.Apply(t, x), dropout)))
	}
	return x
}

// residual encodes each component once, from static vectors, and classifies
// every pair from the two codes and their distance.
type residual struct {
	width   int
	dropout float32

	embedder            perceptron // a residual block over each word
	reduce              *nn.Linear
	reducedNorm         *nn.BatchNorm
	forwards, backwards *nn.RNN

	pairNorm, finalNorm      *nn.BatchNorm
	merge                    *nn.Linear
	block                    perceptron
	relation, source, target *nn.Linear
}

func newResidual(p parts) network {
	in, size := p.inputWidth, p.Hidden
	half := (size + 1) / 2
	pair := 4*half + 2*distanceBits
	return &residual{
		width: in, dropout: p.Dropout,
		embedder:    newPerceptron(p.In("embedder"), in, size, size, size, in),
		reduce:      p.In("reduce").Linear(in, size),
		reducedNorm: p.In("reduced_norm").BatchNorm(size),
		forwards:    p.In("forwards").RNN(nn.LSTM, size, half, false),
		backwards:   p.In("backwards").RNN(nn.LSTM, size, half, false),
		pairNorm:    p.In("pair_norm").BatchNorm(pair),
		merge:       p.In("merge").Linear(pair, residualWidth),
		block:       newPerceptron(p.In("block"), residualWidth, bottleneck, residualWidth),
		finalNorm:   p.In("final_norm").BatchNorm(residualWidth),
		relation:    p.In("relation").Linear(residualWidth, relationClasses),
		source:      p.In("source").Linear(residualWidth, len(score.RoleLabels)),
		target:      p.In("target").Linear(residualWidth, len(score.RoleLabels)),
	}
}

// codes returns a row for each component: the last state of each direction.
func (r *residual) codes(t *nn.Tape, units []*unit) *nn.Tensor {
	x, lengths := stack(t, units, r.width)
	x = t.ReLU(r.reduce.Apply(t, t.Add(x, r.embedder.apply(t, x, r.dropout))))
	var windows []nn.Range
	var reversed, last []int
	steps := make([]int, len(units))
	for i, from := range starts(lengths) {
		for at := 0; at < lengths[i]; at += pooledWords {
			windows = append(windows, nn.Range{From: from + at, To: from + min(at+pooledWords, lengths[i])})
			steps[i]++
		}
		for step := range steps[i] {
			reversed = append(reversed, len(windows)-1-step)
		}
		last = append(last, len(windows)-1)
	}
	x = t.Dropout(r.reducedNorm.Apply(t, t.Mean(x, windows)), r.dropout)
	return t.Gather(t.Concat(r.forwards.Apply(t, x, steps), r.backwards.Apply(t, t.Gather(x, reversed), steps)), last)
}

// states returns the pairs of some texts, and a row for each.
func (r *residual) states(t *nn.Tape, batch []example) (pairs []example, x *nn.Tensor) {
	var units []*unit
	var sources, targets []int
	for _, e := range batch {
		for _, pair := range e.pairs() {
			pairs, sources, targets = append(pairs, pair), append(sources, len(units)+pair.unit), append(targets, len(units)+pair.target)
		}
		units = append(units, e.units...)
	}
	// A distance is a run of ones that starts in the middle and goes the way of the link.
	distances := t.Zeros(len(pairs), 2*distanceBits)
	for i, pair := range pairs {
		d := min(max(pair.target-pair.unit, -distanceBits), distanceBits)
		for bit := min(d, 0); bit < max(d, 0); bit++ {
			distances.Row(i)[distanceBits+bit] = 1
		}
	}
	codes := r.codes(t, units)
	x = r.pairNorm.Apply(t, t.Concat(t.Gather(codes, sources), t.Gather(codes, targets), distances))
	x = t.ReLU(r.merge.Apply(t, t.Dropout(x, r.dropout)))
	return pairs, t.Dropout(r.finalNorm.Apply(t, t.Add(x, r.block.apply(t, x, r.dropout))), r.dropout)
}

func (r *residual) examples(x *text) []example { return x.whole(2) }

func (r *residual) loss(t *nn.Tape, batch []example, weight float32, _ *rand.Rand) float64 {
	pairs, x := r.states(t, batch)
	var relations, sources, targets []int
	for _, pair := range pairs {
		label := pair.label()
		if back := pair.links[[2]int{pair.target, pair.unit}]; label == score.NoLink && back != score.NoLink {
			label = inverseSupport + back - score.Support
		}
		relations, sources, targets = append(relations, label), append(sources, pair.units[pair.unit].role), append(targets, pair.units[pair.target].role)
	}
	return crossEntropy(t, r.relation.Apply(t, x), relations, relationWeight*weight) +
		crossEntropy(t, r.source.Apply(t, x), sources, weight) + crossEntropy(t, r.target.Apply(t, x), targets, weight)
}

func (r *residual) predict(t *nn.Tape, x *text) (a answer) {
	for _, e := range r.examples(x) {
		pairs, states := r.states(t, []example{e})
		for i, found := range choose(r.relation.Apply(t, states)) {
			if found.label == score.Support || found.label == score.Attack {
				a.links = append(a.links, link{pairs[i].unit, pairs[i].target, found})
			}
		}
	}
	return a
}
