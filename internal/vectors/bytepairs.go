package vectors

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// wordStart marks the pieces that begin a word in a SentencePiece vocabulary.
const wordStart = "▁"

// maxWordRunes bounds the quadratic cost of merging.
const maxWordRunes = 200

// kindOf tells BPEmb's pieces from words.
func kindOf(words []string) string {
	starts := 0
	for _, word := range words {
		if strings.HasPrefix(word, wordStart) {
			starts++
		}
	}
	if len(words) > 0 && words[0] == "<unk>" && 10*starts > len(words) {
		return bytePairs
	}
	return wholeWords
}

// outerPieces returns the rows of a word's first and last piece. BPEmb lists its
// pieces in the order in which they merge, so its SentencePiece model is not needed.
func (t *Table) outerPieces(word string) (first, last int) {
	pieces := strings.Split(wordStart+norm.NFKC.String(word), "")
	pieces = pieces[:min(len(pieces), maxWordRunes)]
	for {
		at, earliest := -1, 0
		for i := range len(pieces) - 1 {
			if row, ok := t.rowOf[pieces[i]+pieces[i+1]]; ok && (at < 0 || row < earliest) {
				at, earliest = i, row
			}
		}
		if at < 0 {
			return t.rowOf[pieces[0]], t.rowOf[pieces[len(pieces)-1]] // row 0 is <unk>
		}
		pieces = slices.Replace(pieces, at, at+2, pieces[at]+pieces[at+1])
	}
}
