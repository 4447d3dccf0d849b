package vectors

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
)

// readSpacy reads the vocabulary folder in or under fsys. It has the vectors as a
// NumPy array, the row for each word's hash, and the words.
func readSpacy(fsys fs.FS) (*Table, error) {
	var found []string
	for pattern := "key2row"; len(found) == 0 && len(pattern) < len("*/*/*/*/key2row"); pattern = "*/" + pattern {
		found, _ = fs.Glob(fsys, pattern) // fails only on a bad pattern
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("a folder of vectors must hold one spaCy model, such as en_core_web_md, and this has %d", len(found))
	}
	var rowOfHash map[uint64]int32
	var words []string
	var width int
	var data []float32
	for name, parse := range map[string]func([]byte) error{
		"key2row":      func(raw []byte) (err error) { rowOfHash, err = parseRows(raw); return err },
		"strings.json": func(raw []byte) error { return json.Unmarshal(raw, &words) },
		"vectors":      func(raw []byte) (err error) { width, data, err = parseArray(raw); return err },
	} {
		name = path.Join(path.Dir(found[0]), name)
		raw, err := fs.ReadFile(fsys, name)
		if err != nil {
			return nil, err
		}
		if err := parse(raw); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	x := index{Kind: wholeWords}
	for _, word := range words {
		if row, ok := rowOfHash[murmur64(word)]; ok {
			x.Words, x.Rows = append(x.Words, word), append(x.Rows, row)
		}
	}
	if x.Words == nil {
		return nil, errors.New("this spaCy model has no table of word vectors: use an md or lg one")
	}
	return newTable(x, width, data)
}

func parseRows(raw []byte) (map[uint64]int32, error) {
	rows, d := map[uint64]int32{}, msgpack.NewDecoder(bytes.NewReader(raw))
	count, err := d.DecodeMapLen()
	for ; err == nil && count > 0; count-- {
		var hash uint64
		if hash, err = d.DecodeUint64(); err == nil {
			rows[hash], err = d.DecodeInt32()
		}
	}
	return rows, err
}

var arrayHeader = regexp.MustCompile(`^\{'descr': '<f4', 'fortran_order': False, 'shape': \((\d{1,9}), (\d{1,4})\), \} *\n`)

// parseArray reads a row-major float32 matrix in version 1 of NumPy's format.
func parseArray(raw []byte) (width int, data []float32, err error) {
	const prefix = len("\x93NUMPY") + 4 // then the version and the header's length
	m := arrayHeader.FindSubmatch(raw[min(prefix, len(raw)):])
	if m == nil {
		return 0, nil, errors.New("not a NumPy matrix of float32")
	}
	rows, _ := strconv.Atoi(string(m[1]))
	width, _ = strconv.Atoi(string(m[2]))
	if data, err = appendFloats(nil, bufio.NewReader(bytes.NewReader(raw[prefix+len(m[0]):])), rows*width); err != nil {
		return 0, nil, fmt.Errorf("the file is cut short: %w", err)
	}
	return width, data, nil
}

// murmur64 is MurmurHash64A with a seed of one, by which spaCy knows a string.
func murmur64(word string) uint64 {
	const m, r = 0xc6a4a7935bd1e995, 47
	data := []byte(word)
	h := 1 ^ uint64(len(data))*m
	for ; len(data) >= 8; data = data[8:] {
		k := binary.LittleEndian.Uint64(data) * m
		h = (h ^ (k^k>>r)*m) * m
	}
	if len(data) > 0 {
		var tail [8]byte
		copy(tail[:], data)
		h = (h ^ binary.LittleEndian.Uint64(tail[:])) * m
	}
	h = (h ^ h>>r) * m
	return h ^ h>>r
}
