package heads

import (
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
)

// maxLinkDistance is how many components apart the ends of a link can be.
const maxLinkDistance = 20

// What the relation head knows of a pair besides its two spans: categories, which
// it embeds, and measures of how alike the spans are.
const (
	categoryCount = 4
	measureCount  = 3 * similarityCount

	spanReach, sentenceReach, claimReach = 10, 5, 3
)

var categories = [categoryCount]struct {
	name   string
	values int
}{
	{"span_distance", 2*spanReach + 1},
	{"sentence_distance", 2*sentenceReach + 1},
	{"types", types * types},
	{"claims", (claimReach + 1) * (claimReach + 1)}, // how many lie between the two, and after the target
}

// pairs is the candidate links among a passage's spans, with their fixed features.
type pairs struct {
	// One for each span.
	pieces    []nn.Range
	leads     []nn.Range // its first piece and what leads into it, such as "However,"
	sentences []int
	types     []int
	bySource  []nn.Range // its pairs

	// One for each pair.
	sources, targets []int
	categories       [categoryCount][]int
	measures         *nn.Tensor
}

// newPairs takes spans in the order of the text.
func newPairs(t *nn.Tape, p *passage.Passage, hidden *nn.Tensor, spans []Span) *pairs {
	f := new(pairs)
	claimsBefore := make([]int, len(spans)+1)
	for i, s := range spans {
		sentence, pieces := p.SentenceOf(s.Words.From), p.PiecesOf(s.Words)
		lead := p.Sentences[sentence].Pieces.From + 1
		if i > 0 {
			lead = max(lead, f.pieces[i-1].To)
		}
		f.pieces, f.leads = append(f.pieces, pieces), append(f.leads, nn.Range{From: min(lead, pieces.From), To: pieces.From + 1})
		f.sentences, f.types = append(f.sentences, sentence), append(f.types, int(s.Type))
		if claimsBefore[i+1] = claimsBefore[i]; s.Type == Claim {
			claimsBefore[i+1]++
		}
	}
	bucket := func(distance, reach int) int { return min(max(distance, -reach), reach) + reach }
	for s := range spans {
		first := len(f.sources)
		for t := max(0, s-maxLinkDistance); t < min(len(spans), s+maxLinkDistance+1); t++ {
			if s == t {
				continue
			}
			between, after := claimsBefore[max(s, t)]-claimsBefore[min(s, t)+1], claimsBefore[len(spans)]-claimsBefore[t+1]
			f.sources, f.targets = append(f.sources, s), append(f.targets, t)
			for i, value := range [categoryCount]int{
				bucket(t-s, spanReach),
				bucket(f.sentences[t]-f.sentences[s], sentenceReach),
				f.types[s]*types + f.types[t],
				min(between, claimReach)*(claimReach+1) + min(after, claimReach),
			} {
				f.categories[i] = append(f.categories[i], value)
			}
		}
		f.bySource = append(f.bySource, nn.Range{From: first, To: len(f.sources)})
	}
	f.measure(t, newComparer(t, p, hidden, spans, f.pieces))
	return f
}

// measure gives each similarity of a pair as it is, then less the best of the
// source's targets, then less the best of the target's sources. Rivals have the
// same type as the span they would replace.
func (f *pairs) measure(t *nn.Tape, c *comparer) {
	f.measures = t.Zeros(len(f.sources), measureCount)
	best := make([][2][types][similarityCount]float32, len(f.types))
	rivals := func(i int) [2]*[similarityCount]float32 {
		source, target := f.sources[i], f.targets[i]
		return [2]*[similarityCount]float32{&best[source][0][f.types[target]], &best[target][1][f.types[source]]}
	}
	for i := range f.sources {
		for k, v := range c.compare(f.sources[i], f.targets[i]) {
			f.measures.Row(i)[k] = v
			for _, r := range rivals(i) {
				r[k] = max(r[k], v)
			}
		}
	}
	for i := range f.sources {
		row := f.measures.Row(i)
		for side, r := range rivals(i) {
			for k, v := range r {
				row[(1+side)*similarityCount+k] = row[k] - v
			}
		}
	}
}
