// Package passage turns a text into what the network reads: sentences of words,
// each word tied to a piece of the encoder's vocabulary. Training and mining
// share it. Offsets are bytes.
package passage

import (
	"sort"
	"strings"

	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/tokenize"
)

// A long text is read in passages of about the size of a long abstract, so time
// is linear in its length and memory is flat. No link leaves a passage.
const (
	maxSentences = 48
	maxPieces    = 3072
	// maxSentencePieces is where a run-on sentence is cut, since attention is quadratic.
	maxSentencePieces = 256
)

// Passage is a run of sentences that the heads read together.
type Passage struct {
	Text      string  // the whole document's
	IDs       []int32 // each sentence's pieces, between the tokenizer's bounds
	Words     []Word
	Sentences []Sentence
}

// Word is a word, and the index in IDs of its first piece.
type Word struct {
	segment.Span
	Piece int
}

// Sentence is the visible part of a sentence, or of one part of a run-on sentence.
type Sentence struct {
	Index  int // in the document's layout
	Kind   segment.Kind
	Pieces nn.Range
	Words  nn.Range
}

// Lengths returns the number of pieces in each sentence.
func (p *Passage) Lengths() []int {
	lengths := make([]int, len(p.Sentences))
	for i, s := range p.Sentences {
		lengths[i] = s.Pieces.Len()
	}
	return lengths
}

// Opening returns the first n sentences, n > 0, sharing memory with p.
func (p *Passage) Opening(n int) *Passage {
	last := p.Sentences[n-1]
	return &Passage{p.Text, p.IDs[:last.Pieces.To], p.Words[:last.Words.To], p.Sentences[:n]}
}

// WordsIn returns the words that overlap the bytes [start, end).
func (p *Passage) WordsIn(start, end int) nn.Range {
	from := sort.Search(len(p.Words), func(i int) bool { return p.Words[i].End > start })
	to := sort.Search(len(p.Words), func(i int) bool { return p.Words[i].Start >= end })
	return nn.Range{From: from, To: max(from, to)}
}

// SentenceOf returns the index of the sentence that holds a word.
func (p *Passage) SentenceOf(word int) int {
	return sort.Search(len(p.Sentences), func(i int) bool { return p.Sentences[i].Words.To > word })
}

// PiecesOf returns the pieces of some words, of which there is at least one.
func (p *Passage) PiecesOf(words nn.Range) nn.Range {
	last := p.Sentences[p.SentenceOf(words.To-1)]
	to := last.Pieces.To - 1
	if words.To < last.Words.To {
		to = p.Words[words.To].Piece
	}
	from := p.Words[words.From].Piece
	return nn.Range{From: from, To: max(to, from+1)}
}

// Builder makes passages for one encoder.
type Builder struct {
	Tokenizer *tokenize.Tokenizer
	Positions int // the encoder's longest sequence
}

// Build returns the passages of a text, in order. Hidden sentences are in none.
func (b Builder) Build(text string, sentences []segment.Sentence) []*Passage {
	var parts []part
	var tokens []tokenize.Token
	for i, s := range sentences {
		if !s.Body.Empty() {
			tokens = b.Tokenizer.Append(tokens[:0], text[s.Body.Start:s.Body.End])
			parts = b.appendParts(parts, text, i, s, tokens)
		}
	}
	var passages []*Passage
	for len(parts) > 0 {
		n := passageLength(text, parts)
		passages = append(passages, b.join(text, parts[:n]))
		parts = parts[n:]
	}
	return passages
}

// part is a sentence before it has a place in a passage.
type part struct {
	index int
	kind  segment.Kind
	ids   []int32
	words []Word // with pieces counted within ids
}

// appendParts adds a sentence whose tokens have offsets into its body. A word
// with no piece of its own, such as a control character, takes the one before.
func (b Builder) appendParts(parts []part, text string, index int, s segment.Sentence, tokens []tokenize.Token) []part {
	limit := min(maxSentencePieces, b.Positions) - 2
	current := part{index: index, kind: s.Kind}
	for _, w := range segment.Words(text[s.Body.Start:s.Body.End]) {
		count := 0
		for count < len(tokens) && tokens[count].Start < w.End {
			count++
		}
		if len(current.words) > 0 && (len(current.ids)+count > limit || len(current.words) >= limit) {
			parts, current = append(parts, current), part{index: index, kind: s.Kind}
		}
		piece := len(current.ids)
		if count == 0 {
			piece--
		}
		current.words = append(current.words, Word{segment.Span{Start: s.Body.Start + w.Start, End: s.Body.Start + w.End}, piece})
		// One word is one label, so the first pieces of an endless word stand for it.
		for _, t := range tokens[:min(count, limit)] {
			current.ids = append(current.ids, t.ID)
		}
		tokens = tokens[count:]
	}
	if len(current.words) == 0 {
		return parts
	}
	return append(parts, current)
}

// passageLength returns how many of the parts make the next passage. It prefers
// to end at a paragraph, and never leaves only a few sentences for the last
// passage, where a conclusion would be cut off from its evidence.
func passageLength(text string, parts []part) int {
	n, pieces := 0, 0
	for ; n < len(parts) && n < maxSentences && pieces < maxPieces; n++ {
		pieces += len(parts[n].ids)
	}
	if n == len(parts) {
		return n
	}
	n = min(n, max(len(parts)-maxSentences/2, (n+1)/2))
	for cut := n; cut > n/2; cut-- {
		before := parts[cut-1].words
		if strings.Count(text[before[len(before)-1].End:parts[cut].words[0].Start], "\n") > 1 {
			return cut
		}
	}
	return n
}

func (b Builder) join(text string, parts []part) *Passage {
	first, last := b.Tokenizer.Bounds()
	p := &Passage{Text: text}
	for _, s := range parts {
		pieces, words := len(p.IDs), len(p.Words)
		p.IDs = append(append(append(p.IDs, first), s.ids...), last)
		for _, w := range s.words {
			p.Words = append(p.Words, Word{w.Span, pieces + 1 + w.Piece})
		}
		p.Sentences = append(p.Sentences, Sentence{s.index, s.kind, nn.Range{From: pieces, To: len(p.IDs)}, nn.Range{From: words, To: len(p.Words)}})
	}
	return p
}
