package tokenize

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The tokenizers under testdata, with the pieces that transformers gives, come from bench/fixtures.py.
var fixtures = []string{"uncased", "cased", "accented", "bpe", "bpe-prefix"}

func fixture(name string) fs.FS { return os.DirFS(filepath.Join("testdata", name)) }

func mustSpec(tb testing.TB, fsys fs.FS) Spec {
	tb.Helper()
	spec, err := ReadSpec(fsys)
	if err != nil {
		tb.Fatal(err)
	}
	return spec
}

// load passes the Spec through JSON, as a model does.
func load(tb testing.TB, fsys fs.FS) *Tokenizer {
	tb.Helper()
	stored, err := json.Marshal(mustSpec(tb, fsys))
	if err != nil {
		tb.Fatal(err)
	}
	var spec Spec
	if err := json.Unmarshal(stored, &spec); err != nil {
		tb.Fatal(err)
	}
	t, err := New(spec)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

type sample struct {
	Text   string
	Tokens [][3]int
}

func samples(tb testing.TB, name string) []sample {
	tb.Helper()
	var all []sample
	if err := json.Unmarshal([]byte(read(tb, filepath.Join("testdata", name, "pieces.json"))), &all); err != nil || len(all) == 0 {
		tb.Fatalf("%d samples, error %v", len(all), err)
	}
	return all
}

func TestPiecesMatchTransformers(t *testing.T) {
	for _, name := range fixtures {
		tok := load(t, fixture(name))
		for _, s := range samples(t, name) {
			var got [][3]int
			for _, p := range tok.Append(nil, s.Text) {
				got = append(got, [3]int{int(p.ID), p.Start, p.End})
			}
			if !slices.Equal(got, s.Tokens) {
				t.Errorf("%s: %+q\n got %v\nwant %v", name, s.Text, got, s.Tokens)
			}
		}
	}
}

func TestAccentsKeepOriginalOffsets(t *testing.T) {
	text := read(t, "testdata/case18/text.txt") // "Purée purée helps."
	spec := mustSpec(t, fixture("case18"))
	for _, c := range []struct {
		uncased bool
		want    []Token // in code points
	}{
		{true, []Token{{5, 0, 5}, {5, 6, 12}, {6, 13, 17}, {7, 17, 18}, {8, 18, 19}}},
		{false, []Token{{1, 0, 5}, {1, 6, 12}, {6, 13, 17}, {7, 17, 18}, {8, 18, 19}}},
	} {
		spec.Lowercase, spec.StripAccents = c.uncased, c.uncased
		tok, err := New(spec)
		if err != nil {
			t.Fatal(err)
		}
		got := tok.Append(nil, text)
		for i, p := range got {
			got[i] = Token{p.ID, utf8.RuneCountInString(text[:p.Start]), utf8.RuneCountInString(text[:p.End])}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("uncased=%v: got %v, want %v", c.uncased, got, c.want)
		}
	}
}

func TestBoundsAndSize(t *testing.T) {
	for name, want := range map[string][3]int32{"case18": {2, 3, 9}, "bpe": {0, 2, 520}} {
		tok := load(t, fixture(name))
		first, last := tok.Bounds()
		if got := [3]int32{first, last, int32(tok.Size())}; got != want {
			t.Errorf("%s: first, last and size are %v, want %v", name, got, want)
		}
	}
}

// checkInvariants holds for any text, valid UTF-8 or not.
func checkInvariants(t *testing.T, tok *Tokenizer, text string) {
	t.Helper()
	boundary := map[int]bool{len(text): true}
	for i := range text {
		boundary[i] = true
	}
	sentinel := Token{ID: -1}
	pieces := tok.Append([]Token{sentinel}, text)
	if pieces[0] != sentinel {
		t.Fatalf("%+q: Append changed what dst held", text)
	}
	first, last := tok.Bounds()
	for i, p := range pieces[1:] {
		before := pieces[i]
		if p.ID < 0 || int(p.ID) >= tok.Size() || p.ID == first || p.ID == last {
			t.Fatalf("%+q: piece %d has id %d", text, i, p.ID)
		}
		if !boundary[p.Start] || !boundary[p.End] || p.Start > p.End || p.Start < before.Start || p.End < before.End {
			t.Fatalf("%+q: piece %v after %v", text, p, before)
		}
	}
}

func TestRandomTexts(t *testing.T) {
	parts := []string{" ", " ", "\n", "fern", "A", "'s", "'", ".", "é", "\u0301", "İ", "≠", "蕨", "고", "🌿", "\u00a0", "\u200b", "\xff", "\xe8\x95", "\x80", "7", "[SEP]", "</s>"}
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range fixtures {
		tok := load(t, fixture(name))
		for range 1000 {
			var text strings.Builder
			for range rng.IntN(12) {
				text.WriteString(parts[rng.IntN(len(parts))])
			}
			checkInvariants(t, tok, text.String())
		}
	}
}

// Quadratic work on these would take hours.
func TestHugeWord(t *testing.T) {
	word := strings.Repeat("ferns", 100_000)
	if got, want := load(t, fixture("uncased")).Append(nil, word), []Token{{1, 0, len(word)}}; !slices.Equal(got, want) {
		t.Errorf("WordPiece gave %d pieces, want %v", len(got), want)
	}
	pieces, end := load(t, fixture("bpe")).Append(nil, word), 0
	for _, p := range pieces {
		if p.Start != end {
			t.Fatalf("BPE piece %v does not follow byte %d", p, end)
		}
		end = p.End
	}
	if end != len(word) || len(pieces) > len(word)/5 {
		t.Errorf("BPE gave %d pieces for %d of %d bytes", len(pieces), end, len(word))
	}
}

func TestASCIIDoesNotAllocate(t *testing.T) {
	tok, text := load(t, fixture("uncased")), "Ferns lowered indoor CO2 by 4.2% (95% CI, 1.1 to 7.3)."
	dst := tok.Append(nil, text)
	if n := testing.AllocsPerRun(10, func() { dst = tok.Append(dst[:0], text) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzAppend(f *testing.F) {
	var all []*Tokenizer
	for _, name := range fixtures {
		all = append(all, load(f, fixture(name)))
	}
	for _, s := range samples(f, "bpe") {
		f.Add(s.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tok := range all {
			checkInvariants(t, tok, text)
		}
	})
}
