package tokenize

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bpe is GPT-2's byte-level byte-pair encoding, which RoBERTa uses.
type bpe struct {
	bytes       [256]int32 // the id of each single byte
	merges      map[[2]int32]merge
	prefixSpace bool
}

type merge struct{ rank, id int32 }

// byteSpelling gives the printable character that stands for each byte in a vocabulary.
func byteSpelling() (table [256]rune) {
	spare := rune(256)
	for b := range rune(256) {
		table[b] = b
		if b <= ' ' || (0x7F <= b && b <= 0xA0) || b == 0xAD {
			table[b] = spare
			spare++
		}
	}
	return table
}

func newBPE(spec Spec, v vocabulary) (*bpe, error) {
	b := &bpe{merges: make(map[[2]int32]merge, len(v.ids)), prefixSpace: spec.PrefixSpace}
	for i, r := range byteSpelling() {
		id, ok := v.ids[string(r)]
		if !ok {
			return nil, fmt.Errorf("the tokenizer's vocabulary has no piece for byte %#02x, so it is not byte-level BPE", i)
		}
		b.bytes[i] = id
	}
	var rank int32
	for line := range strings.Lines(spec.Merges) {
		left, right, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		l, okLeft := v.ids[left]
		r, okRight := v.ids[right]
		id, okBoth := v.ids[left+right]
		if !okLeft || !okRight || !okBoth {
			return nil, fmt.Errorf("the tokenizer's merge %d (%.40q and %.40q) uses a piece that its vocabulary lacks", rank+1, left, right)
		}
		b.merges[[2]int32{l, r}] = merge{rank, id}
		rank++
	}
	return b, nil
}

func (b *bpe) append(dst []Token, text string) []Token {
	source, shift := text, 0
	if b.prefixSpace && text != "" && text[0] != ' ' {
		source, shift = " "+text, 1
	}
	var m merger
	for at := 0; at < len(source); {
		word := source[at : at+wordLength(source[at:])]
		symbols := m.run(b, word)
		for i := 0; i < len(word); i = symbols[i].next {
			piece := Token{ID: symbols[i].id}
			if end := at + symbols[i].next; !b.prefixSpace || end > 1 { // the prefix alone covers nothing
				piece.Start, piece.End = locate(text, max(at+i-shift, 0), end-shift)
			}
			dst = append(dst, piece)
		}
		at += len(word)
	}
	return dst
}

// locate widens a range of bytes to whole characters, and leaves out the spaces around them.
func locate(text string, start, end int) (int, int) {
	start, _ = charAround(text, start)
	_, end = charAround(text, end-1)
	for start < end && text[start] == ' ' {
		start++
	}
	for start < end && text[end-1] == ' ' {
		end--
	}
	return start, end
}

// charAround returns the bytes of the character that holds byte i. An invalid byte is its own character.
func charAround(text string, i int) (start, end int) {
	start = i
	for start > max(i-utf8.UTFMax+1, 0) && !utf8.RuneStart(text[start]) {
		start--
	}
	if _, size := utf8.DecodeRuneInString(text[start:]); start+size > i {
		return start, start + size
	}
	return i, i + 1
}

var contractions = []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}

// wordLength returns the bytes that GPT-2's pattern matches at the start of s, which is not empty:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func wordLength(s string) int {
	if s[0] == '\'' {
		for _, c := range contractions {
			if strings.HasPrefix(s, c) {
				return len(c)
			}
		}
	}
	n := 0
	if s[0] == ' ' && len(s) > 1 {
		n = 1
	}
	first, _ := utf8.DecodeRuneInString(s[n:])
	kind, last := categoryOf(first), 0
	for n < len(s) {
		r, size := utf8.DecodeRuneInString(s[n:])
		if categoryOf(r) != kind {
			break
		}
		last, n = n, n+size
	}
	if kind == whiteSpace && n < len(s) && last > 0 {
		return last // the final space belongs to the next word
	}
	return n
}

type category uint8

const (
	letter category = iota
	number
	whiteSpace
	otherSign
)

func categoryOf(r rune) category {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return whiteSpace
	}
	return otherSign
}
