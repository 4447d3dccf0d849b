package passage

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/tokenize"
)

func testBuilder(tb testing.TB, positions int) Builder {
	tb.Helper()
	tokenizer, err := tokenize.New(tokenize.Spec{
		Kind: "wordpiece", First: "[CLS]", Last: "[SEP]", Unknown: "[UNK]", Continuation: "##", MaxWord: 100, Lowercase: true,
		Vocab: "[UNK]\n[CLS]\n[SEP]\npain\nease\n##d\n.\na\n##a",
	})
	if err != nil {
		tb.Fatal(err)
	}
	return Builder{tokenizer, positions}
}

func build(b Builder, text string) ([]*Passage, []segment.Sentence) {
	sentences := segment.Split(&argument.Document{Text: text}).Sentences
	return b.Build(text, sentences), sentences
}

func TestWordsPointAtTheirFirstPieceAndHeadingsAreHidden(t *testing.T) {
	passages, _ := build(testBuilder(t, 512), "RESULTS: Pain eased. Eased pain.")
	p := passages[0]
	if want := []int32{1, 3, 4, 5, 6, 2, 1, 4, 5, 3, 6, 2}; !slices.Equal(p.IDs, want) {
		t.Errorf("ids %v, want %v", p.IDs, want)
	}
	var pieces []int
	for _, w := range p.Words {
		pieces = append(pieces, w.Piece)
	}
	if want := []int{1, 2, 4, 7, 9, 10}; !slices.Equal(pieces, want) {
		t.Errorf("first pieces %v, want %v", pieces, want)
	}
	if got, want := p.PiecesOf(p.WordsIn(14, 20)), (nn.Range{From: 2, To: 5}); got != want {
		t.Errorf(`"eased." has pieces %v, want %v`, got, want)
	}
}

func TestLongTextEndsPassagesAtParagraphs(t *testing.T) {
	paragraph := strings.Repeat("Pain eased. ", 20) + "\n\n"
	passages, _ := build(testBuilder(t, 512), strings.Repeat(paragraph, 10))
	for _, p := range passages {
		if len(p.Sentences)%20 != 0 {
			t.Errorf("a passage of %d sentences cuts a paragraph of 20", len(p.Sentences))
		}
	}
}

// checkWhole requires every visible word once and in order, within the limits.
func checkWhole(t *testing.T, b Builder, text string) {
	t.Helper()
	passages, sentences := build(b, text)
	var got, want []segment.Span
	for _, s := range sentences {
		for _, w := range segment.Words(text[s.Body.Start:s.Body.End]) {
			want = append(want, segment.Span{Start: s.Body.Start + w.Start, End: s.Body.Start + w.End})
		}
	}
	for _, p := range passages {
		if len(p.Sentences) > maxSentences || len(p.IDs) > maxPieces+maxSentencePieces+2*maxSentences {
			t.Fatalf("a passage has %d sentences and %d pieces", len(p.Sentences), len(p.IDs))
		}
		for _, s := range p.Sentences {
			if s.Pieces.Len() > b.Positions || s.Words.Len() == 0 {
				t.Fatalf("a sentence has %d pieces and %d words", s.Pieces.Len(), s.Words.Len())
			}
			for _, w := range p.Words[s.Words.From:s.Words.To] {
				if got = append(got, w.Span); w.Piece < s.Pieces.From || w.Piece >= s.Pieces.To {
					t.Fatalf("word %v has piece %d, outside its sentence %v", w.Span, w.Piece, s.Pieces)
				}
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the passages have %d words, and the text %d", len(got), len(want))
	}
}

func TestEveryWordIsReadOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	bits := []string{"Pain ", "eased", " ", "\u200b", "\x00", "≥5", "𝑝", strings.Repeat("a", 90), "\n\n", ". ", "METHODS: "}
	for range 100 {
		var text strings.Builder
		kinds := 2 + rng.IntN(len(bits)-1) // few kinds make one endless sentence
		for range rng.IntN(3000) {
			text.WriteString(bits[rng.IntN(kinds)])
		}
		checkWhole(t, testBuilder(t, 8+rng.IntN(500)), text.String())
	}
}

func FuzzBuild(f *testing.F) {
	b := testBuilder(f, 8)
	f.Add("RESULTS: Pain eased\u200b aaaaaaaaaaaa. \x00")
	f.Fuzz(func(t *testing.T, text string) { checkWhole(t, b, text) })
}
