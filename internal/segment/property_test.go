package segment

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
)

var fragments = []string{
	" ", " ", " ", " ", ". ", ".", "?", ":", "\n", "\n\n", "\r", "(", ")", "[", "]", "-", "—", "•", "©", "\"", "*", "#", ",", "/", "\u00a0", "。",
	"RESULTS", "Methods", "Abstract", "Funding", "Keywords", "Title", "Conclusion(s)", "AND", "The", "A", "B", "ferns", "i.v", "vs", "et al",
	"1", "2019", "p53", "é", "😀", "\xff", "(c)", "Copyright", "(ABSTRACT TRUNCATED)", "NCT00000001", "Ltd",
}

func randomText(rng *rand.Rand) string {
	var b strings.Builder
	for range rng.IntN(30) {
		b.WriteString(fragments[rng.IntN(len(fragments))])
	}
	return b.String()
}

// checkLayout holds Split to its contract on any input.
func checkLayout(t *testing.T, doc argument.Document) {
	t.Helper()
	layout := Split(&doc)
	if len(doc.Sentences) > 0 && len(layout.Sentences) != len(doc.Sentences) {
		t.Fatalf("%+v: %d sentences", doc, len(layout.Sentences))
	}
	used, done := make([]bool, len(doc.Text)), 0
	for _, s := range layout.Sentences {
		if !slices.IsSorted([]int{0, s.Start, s.Body.Start, s.Body.End, s.End, len(doc.Text)}) || s.Kind >= Kinds {
			t.Fatalf("%+v: bad sentence %+v", doc, s)
		}
		body := doc.Text[s.Body.Start:s.Body.End]
		if body != strings.TrimSpace(body) || utf8.ValidString(doc.Text) && !utf8.ValidString(body) {
			t.Fatalf("%+v: bad body %q", doc, body)
		}
		for i := s.Body.Start; i < s.Body.End; i++ {
			if used[i] {
				t.Fatalf("%+v: bodies overlap at %d", doc, i)
			}
			used[i] = true
		}
		if len(doc.Sentences) == 0 && (s.Start < done || s.Empty()) {
			t.Fatalf("%+v: sentence %+v is empty or out of order", doc, s)
		}
		done = s.End
	}
	done = 0
	for _, s := range layout.Sections {
		if len(doc.Sections) == 0 && (s.Start < done || s.End <= s.Start || s.End > utf8.RuneCountInString(doc.Text)) {
			t.Fatalf("%+v: bad section %+v", doc, s)
		}
		done = s.End
	}
}

func TestSplitKeepsItsContract(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 30000 {
		doc := argument.Document{Text: randomText(rng)}
		offset := func() int { return rng.IntN(len(doc.Text)+10) - 5 }
		for range i % 2 * rng.IntN(4) {
			doc.Sentences = append(doc.Sentences, argument.Sentence{Start: offset(), End: offset()})
		}
		for range i % 3 * rng.IntN(2) {
			doc.Sections = append(doc.Sections, argument.Section{Label: randomText(rng), Start: offset(), End: offset()})
		}
		checkLayout(t, doc)
	}
}

func TestWordsFollowTheirDefinition(t *testing.T) {
	definition := regexp.MustCompile(`[\p{L}\p{N}_]+|[^\s\p{Z}]`)
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		text := randomText(rng)
		var want []Span
		for _, m := range definition.FindAllStringIndex(text, -1) {
			want = append(want, Span{m[0], m[1]})
		}
		if got := Words(text); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}

const sample = "BACKGROUND: Stale air harms sleep (Moss et al. 2019). METHODS: Forty clerks had ferns vs. none for 6 weeks. " +
	"RESULTS: Patients with ferns slept 0.4 h longer (95% CI 0.1 to 0.7; P = .02). The effect did not depend on age or season. " +
	"CONCLUSIONS: Ferns may improve sleep in office workers. "

func FuzzSplit(f *testing.F) {
	f.Add(sample+"© 2020 Frond Ltd.", 0, 0)
	f.Add("AbstractBackgroundAir.\n\n1. Methods\nP =. 04 (ABSTRACT TRUNCATED)", 3, 99)
	f.Fuzz(func(t *testing.T, text string, start, end int) {
		checkLayout(t, argument.Document{Text: text})
		checkLayout(t, argument.Document{Text: text, Sentences: []argument.Sentence{{Start: start, End: end}, {Start: 2, End: 20}}})
		checkLayout(t, argument.Document{Text: text, Sections: []argument.Section{{Label: "Results", Start: start, End: end}}})
	})
}

// BenchmarkSplit runs prose beside texts that would show a cost that is not linear.
func BenchmarkSplit(b *testing.B) {
	for _, unit := range []string{sample, "(", ".", "a.", "A ", "\n", " .", "Results: ", "RESULTS ", "vs. ", "a\n", "© 2019 ", "1. ", "•", ".)", "x Results"} {
		doc := argument.Document{Text: strings.Repeat(unit, 1<<18/len(unit))}
		b.Run(unit[:min(len(unit), 10)], func(b *testing.B) {
			b.SetBytes(int64(len(doc.Text)))
			for b.Loop() {
				Split(&doc)
			}
		})
	}
}
