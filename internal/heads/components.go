package heads

import (
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
)

// Type is the type of a component. Zero is a word outside any.
type Type int

// The types of a component.
const (
	Claim Type = 1 + iota
	Evidence

	types = 3
)

// Span is a component.
type Span struct {
	Words nn.Range
	Type  Type
	Score float64 // the mean probability of Type over the words
}

// WordLabels names the labels of words, by number.
var WordLabels = []string{"O", "B-Claim", "I-Claim", "B-Evidence", "I-Evidence"}

const outside = 0

func (t Type) begin() int   { return 2*int(t) - 1 }
func (t Type) inside() int  { return 2 * int(t) }
func typeOf(label int) Type { return Type((label + 1) / 2) }

// validBIO lets a word continue a component only after a word of the same type.
func validBIO(from, to int) bool {
	return to == outside || to == typeOf(to).begin() || from != nn.Start && typeOf(from) == typeOf(to)
}

// componentHead labels the words of each sentence, so no span crosses sentences.
type componentHead struct {
	word     *nn.Linear
	lstm     *nn.RNN
	sentence *nn.Linear
	label    perceptron
	shares   *nn.Linear // predicts each type's share of a sentence; used in training only
	crf      *nn.CRF
}

func newComponentHead(b nn.Builder, width int) *componentHead {
	return &componentHead{
		word:     b.In("word").Linear(width+2, wordSize),
		lstm:     b.In("lstm").BiLSTM(wordSize, wordState),
		sentence: b.In("sentence").Linear(2*contextState, 2*wordState),
		label:    newPerceptron(b.In("label"), 2*wordState, wordSize, len(WordLabels)),
		shares:   b.In("shares").Linear(2*contextState, types),
		crf:      b.In("crf").CRF(len(WordLabels), validBIO),
	}
}

func wordCounts(p *passage.Passage) []int {
	counts := make([]int, len(p.Sentences))
	for i, s := range p.Sentences {
		counts[i] = s.Words.Len()
	}
	return counts
}

// emissions returns the score of each label for each word (W,labels).
func (h *componentHead) emissions(p *pass) *nn.Tensor {
	pieces, sentenceOf, edges := make([]int, len(p.Words)), make([]int, len(p.Words)), p.Zeros(len(p.Words), 2)
	for i, s := range p.Sentences {
		edges.Row(s.Words.From)[0], edges.Row(s.Words.To - 1)[1] = 1, 1
		for w := s.Words.From; w < s.Words.To; w++ {
			pieces[w], sentenceOf[w] = p.Words[w].Piece, i
		}
	}
	words := h.word.Apply(p.Tape, p.Concat(p.drop(p.Gather(p.hidden, pieces)), edges))
	states := h.lstm.Apply(p.Tape, p.GELU(words), wordCounts(p.Passage))
	context := p.Gather(h.sentence.Apply(p.Tape, p.drop(p.context)), sentenceOf)
	return h.label.apply(p, p.Add(states, context))
}

// crfWeight brings the CRF's loss, a sum over words, to the scale of the means beside it.
const crfWeight = 1.0 / 20

func (h *componentHead) loss(p *pass, spans []Span, weight float32) float64 {
	labels := make([]int, len(p.Words))
	for _, s := range spans {
		for w := s.Words.From; w < s.Words.To; w++ {
			labels[w] = s.Type.inside()
		}
		labels[s.Words.From] = s.Type.begin()
	}
	perWord, shares := p.Zeros(len(labels), len(WordLabels)), p.Zeros(len(p.Sentences), types)
	for i, s := range p.Sentences {
		for w := s.Words.From; w < s.Words.To; w++ {
			if w == s.Words.From && labels[w] != outside || w > 0 && !validBIO(labels[w-1], labels[w]) {
				labels[w] = typeOf(labels[w]).begin()
			}
			perWord.Row(w)[labels[w]] = weight / float32(len(labels))
			shares.Row(i)[typeOf(labels[w])] += weight / float32(s.Words.Len()*len(p.Sentences))
		}
	}
	emissions := h.emissions(p)
	return h.crf.Loss(p.Tape, emissions, labels, wordCounts(p.Passage), crfWeight*float64(weight)) +
		p.CrossEntropy(emissions, perWord) + p.CrossEntropy(h.shares.Apply(p.Tape, p.drop(p.context)), shares)
}

// decodeSpans reads the spans of one sentence from its words' emissions.
func decodeSpans(chain nn.Chain, emissions []float32, firstWord int) (spans []Span) {
	var marginals []float64
	for i, label := range chain.Decode(emissions) {
		if label == outside {
			continue
		}
		if marginals == nil {
			marginals = chain.Marginals(emissions)
		}
		t := typeOf(label)
		if label == t.begin() || spans == nil {
			spans = append(spans, Span{Words: nn.Range{From: firstWord + i}, Type: t})
		}
		s, p := &spans[len(spans)-1], marginals[i*len(WordLabels):]
		s.Words.To = firstWord + i + 1
		s.Score += (p[t.begin()] + p[t.inside()] - s.Score) / float64(s.Words.Len())
	}
	return spans
}

// minSpanWords is the fewest words, punctuation included, that can state anything.
const minSpanWords = 3

// joinFragments mends a sentence's spans where the CRF is torn between two
// boundaries, as around "but". A fragment joins the span that it touches, the
// later one if it can, and is dropped if it stands alone.
func joinFragments(spans []Span) (whole []Span) {
	for i, s := range spans {
		switch last := len(whole) - 1; {
		case s.Words.Len() >= minSpanWords:
			whole = append(whole, s)
		case i+1 < len(spans) && spans[i+1].Words.From == s.Words.To:
			spans[i+1].Words.From = s.Words.From
		case last >= 0 && whole[last].Words.To == s.Words.From:
			whole[last].Words.To = s.Words.To
		}
	}
	return whole
}
