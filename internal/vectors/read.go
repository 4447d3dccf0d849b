package vectors

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on what a file may claim, far above any published table.
const (
	maxWidth = 1 << 14
	maxLine  = 1 << 20
)

// Read reads a file of vectors, plain or gzipped, or a spaCy model's folder. It
// tells the formats apart by their content. A damaged vector is an error, since
// a model trained on part of a table would pass for one trained on all of it.
func Read(path string) (t *Table, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, statErr := f.Stat(); statErr == nil && info.IsDir() {
		t, err = readSpacy(os.DirFS(path))
	} else {
		t, err = decode(f)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func decode(from io.Reader) (*Table, error) {
	r := bufio.NewReaderSize(from, maxLine)
	if start, _ := r.Peek(2); string(start) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return nil, err
		}
		r = bufio.NewReaderSize(unzipped, maxLine)
	}
	start, _ := r.Peek(maxLine / 2)
	switch {
	case bytes.HasPrefix(start, fastTextMagic):
		return readFastText(r)
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), len(start) > 262 && string(start[257:262]) == "ustar":
		return nil, errors.New("this is an archive: unpack it, and name the file of vectors in it")
	case bytes.HasPrefix(start, []byte("\xff\xfe")), bytes.HasPrefix(start, []byte("\xfe\xff")):
		return nil, errors.New("this is UTF-16 text: save it as UTF-8")
	}
	text := bytes.TrimPrefix(start, []byte("\ufeff"))
	header, rest, _ := bytes.Cut(text, []byte("\n"))
	count, width, hasHeader := parseHeader(string(header))
	skip, read := len(start)-len(text), readText
	if hasHeader {
		if skip += len(header) + 1; !startsWithText(rest) {
			read = readBinary
		}
	}
	_, _ = r.Discard(skip) // they were peeked at
	words, width, data, err := read(r, width)
	if err == nil && hasHeader && len(words) != count {
		err = fmt.Errorf("the first line promises %d vectors, and there are %d: the file may be cut short", count, len(words))
	}
	if err != nil {
		return nil, err
	}
	return newTable(index{Kind: kindOf(words), Words: words}, width, data)
}

// parseHeader reads word2vec's first line. GloVe has none.
func parseHeader(line string) (count, width int, ok bool) {
	if fields := strings.Fields(line); len(fields) == 2 {
		count, err1 := strconv.Atoi(fields[0])
		width, err2 := strconv.Atoi(fields[1])
		if err1 == nil && err2 == nil && width > 0 && width <= maxWidth {
			return count, width, true
		}
	}
	return 0, 0, false
}

// startsWithText tells numbers in digits from binary ones, which soon hold a byte that text does not.
func startsWithText(data []byte) bool {
	for i, r := range string(data) {
		if i > 4096 {
			break
		}
		if r == utf8.RuneError || r < ' ' && !strings.ContainsRune("\t\r\n", r) {
			line, _, _ := strings.Cut(string(data), "\n")
			_, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(strings.TrimSpace(line), ' ')+1:]), 32)
			return err == nil && i > len(line) // an odd word in a text file
		}
	}
	return true
}

// readText reads lines of a word and its numbers. Without a width, the first line sets it.
func readText(r *bufio.Reader, width int) (words []string, _ int, data []float32, err error) {
	lines, number := bufio.NewScanner(r), min(width, 1)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		number++
		fields := strings.FieldsFunc(lines.Text(), func(r rune) bool { return r == ' ' || r == '\t' })
		if len(fields) == 0 {
			continue
		}
		if width == 0 {
			width = len(fields) - 1
		}
		// A few of GloVe's words hold spaces, so the numbers are counted from the end.
		first := len(fields) - width
		if first < 1 || width < 1 {
			return nil, 0, nil, fmt.Errorf("line %d has %d fields, and needs a word and %d numbers", number, len(fields), max(width, 1))
		}
		for _, field := range fields[first:] {
			v, err := strconv.ParseFloat(field, 32)
			if err != nil {
				return nil, 0, nil, fmt.Errorf("line %d: %.40q is not a number; give GloVe, word2vec, fastText or BPEmb vectors, or a spaCy model's folder", number, field)
			}
			data = append(data, float32(v))
		}
		words = append(words, strings.Clone(strings.Join(fields[:first], " ")))
	}
	if err := lines.Err(); err != nil {
		return nil, 0, nil, fmt.Errorf("line %d: %w", number+1, err)
	}
	return words, width, data, nil
}

// readBinary reads word2vec's binary form: a word, a space and its floats, again and again.
func readBinary(r *bufio.Reader, width int) (words []string, _ int, data []float32, err error) {
	for {
		word, err := r.ReadSlice(' ')
		if word = bytes.TrimLeft(word, "\n"); errors.Is(err, io.EOF) && len(word) == 0 {
			return words, width, data, nil
		}
		if words = append(words, strings.TrimSuffix(string(word), " ")); err == nil {
			data, err = appendFloats(data, r, width)
		}
		if err != nil {
			return nil, 0, nil, fmt.Errorf("vector %d is cut short or damaged: %w", len(words), err)
		}
	}
}

// appendFloats grows data as the bytes come, so that a false count costs no memory.
func appendFloats(data []float32, r *bufio.Reader, count int) ([]float32, error) {
	for count > 0 {
		n := min(count, r.Size()/4)
		raw, err := r.Peek(4 * n)
		if err != nil {
			return nil, err
		}
		for i := range n {
			data = append(data, math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:])))
		}
		_, _ = r.Discard(4 * n) // they were peeked at
		count -= n
	}
	return data, nil
}
