// Package textpos converts between the byte offsets that Go strings use and the
// code point offsets that records use.
package textpos

import (
	"slices"
	"unicode/utf8"
)

// Index converts offsets into one text. Offsets outside it are clamped.
type Index struct {
	size   int
	starts []int // byte offset of each code point, then size; nil when the two kinds agree
}

// New indexes text.
func New(text string) Index {
	x := Index{size: len(text)}
	points := utf8.RuneCountInString(text)
	if points == len(text) {
		return x
	}
	x.starts = make([]int, 0, points+1)
	for i := range text {
		x.starts = append(x.starts, i)
	}
	x.starts = append(x.starts, len(text))
	return x
}

// Len returns the number of code points in the text.
func (x Index) Len() int {
	if x.starts == nil {
		return x.size
	}
	return len(x.starts) - 1
}

// Byte returns the byte offset of a code point.
func (x Index) Byte(point int) int {
	point = min(max(point, 0), x.Len())
	if x.starts == nil {
		return point
	}
	return x.starts[point]
}

// Point returns the offset of the first code point that starts at or after a byte.
func (x Index) Point(offset int) int {
	offset = min(max(offset, 0), x.size)
	if x.starts == nil {
		return offset
	}
	point, _ := slices.BinarySearch(x.starts, offset)
	return point
}
