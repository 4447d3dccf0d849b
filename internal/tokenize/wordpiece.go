package tokenize

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxMaxWord bounds Spec.MaxWord, and with it the work spent on one word. BERT's is 100.
const maxMaxWord = 1000

type wordPiece struct {
	vocabulary
	unknown      int32
	continuation string
	maxWord      int
	lowercase    bool
	stripAccents bool
	splitHan     bool
}

func newWordPiece(spec Spec, v vocabulary) (*wordPiece, error) {
	unknown, err := v.special(spec.Unknown)
	if err != nil {
		return nil, err
	}
	if spec.MaxWord < 1 || spec.MaxWord > maxMaxWord {
		return nil, fmt.Errorf("the tokenizer's longest word is %d characters, and must be from 1 to %d", spec.MaxWord, maxMaxWord)
	}
	return &wordPiece{
		vocabulary: v, unknown: unknown, continuation: spec.Continuation, maxWord: spec.MaxWord,
		lowercase: spec.Lowercase, stripAccents: spec.StripAccents, splitHan: spec.SplitHan,
	}, nil
}

// char is a normalised character and the bytes of the text that it came from.
type char struct {
	r          rune
	start, end int
}

// class is what a character does to the word being read.
type class uint8

const (
	inWord  class = iota
	ignored       // dropped, without ending the word
	space
	alone // a word by itself
)

var asciiClass = func() (table [utf8.RuneSelf]class) {
	for r := range rune(utf8.RuneSelf) {
		switch {
		case r == ' ' || r == '\t' || r == '\n' || r == '\r':
			table[r] = space
		case unicode.IsControl(r):
			table[r] = ignored
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			table[r] = alone // BERT counts symbols such as $ and < as punctuation
		}
	}
	return table
}()

func (w *wordPiece) append(dst []Token, text string) []Token {
	var wordBuf [48]char
	word := wordBuf[:0]
	for start, end := 0, 0; start < len(text); start = end {
		var runeBuf [4]rune
		var kind class
		runes := runeBuf[:1]
		if b := text[start]; b < utf8.RuneSelf {
			if w.lowercase && 'A' <= b && b <= 'Z' {
				b += 'a' - 'A'
			}
			runes[0], kind, end = rune(b), asciiClass[b], start+1
		} else {
			r, size := utf8.DecodeRuneInString(text[start:])
			end = start + size
			runes, kind = w.normalise(runes[:0], r, text[start:end]), w.classify(r)
		}
		if kind == ignored {
			continue
		}
		for _, r := range runes {
			c := char{r, start, end}
			switch {
			case kind == space:
				dst, word = w.cut(dst, word), word[:0]
			case kind == alone || (end > start+1 && isPunctuation(r)):
				dst, word = w.cut(dst, word), word[:0]
				dst = w.cut(dst, []char{c})
			case len(word) > w.maxWord:
				word[w.maxWord] = c // too long already: only its end still matters
			default:
				word = append(word, c)
			}
		}
	}
	return w.cut(dst, word)
}

// classify is for characters beyond ASCII. Punctuation is found after
// normalising, which can produce it: "≠" loses its stroke and becomes "=".
func (w *wordPiece) classify(r rune) class {
	switch {
	case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		return ignored
	case unicode.IsSpace(r):
		return space
	case w.splitHan && unicode.Is(han, r):
		return alone
	}
	return inWord
}

// han is BERT's idea of a Chinese character, which is narrower than Unicode's.
var han = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return asciiClass[r] == alone
	}
	return unicode.IsPunct(r)
}

// normalise appends what r, spelled s, becomes: possibly nothing, or several characters.
func (w *wordPiece) normalise(dst []rune, r rune, s string) []rune {
	switch {
	case w.stripAccents && r != utf8.RuneError:
		for _, part := range norm.NFD.String(s) {
			if !unicode.Is(unicode.Mn, part) {
				dst = append(dst, part)
			}
		}
	case w.lowercase && r == 'İ': // the one letter whose lower case is two characters
		return append(dst, 'i', '\u0307')
	default:
		dst = append(dst, r)
	}
	if w.lowercase {
		for i, r := range dst {
			dst[i] = unicode.ToLower(r)
		}
	}
	return dst
}

// cut appends word as the longest pieces that spell it from the left, or else as Unknown.
func (w *wordPiece) cut(dst []Token, word []char) []Token {
	if len(word) == 0 {
		return dst
	}
	unknown := Token{w.unknown, word[0].start, word[len(word)-1].end}
	if len(word) > w.maxWord {
		return append(dst, unknown)
	}
	var keyBuf [96]byte
	key, before := keyBuf[:0], len(dst)
	for len(word) > 0 {
		n := min(len(word), w.longest)
		for _, c := range word[:n] {
			key = utf8.AppendRune(key, c.r)
		}
		id, found := w.ids[string(key)]
		for !found && n > 1 {
			n--
			key = key[:len(key)-utf8.RuneLen(word[n].r)]
			id, found = w.ids[string(key)]
		}
		if !found {
			return append(dst[:before], unknown)
		}
		dst = append(dst, Token{id, word[0].start, word[n-1].end})
		word, key = word[n:], append(key[:0], w.continuation...)
	}
	return dst
}
