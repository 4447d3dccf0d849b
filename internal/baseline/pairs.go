package baseline

import (
	"math/rand/v2"
	"slices"

	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/score"
)

// noLink is the target of a component that has none, and noLinkText what the encoder reads for it.
const (
	noLink     = -1
	noLinkText = "noLink"
)

func pairTexts(pairs []example) [][]string {
	texts := make([][]string, len(pairs))
	for i, e := range pairs {
		texts[i] = []string{e.units[e.unit].text, noLinkText}
		if e.target != noLink {
			texts[i][1] = e.units[e.target].text
		}
	}
	return texts
}

// label returns the gold label of a pair.
func (e example) label() int { return e.links[[2]int{e.unit, e.target}] }

// sentClf classifies each ordered pair on its own, so a component can have many targets.
type sentClf struct {
	pooler
	label *nn.Linear
}

func newSentClf(p parts) network {
	return sentClf{newPooler(p), p.In("label").Linear(p.transformer.width, score.Unmatched)}
}

func (c sentClf) examples(x *text) []example { return x.pairs() }

func (c sentClf) loss(t *nn.Tape, batch []example, weight float32, _ *rand.Rand) float64 {
	labels := make([]int, len(batch))
	for i, e := range batch {
		labels[i] = e.label()
	}
	return crossEntropy(t, c.label.Apply(t, c.pool(t, pairTexts(batch))), labels, weight)
}

func (c sentClf) predict(t *nn.Tape, x *text) (a answer) {
	inGroups(t, x.pairs(), func(pairs []example) {
		for i, found := range choose(c.label.Apply(t, c.pool(t, pairTexts(pairs)))) {
			if found.label != score.NoLink {
				a.links = append(a.links, link{pairs[i].unit, pairs[i].target, found})
			}
		}
	})
	return a
}

// multiChoice lets each component choose one target or none, and then says what kind the link is.
type multiChoice struct {
	pooler
	choices     int
	score, kind *nn.Linear // kind 0 is support, and 1 attack
}

func newMultiChoice(p parts) network {
	return multiChoice{newPooler(p), p.Choices, p.In("score").Linear(p.transformer.width, 1), p.In("kind").Linear(p.transformer.width, 2)}
}

func (c multiChoice) examples(x *text) []example {
	if len(x.units) < 2 {
		return nil
	}
	questions := x.eachUnit(func(*unit) bool { return true })
	for i := range questions {
		questions[i].size *= 2 * min(c.choices, len(x.units))
	}
	return questions
}

// options draws the choices of a question, with the right one first. Of several
// gold targets one is drawn, and the others are never offered as wrong.
func (c multiChoice) options(question example, rng *rand.Rand) []example {
	var right, wrong []example
	targets := question.targets(question.unit)
	for _, i := range rng.Perm(len(targets)) {
		if question.target = targets[i]; question.label() == score.NoLink {
			wrong = append(wrong, question)
		} else {
			right = []example{question}
		}
	}
	question.target = noLink
	options := slices.Concat(right, []example{question}, wrong)
	return options[:min(len(options), c.choices)]
}

func (c multiChoice) loss(t *nn.Tape, batch []example, weight float32, rng *rand.Rand) float64 {
	var pairs []example
	var counts, kinds []int
	linked := 0
	for _, question := range batch {
		options := c.options(question, rng)
		pairs, counts, kinds = append(pairs, options...), append(counts, len(options)), append(kinds, options[0].label()-1)
		linked += min(options[0].label(), 1)
	}
	pooled := c.pool(t, pairTexts(pairs))
	scores, firsts := c.score.Apply(t, pooled), starts(counts)
	var loss float64
	for q, first := range firsts {
		row := make([]*nn.Tensor, counts[q])
		for i := range row {
			row[i] = t.Gather(scores, []int{first + i})
		}
		loss += crossEntropy(t, t.Concat(row...), []int{0}, weight/float32(len(batch)))
	}
	return loss + crossEntropy(t, c.kind.Apply(t, t.Gather(pooled, firsts)), kinds, weight*float32(linked)/float32(len(batch)))
}

func (c multiChoice) predict(t *nn.Tape, x *text) (a answer) {
	for _, question := range c.examples(x) {
		var options []example
		for _, question.target = range append([]int{noLink}, x.targets(question.unit)...) {
			options = append(options, question)
		}
		var scores []float32
		var kinds []choice
		inGroups(t, options, func(pairs []example) {
			pooled := c.pool(t, pairTexts(pairs))
			scores, kinds = append(scores, c.score.Apply(t, pooled).Data...), append(kinds, choose(c.kind.Apply(t, pooled))...)
		})
		if chosen := best(scores); chosen.label > 0 {
			kind := kinds[chosen.label]
			a.links = append(a.links, link{question.unit, options[chosen.label].target, choice{score.Support + kind.label, chosen.score * kind.score}})
		}
	}
	return a
}
