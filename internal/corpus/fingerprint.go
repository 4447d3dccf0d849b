package corpus

import (
	"slices"
	"unicode"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/segment"
)

// Models store fingerprints, so these numbers and the hash belong to their format.
const (
	window       = 40 // letters and digits in one hashed passage
	kept         = 10 // passages kept for each text
	printSize    = 5  // characters in a fingerprint, of six bits each
	printSymbols = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	hashBase     = 0x9e3779b97f4a7c15
)

// Fingerprints returns up to ten short hashes by which an [Index] knows the text
// again. Each is 30 bits of one 40-character passage, chosen by its hash
// (MinHash), so the text cannot be recovered from them. Space, punctuation, case,
// headings and notices play no part.
func Fingerprints(text string) []string {
	hashes := passageHashes(text)
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	prints := make([]string, min(kept, len(hashes)))
	for i := range prints {
		symbols := fingerprint(hashes[i])
		prints[i] = string(symbols[:])
	}
	return prints
}

// fingerprint spells the low bits of a hash, since the high bits of the least
// hashes are nearly all zero.
func fingerprint(hash uint64) (symbols [printSize]byte) {
	for i := range symbols {
		symbols[i] = printSymbols[hash>>(6*i)&63]
	}
	return symbols
}

// passageHashes hashes every window of the text's prose, or all of it if it is shorter.
func passageHashes(text string) []uint64 {
	prose := make([]rune, 0, len(text))
	for _, s := range segment.Split(&argument.Document{Text: text}).Sentences {
		for _, r := range text[s.Body.Start:s.Body.End] {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				prose = append(prose, unicode.ToLower(r))
			}
		}
	}
	hashes := make([]uint64, 0, len(prose))
	var rolling, oldest uint64 = 0, 1 // oldest is hashBase to the power of window
	for range window {
		oldest *= hashBase
	}
	for i, r := range prose {
		rolling = rolling*hashBase + uint64(r)
		if i >= window {
			rolling -= oldest * uint64(prose[i-window])
		}
		if i >= window-1 || i == len(prose)-1 {
			hashes = append(hashes, mix(rolling))
		}
	}
	return hashes
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Index recognises texts by their [Fingerprints]. It is safe for concurrent use.
type Index struct {
	texts  map[[printSize]byte][]int // the texts that have each fingerprint
	counts []int                     // how many fingerprints each text has
}

// NewIndex indexes the fingerprints of some texts, one list for each.
func NewIndex(fingerprints [][]string) *Index {
	x := &Index{texts: map[[printSize]byte][]int{}, counts: make([]int, len(fingerprints))}
	for i, prints := range fingerprints {
		x.counts[i] = len(prints)
		for _, p := range prints {
			var key [printSize]byte
			copy(key[:], p)
			x.texts[key] = append(x.texts[key], i)
		}
	}
	return x
}

// Contains reports whether text holds at least half of the sampled passages of
// an indexed text.
func (x *Index) Contains(text string) bool { return x.Matches(text) != nil }

// Matches returns the indexed texts for which [Index.Contains] holds, by their place in the index.
func (x *Index) Matches(text string) (matches []int) {
	seen := map[[printSize]byte]bool{}
	hits := map[int]int{}
	for _, hash := range passageHashes(text) {
		key := fingerprint(hash)
		if len(x.texts[key]) == 0 || seen[key] {
			continue
		}
		seen[key] = true
		for _, i := range x.texts[key] {
			if hits[i]++; hits[i] == (x.counts[i]+1)/2 {
				matches = append(matches, i)
			}
		}
	}
	return matches
}
