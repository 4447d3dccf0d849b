// Package vectors reads static word vectors, and looks words up in them: GloVe
// and word2vec files, fastText with its subwords, BPEmb, and spaCy's vocabulary.
package vectors

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/tensorfile"
)

// The ways in which a table gives a word its vector.
const (
	wholeWords = "words"     // the word's row, or zeros
	subwords   = "fasttext"  // the mean of its row, if it has one, and its character n-grams' rows
	bytePairs  = "bytepairs" // the rows of its first and last piece, side by side
)

// index is all of a table but its numbers.
type index struct {
	Kind  string   `json:"kind"`
	Words []string `json:"words"`
	Rows  []int32  `json:"rows,omitempty"` // of each word; if absent, its place in Words
	// The lengths of fastText's n-grams, whose rows follow those of the words.
	MinGram int `json:"min_gram,omitempty"`
	MaxGram int `json:"max_gram,omitempty"`
}

// Table is a set of vectors. It is safe for concurrent use.
type Table struct {
	index
	matrix kernel.Matrix
	rowOf  map[string]int
}

func newTable(x index, width int, data []float32) (*Table, error) {
	if width < 1 || len(data) == 0 {
		return nil, errors.New("it holds no vectors")
	}
	t := &Table{x, kernel.Dense(len(data)/width, width, data), make(map[string]int, len(x.Words))}
	if x.Rows != nil && len(x.Rows) != len(x.Words) || x.MinGram < 0 || x.MaxGram > maxGram {
		return nil, errors.New("its index is damaged")
	}
	for i, word := range x.Words {
		row := i
		if x.Rows != nil {
			row = int(x.Rows[i])
		}
		if row < 0 || row >= t.matrix.Rows {
			return nil, fmt.Errorf("the word %.40q has row %d of %d", word, row, t.matrix.Rows)
		}
		if _, repeated := t.rowOf[word]; !repeated {
			t.rowOf[word] = row
		}
	}
	for i, v := range data {
		if v-v != 0 {
			return nil, fmt.Errorf("vector %d holds %v", i/width+1, v)
		}
	}
	return t, nil
}

// Width returns the length of a word's vector.
func (t *Table) Width() int {
	if t.Kind == bytePairs {
		return 2 * t.matrix.Cols
	}
	return t.matrix.Cols
}

var digit = regexp.MustCompile(`\d`)

// Lookup sets dst to a word's vector, and reports whether the table has one.
func (t *Table) Lookup(dst []float32, word string) bool {
	clear(dst)
	switch t.Kind {
	case subwords:
		rows := t.subwordRows(word)
		for _, row := range rows {
			kernel.Axpy(dst, 1/float32(len(rows)), t.matrix.Row(row))
		}
		return len(rows) > 0
	case bytePairs:
		first, last := t.outerPieces(digit.ReplaceAllString(strings.ToLower(word), "0"))
		copy(dst[copy(dst, t.matrix.Row(first)):], t.matrix.Row(last))
		return true
	}
	for _, spell := range spellings {
		if row, ok := t.rowOf[spell(word)]; ok {
			copy(dst, t.matrix.Row(row))
			return true
		}
	}
	return false
}

// spellings are tried in turn. Published tables lower their words, or mask their digits.
var spellings = []func(string) string{
	func(word string) string { return word },
	strings.ToLower,
	func(word string) string { return digit.ReplaceAllString(strings.ToLower(word), "#") },
	func(word string) string { return digit.ReplaceAllString(strings.ToLower(word), "0") },
	func(word string) string {
		first, size := utf8.DecodeRuneInString(word)
		return string(unicode.ToUpper(first)) + word[size:]
	},
}

const tensorName, indexName = "vectors", "index"

// File returns the table in the form that a model stores.
func (t *Table) File() (tensorfile.File, error) {
	x, err := json.Marshal(t.index)
	return tensorfile.File{
		Tensors: map[string]tensorfile.Tensor{tensorName: {Shape: []int{t.matrix.Rows, t.matrix.Cols}, F32: t.matrix.Data}},
		Meta:    map[string]string{indexName: string(x)},
	}, err
}

// FromFile is the reverse of [Table.File].
func FromFile(f tensorfile.File) (*Table, error) {
	var x index
	tensor := f.Tensors[tensorName]
	if err := json.Unmarshal([]byte(f.Meta[indexName]), &x); err != nil || len(tensor.Shape) != 2 {
		return nil, errors.New("not a stored table of word vectors")
	}
	return newTable(x, tensor.Shape[1], tensor.F32)
}
