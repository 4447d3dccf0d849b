package vectors

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf8"
)

var fastTextMagic = binary.LittleEndian.AppendUint32(nil, 793712314)

const maxGram = 64

// fastTextHeader is the start of a .bin file, up to its dictionary's entries.
type fastTextHeader struct {
	Magic, Version, Width     int32
	_                         [7]int32 // settings of the training
	Buckets, MinGram, MaxGram int32
	_                         [12]byte
	Entries, Words, Labels    int32
	Tokens, Pruned            int64
}

// readFastText reads a .bin file as far as the end of its input matrix.
func readFastText(r *bufio.Reader) (*Table, error) {
	var h fastTextHeader
	cut := func(err error) (*Table, error) {
		return nil, fmt.Errorf("the fastText file is cut short or damaged: %w", err)
	}
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return cut(err)
	}
	if h.Version < 11 || h.Version > 12 {
		return nil, fmt.Errorf("the fastText file has version %d, and only 11 and 12 are known", h.Version)
	}
	x := index{Kind: subwords, MinGram: int(h.MinGram), MaxGram: int(h.MaxGram)}
	for i := range h.Entries {
		word, err := r.ReadSlice(0)
		if err == nil {
			if i < h.Words {
				x.Words = append(x.Words, string(word[:len(word)-1]))
			}
			_, err = r.Discard(9) // its count and type
		}
		if err != nil {
			return cut(err)
		}
	}
	var matrix struct {
		Quantised  bool
		Rows, Cols int64
	}
	if err := binary.Read(r, binary.LittleEndian, &matrix); err != nil {
		return cut(err)
	}
	if h.Pruned >= 0 || matrix.Quantised {
		return nil, errors.New("quantised fastText files (.ftz) are not read: give the .bin")
	}
	if h.Width < 1 || h.Width > maxWidth || matrix.Cols != int64(h.Width) || h.Buckets < 0 || matrix.Rows != int64(len(x.Words))+int64(h.Buckets) {
		return cut(errors.New("its matrix does not fit its dictionary"))
	}
	data, err := appendFloats(nil, r, int(matrix.Rows*matrix.Cols))
	if err != nil {
		return cut(err)
	}
	return newTable(x, int(h.Width), data)
}

// subwordRows returns the rows whose mean is a word's vector (Bojanowski et al., 2017).
func (t *Table) subwordRows(word string) (rows []int) {
	if row, ok := t.rowOf[word]; ok {
		rows = append(rows, row)
	}
	buckets := t.matrix.Rows - len(t.Words)
	word = "<" + word + ">"
	for start := range word {
		hash, end := uint32(2166136261), start
		for n := 1; n <= t.MaxGram && end < len(word) && buckets > 0; n++ {
			_, size := utf8.DecodeRuneInString(word[end:])
			for _, b := range []byte(word[end : end+size]) {
				hash = (hash ^ uint32(int8(b))) * 16777619 // FNV-1a, with fastText's signed bytes
			}
			if end += size; n >= t.MinGram && (n > 1 || start > 0 && end < len(word)) {
				rows = append(rows, len(t.Words)+int(hash%uint32(buckets)))
			}
		}
	}
	return rows
}
