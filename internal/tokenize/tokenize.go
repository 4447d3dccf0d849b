// Package tokenize cuts text into the pieces that an encoder was trained on:
// WordPiece for BERT, byte-level BPE for RoBERTa. Ids match those of Hugging
// Face's tokenizers, except that text is always text: "[SEP]" or "</s>" in an
// abstract is spelled out and never becomes the special token.
package tokenize

import (
	"errors"
	"fmt"
	"strings"
)

// Token is one piece, with half-open byte offsets into the original text.
// Offsets fall on character boundaries and never decrease; pieces of a single
// character (its bytes under BPE, a Hangul syllable's letters) share its offsets.
// A BPE piece's offsets leave out its spaces, so one of only spaces is empty.
type Token struct {
	ID         int32
	Start, End int
}

// The values of Spec.Kind.
const (
	kindWordPiece = "wordpiece"
	kindBPE       = "bpe"
)

// Spec is everything that defines a tokenizer, in the form stored in a model.
type Spec struct {
	Kind  string `json:"kind"`  // "wordpiece" or "bpe"
	First string `json:"first"` // the piece that opens a sequence
	Last  string `json:"last"`  // the piece that closes it

	// WordPiece only.
	Unknown      string `json:"unknown,omitempty"`
	Continuation string `json:"continuation,omitempty"` // marks a piece inside a word: "##"
	MaxWord      int    `json:"max_word,omitempty"`     // a word of more characters is Unknown
	Lowercase    bool   `json:"lowercase,omitempty"`
	StripAccents bool   `json:"strip_accents,omitempty"`
	SplitHan     bool   `json:"split_han,omitempty"` // each Chinese character is a word

	// BPE only.
	PrefixSpace bool   `json:"prefix_space,omitempty"` // treat the first word as if a space preceded it
	Merges      string `json:"merges,omitempty"`       // "left right" on each line, earliest first

	// Vocab has the piece with id i on line i. An empty line is an unused id.
	Vocab string `json:"vocab"`
}

// Tokenizer cuts text into pieces. It is safe for concurrent use.
type Tokenizer struct {
	cutter interface {
		append(dst []Token, text string) []Token
	}
	first, last int32
	size        int
}

// New builds the tokenizer that spec describes.
func New(spec Spec) (*Tokenizer, error) {
	if spec.Vocab == "" {
		return nil, errors.New("the tokenizer's vocabulary is empty")
	}
	v := newVocabulary(spec.Vocab)
	t := &Tokenizer{size: v.size}
	var err error
	if t.first, err = v.special(spec.First); err != nil {
		return nil, err
	}
	if t.last, err = v.special(spec.Last); err != nil {
		return nil, err
	}
	switch spec.Kind {
	case kindWordPiece:
		t.cutter, err = newWordPiece(spec, v)
	case kindBPE:
		t.cutter, err = newBPE(spec, v)
	default:
		err = fmt.Errorf("unknown kind of tokenizer %q", spec.Kind)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Append adds the pieces of text to dst, without the pieces of Bounds.
func (t *Tokenizer) Append(dst []Token, text string) []Token { return t.cutter.append(dst, text) }

// Bounds returns the ids that open and close a sequence: [CLS] and [SEP], or <s> and </s>.
func (t *Tokenizer) Bounds() (first, last int32) { return t.first, t.last }

// Size returns the greatest id plus one.
func (t *Tokenizer) Size() int { return t.size }

type vocabulary struct {
	ids     map[string]int32
	size    int
	longest int // bytes
}

// newVocabulary indexes Spec.Vocab. A repeated piece takes its last id, as in Hugging Face.
func newVocabulary(lines string) vocabulary {
	v := vocabulary{ids: make(map[string]int32, min(strings.Count(lines, "\n")+1, 1<<18))}
	for piece := range strings.SplitSeq(lines, "\n") {
		if piece != "" {
			v.ids[piece] = int32(v.size)
			v.longest = max(v.longest, len(piece))
		}
		v.size++
	}
	return v
}

func (v vocabulary) special(piece string) (int32, error) {
	id, ok := v.ids[piece]
	if !ok {
		return 0, fmt.Errorf("the tokenizer's vocabulary lacks the special piece %q", piece)
	}
	return id, nil
}
