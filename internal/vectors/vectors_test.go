package vectors

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vmihailenco/msgpack/v5"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func lookup(t *Table, word string) []float32 {
	v := make([]float32, t.Width())
	t.Lookup(v, word)
	return v
}

// The files and their answers come from fastText and SentencePiece, through bench/baselines.py.
func TestSubwordsMatchTheirLibraries(t *testing.T) {
	for file, answers := range map[string]string{"fasttext.bin": "fasttext.json", "bytepairs.txt": "bytepairs.json"} {
		var want []struct {
			Word   string
			Vector []float32
		}
		if err := json.Unmarshal(must(os.ReadFile("testdata/"+answers)), &want); err != nil || len(want) == 0 {
			t.Fatal(answers, err)
		}
		table := must(FromFile(must(must(Read("testdata/" + file)).File())))
		for _, w := range want {
			got := lookup(table, w.Word)
			if !slices.EqualFunc(got, w.Vector, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-6 }) {
				t.Errorf("%s: %q is %v, want %v", file, w.Word, got, w.Vector)
			}
		}
	}
}

func TestRandomTablesSurviveEveryFormat(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		width, want := 2+rng.IntN(5), map[string][]float32{}
		var text, raw []byte
		for i := range 1 + rng.IntN(8) {
			word := fmt.Sprint([]string{"fern", "é", "植", "\u00a0", "-1."}[rng.IntN(5)], i, "x")
			text, raw = append(text, word...), append(append(raw, word...), ' ')
			for range width {
				v := float32(rng.NormFloat64())
				want[word] = append(want[word], v)
				text, raw = fmt.Append(text, " ", v), binary.LittleEndian.AppendUint32(raw, math.Float32bits(v))
			}
			text, raw = append(text, " \r\n"[rng.IntN(3):]...), append(raw, "\n"[rng.IntN(2):]...)
		}
		header := fmt.Sprintln(len(want), width)
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		must(w.Write(text))
		w.Close()
		for name, file := range map[string]string{
			"GloVe": string(text), "gzip": zipped.String(), "word2vec": "\ufeff" + header + string(text), "binary": header + string(raw),
		} {
			table, err := decode(strings.NewReader(file))
			if err != nil {
				t.Fatalf("%s: %v in %q", name, err, file)
			}
			for word, vector := range want {
				if got := lookup(table, word); !slices.Equal(got, vector) {
					t.Fatalf("%s: %q is %v, want %v", name, word, got, vector)
				}
			}
		}
	}
}

func TestLookupFallsBackOnOtherSpellings(t *testing.T) {
	table := must(decode(strings.NewReader("fern 1 1\nFern 2 2\n. . . 3 3\nco# 4 4\nParis 5 5\n")))
	for word, want := range map[string]float32{"Fern": 2, "FERN": 1, ". . .": 3, "CO2": 4, "paris": 5, "moss": 0} {
		if got := lookup(table, word)[0]; got != want {
			t.Errorf("%q is %g, want %g", word, got, want)
		}
	}
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	fastText := string(must(os.ReadFile("testdata/fasttext.bin")))
	for file, want := range map[string]string{
		"":                       "no vectors",
		"a 1 2\nb 3\n":           "line 2 has 2 fields",
		"2 2\na 1 2\nb 3 x\n":    `line 3: "x" is not a number`,
		"3 2\na 1 2\n":           "promises 3 vectors",
		"a 1 2\nb NaN 2\n":       "vector 2 holds NaN",
		"1 2\na \x00\x00\x80":    "vector 1 is cut short",
		"PK\x03\x04glove.6B.txt": "unpack it",
		fastText[:1500]:          "cut short",
	} {
		if _, err := decode(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", file, err, want)
		}
	}
}

func spacyFolder(rows, array []byte) fstest.MapFS {
	return fstest.MapFS{
		"model-1.0/vocab/key2row":      {Data: rows},
		"model-1.0/vocab/strings.json": {Data: []byte(`["tea", "coffee", "I", "love"]`)},
		"model-1.0/vocab/vectors":      {Data: array},
	}
}

// The hashes are those that spaCy's documentation prints for "coffee" and "love".
var (
	spacyRows  = must(msgpack.Marshal(map[uint64]int{3197928453018144401: 1, 3702023516439754181: 0}))
	spacyArray = must(binary.Append([]byte("\x93NUMPY\x01\x00v\x00{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }  \n"), binary.LittleEndian, []float32{1, 2, 3, 4}))
)

func TestSpacyFolder(t *testing.T) {
	table := must(readSpacy(spacyFolder(spacyRows, spacyArray)))
	if got := slices.Concat(lookup(table, "coffee"), lookup(table, "love"), lookup(table, "tea")); !slices.Equal(got, []float32{3, 4, 1, 2, 0, 0}) {
		t.Errorf("got %v", got)
	}
	if _, err := readSpacy(spacyFolder(spacyRows, spacyArray[:len(spacyArray)-1])); err == nil || !strings.Contains(err.Error(), "vocab/vectors: the file is cut short") {
		t.Errorf("a short array: got %v", err)
	}
}

func checkUsable(t *testing.T, table *Table) {
	t.Helper()
	for _, word := range []string{"", "coffee", "Fé\xff9"} {
		if got, want := lookup(must(FromFile(must(table.File()))), word), lookup(table, word); len(got) != len(want) {
			t.Errorf("%q is %v once stored, and was %v", word, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("a 1 2\nb 3 4\n"))
	f.Add([]byte("1 1\na \x00\x00\x80\x3f"))
	f.Add(must(os.ReadFile("testdata/fasttext.bin")))
	f.Add(must(os.ReadFile("testdata/bytepairs.txt")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if table, err := decode(bytes.NewReader(data)); err == nil {
			checkUsable(t, table)
		}
	})
}

func FuzzSpacy(f *testing.F) {
	f.Add(spacyRows, spacyArray)
	f.Fuzz(func(t *testing.T, rows, array []byte) {
		if table, err := readSpacy(spacyFolder(rows, array)); err == nil {
			checkUsable(t, table)
		}
	})
}
