package charset

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestMixedEncodings(t *testing.T) {
	for _, c := range []struct {
		in, want        string
		legacy, garbled int
	}{
		{"é\n\x93caf\xe9\x94\xa0\xb1\xa05", "é\n“café”\u00a0±\u00a05", 2, 0},
		{"\xff\xfeh\x00\r\x00\n\x00\x35\xd8\x5d\xdc", "h\n𝑝", 0, 0},
		{"a\r\r\xe0\xe1\xe2", "a\n\nàáâ", 3, 3},
	} {
		r := NewReader(iotest.OneByteReader(strings.NewReader(c.in)), []byte(c.in))
		if got, err := io.ReadAll(r); err != nil || string(got) != c.want || r.Legacy != c.legacy || r.Garbled != c.garbled {
			t.Errorf("%q: got %q, %v, lines %d and %d", c.in, got, err, r.Legacy, r.Garbled)
		}
	}
}

func TestReadsMayEndAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringMatching(`[aé蕨𝑝\r\n]*`).Draw(t, "text")
		cut := rapid.IntRange(0, len(s)).Draw(t, "cut")
		r := NewReader(io.MultiReader(strings.NewReader(s[:cut]), strings.NewReader(s[cut:])), nil)
		if got, _ := io.ReadAll(r); string(got) != strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s) || r.Legacy != 0 {
			t.Fatalf("got %q", got)
		}
	})
}
