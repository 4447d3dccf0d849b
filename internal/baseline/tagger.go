package baseline

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/score"
)

var cells = map[string]nn.Cell{"gru": nn.GRU, "lstm": nn.LSTM}

// tagger labels the words of each sentence, with no context beyond it. Over a
// fine-tuned encoder it labels pieces, each like its word, and a word takes the
// label of its first. No sequence of labels is banned, with a CRF or without.
type tagger struct {
	transformer *transformer
	width       int
	dropout     float32
	layers      []*nn.RNN
	label       *nn.Linear
	crf         *nn.CRF
	gold        func(x *text, u *unit) []int
}

func newTagger(p parts) network { return buildTagger(p, spanTags) }

func buildTagger(p parts, gold func(*text, *unit) []int) *tagger {
	g := &tagger{transformer: p.transformer, width: p.inputWidth, dropout: p.Dropout, gold: gold}
	if p.transformer != nil {
		g.width = p.transformer.width
	}
	width := g.width
	for i := 0; i < p.Layers && p.Cell != "none"; i++ {
		layer := p.In(fmt.Sprintf("rnn.%d", i)).RNN(cells[p.Cell], width, cmp.Or(p.Hidden, g.width), p.Bidirectional)
		g.layers, width = append(g.layers, layer), layer.Width()
	}
	g.label = p.In("label").Linear(width, len(score.WordLabels))
	if p.UseCRF {
		g.crf = p.In("crf").CRF(len(score.WordLabels), func(_, _ int) bool { return true })
	}
	return g
}

// beginTag returns the label that opens a component of a role. The one that continues it is the next.
func beginTag(role int) int {
	if role == score.ClaimSentence {
		return score.BeginClaim
	}
	return score.BeginEvidence
}

// roleOfTag is indexed by a word's label.
var roleOfTag = []int{score.OtherSentence, score.ClaimSentence, score.ClaimSentence, score.EvidenceSentence, score.EvidenceSentence}

// spanTags labels a sentence's words by the gold components. Of overlapping ones, the first listed wins.
func spanTags(x *text, u *unit) []int {
	tags := make([]int, len(u.words))
	for _, c := range slices.Backward(x.doc.Components) {
		span, tag := x.spanOf(c), score.BeginEvidence
		if c.Type == argument.Claim {
			tag = score.BeginClaim
		}
		next := tag
		for i, w := range u.words {
			if u.span.Start+w.Start < span.End && span.Start < u.span.Start+w.End {
				tags[i], next = next, tag+1
			}
		}
	}
	return tags
}

func (g *tagger) emissions(t *nn.Tape, units []*unit) (x *nn.Tensor, rows wordRows) {
	if g.transformer != nil {
		x, rows = g.transformer.readWords(t, units)
	} else {
		x, rows.lengths = stack(t, units, g.width)
		for i := range x.Rows {
			rows.first = append(rows.first, i)
		}
		rows.wordOf = rows.first
	}
	for _, layer := range g.layers {
		x = layer.Apply(t, t.Dropout(x, g.dropout), rows.lengths)
	}
	return g.label.Apply(t, t.Dropout(x, g.dropout)), rows
}

func (g *tagger) examples(x *text) []example { return x.eachUnit(func(*unit) bool { return true }) }

func (g *tagger) loss(t *nn.Tape, batch []example, weight float32, _ *rand.Rand) float64 {
	var wordTags []int
	for _, e := range batch {
		wordTags = append(wordTags, g.gold(e.text, e.units[e.unit])...)
	}
	emissions, rows := g.emissions(t, unitsOf(batch))
	tags := make([]int, emissions.Rows)
	for i, word := range rows.wordOf {
		if word >= 0 {
			tags[i] = wordTags[word]
		}
	}
	if g.crf != nil {
		return g.crf.Loss(t, emissions, tags, rows.lengths, float64(weight)/float64(len(batch)))
	}
	return crossEntropy(t, emissions, tags, weight)
}

// tag returns the labels of each unit's words. A label's score is the probability of its type.
func (g *tagger) tag(t *nn.Tape, units []*unit) (tags [][]choice) {
	inGroups(t, units, func(group []*unit) {
		emissions, rows := g.emissions(t, group)
		labels, probabilities := g.decode(emissions, rows.lengths)
		for _, u := range group {
			words := make([]choice, len(u.words))
			for i, row := range rows.first[:len(words)] {
				words[i].label = labels[row]
				for tag, p := range probabilities[row*emissions.Cols:][:emissions.Cols] {
					if roleOfTag[tag] == roleOfTag[labels[row]] {
						words[i].score += p
					}
				}
			}
			tags, rows.first = append(tags, words), rows.first[len(words):]
		}
	})
	return tags
}

func (g *tagger) decode(emissions *nn.Tensor, lengths []int) (labels []int, probabilities []float64) {
	if g.crf == nil {
		for _, c := range choose(emissions) {
			labels = append(labels, c.label)
		}
		for _, p := range emissions.Data {
			probabilities = append(probabilities, float64(p))
		}
		return labels, probabilities
	}
	chain := nn.MeanChain(g.crf)
	for s, from := range starts(lengths) {
		sequence := emissions.Data[from*emissions.Cols:][:lengths[s]*emissions.Cols]
		labels, probabilities = append(labels, chain.Decode(sequence)...), append(probabilities, chain.Marginals(sequence)...)
	}
	return labels, probabilities
}

func (g *tagger) predict(t *nn.Tape, x *text) answer { return answer{tags: g.tag(t, x.units)} }

// sentenceTagger treats a sentence's role as a span over all its words.
type sentenceTagger struct{ *tagger }

func newSentenceTagger(p parts) network {
	return sentenceTagger{buildTagger(p, func(_ *text, u *unit) []int {
		if u.role == score.OtherSentence {
			return make([]int, len(u.words))
		}
		tags := slices.Repeat([]int{beginTag(u.role) + 1}, len(u.words))
		tags[0]--
		return tags
	})}
}

func (g sentenceTagger) examples(x *text) []example {
	return x.eachUnit(func(u *unit) bool { return !u.empty() && u.role != unlabelled })
}

// predict gives a sentence the role that most of its words have, with the share of them as its score.
func (g sentenceTagger) predict(t *nn.Tape, x *text) answer {
	roles := slices.Repeat([]choice{{score.OtherSentence, 1}}, len(x.units))
	read := x.eachUnit(func(u *unit) bool { return !u.empty() })
	for i, tags := range g.tag(t, unitsOf(read)) {
		votes := make([]int, len(score.RoleLabels))
		for _, tag := range tags {
			votes[roleOfTag[tag.label]]++
		}
		most := slices.Max(votes)
		roles[read[i].unit] = choice{slices.Index(votes, most), float64(most) / float64(len(tags))}
	}
	return answer{roles: roles}
}
