package score

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/segment"
)

// Expected figures are worked out in the comments beside them.

// letters has one-letter words, so that word i is code point 2i.
const letters = "à b c d e f g h i j k l m n o p"

func claim(id string, first, last int) argument.Component {
	return argument.Component{ID: id, Type: argument.Claim, Start: 2 * first, End: 2*last + 1}
}

func evidence(id string, first, last int) argument.Component {
	c := claim(id, first, last)
	c.Type = argument.Evidence
	return c
}

// text builds a document; "A>B" is support and "A!B" attack.
func text(links string, components ...argument.Component) []argument.Document {
	doc := argument.Document{Text: letters, Components: components}
	for link := range strings.FieldsSeq(links) {
		r := argument.Relation{Source: link[:1], Target: link[2:], Type: argument.Support, Score: 0.5}
		if link[1] == '!' {
			r.Type = argument.Attack
		}
		doc.Relations = append(doc.Relations, r)
	}
	return []argument.Document{doc}
}

// near compares two structs of figures, field by field.
func near[T any](t *testing.T, got, want T, tolerance float64) {
	t.Helper()
	g, w := reflect.ValueOf(got), reflect.ValueOf(want)
	for i := range g.NumField() {
		if !(math.Abs(g.Field(i).Float()-w.Field(i).Float()) <= tolerance) {
			t.Errorf("%s is %v, want %v", g.Type().Field(i).Name, g.Field(i), w.Field(i))
		}
	}
}

func TestComponents(t *testing.T) {
	gold := text("", evidence("A", 0, 3), claim("B", 6, 9), claim("C", 12, 13))
	pred := text("", evidence("A", 1, 3), claim("B", 6, 9), evidence("C", 12, 13))
	// Right/predicted/gold: O 6/7/6, B-Claim 1/1/2, I-Claim 3/3/4, B-Evidence 0/2/1, I-Evidence 2/3/3.
	near(t, Components(gold, pred), ComponentScores{
		TokenMacro: 100 * (12./13 + 2./3 + 6./7 + 0 + 4./6) / 5,
		TokenMicro: 100 * 12. / 16,
		ClaimF1:    100 * 8. / 10,
		EvidenceF1: 100 * 4. / 9,
		SpanF1:     100 * 2. / 3, // A shares 3 words of 4; C has the wrong type
		ExactF1:    100 * 1. / 3,
	}, 1e-9)
	near(t, Components(gold, gold), ComponentScores{100, 100, 100, 100, 100, 100}, 0)
	near(t, Components(gold, nil), ComponentScores{TokenMacro: 100 * (12. / 22) / 5, TokenMicro: 100 * 6. / 16}, 1e-9)
	near(t, Components(nil, nil), ComponentScores{}, 0)
}

func TestMatch(t *testing.T) {
	for name, c := range map[string]struct {
		pred []argument.Component
		want []int
	}{
		"6 of 8 words":            {[]argument.Component{claim("", 2, 7)}, []int{0}},
		"5 of 8 words":            {[]argument.Component{claim("", 3, 7)}, []int{-1}},
		"the longer span counts":  {[]argument.Component{claim("", 0, 10)}, []int{-1}},
		"one to one, best first":  {[]argument.Component{claim("", 1, 7), claim("", 0, 7)}, []int{-1, 0}},
		"offsets beyond the text": {[]argument.Component{claim("", 90, 99), claim("", 7, -3)}, []int{-1, -1}},
	} {
		if got := Match(&text("", claim("", 0, 7))[0], &text("", c.pred...)[0]); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestPaperProtocolCountsPieces(t *testing.T) {
	gold := argument.Document{Text: "abc d e", Components: []argument.Component{{Type: argument.Claim, Start: 0, End: 5}}}
	pred := argument.Document{Text: gold.Text, Components: []argument.Component{{Type: argument.Claim, Start: 0, End: 7}}}
	var pieces []segment.Span
	for _, start := range []int{0, 1, 2, 4, 6} {
		pieces = append(pieces, segment.Span{Start: start, End: start + 1})
	}
	counts := CountComponents(&gold, &pred, pieces)
	// B-Claim 3/3/3, I-Claim 1/2/1, O 0/0/1, and padding.
	near(t, counts.PaperScores(), ComponentScores{TokenMacro: 100 * (1 + 2./3 + 0 + 1) / 4, TokenMicro: 80, ClaimF1: 100 * 8. / 9}, 1e-9)
}

func TestRelationsEndToEnd(t *testing.T) {
	gold := text("A>C B!C D>C A>C", evidence("A", 0, 1), evidence("B", 2, 3), claim("C", 4, 5), evidence("D", 6, 7))
	pred := text("a>c b>c e>c a!b a>z", claim("c", 4, 5), evidence("a", 0, 1), evidence("b", 2, 3), evidence("e", 10, 11))
	// Six pairs of matched components. Support 1/3/2, attack 0/1/1, none 3/3/4.
	near(t, Relations(gold, pred), RelationScores{
		Macro: 100 * (2./5 + 0 + 6./7) / 3, Micro: 100 * 2. / 7, Support: 40, None: 100 * 6. / 7,
	}, 1e-9)
	near(t, Relations(gold, gold), RelationScores{100, 100, 100, 100, 100}, 0)
	want := []Outcome{{0.5, true}, {0.5, false}, {0.5, false}, {0.5, false}}
	if got := RelationOutcomes(gold, pred); !slices.Equal(got, want) {
		t.Errorf("outcomes %v, want %v", got, want)
	}
}

func TestLastLinks(t *testing.T) {
	if got, want := LastLinks(text("A>B C>B A!C")[0].Relations), text("C>B A!C")[0].Relations; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRolesWithOtherSentences(t *testing.T) {
	gold := []argument.Document{{Sentences: []argument.Sentence{
		{Start: 0, End: 10, Role: "none"}, {Start: 11, End: 11, Role: "claim"}, {Start: 12, End: 20, Role: "evidence"},
		{Start: 21, End: 30, Role: "claim"}, {Start: 31, End: 40},
	}}}
	pred := []argument.Document{{Sentences: []argument.Sentence{
		{Start: 0, End: 22, Role: "evidence", Score: 0.6}, {Start: 23, End: 40, Role: "claim", Score: 0.9},
	}}}
	got := Roles(gold, pred)
	near(t, got.Claim, PRF{100, 50, 200. / 3}, 1e-9)
	near(t, got.Evidence, PRF{50, 100, 200. / 3}, 1e-9)
	if got, want := RoleOutcomes(gold, pred), []Outcome{{0.6, false}, {0.6, true}, {0.9, true}}; !slices.Equal(got, want) {
		t.Errorf("outcomes %v, want %v", got, want)
	}
}

func TestExpectedCalibrationError(t *testing.T) {
	c := Calibrate([]Outcome{{1, true}, {0.9, false}, {0, true}})
	other := Calibrate([]Outcome{{0.62, true}, {0.68, true}})
	c.Add(&other)
	// Half the scores have mean 0.95 and are 50% right; half 0.65 and 100%.
	if got := c.ECE(); math.Abs(got-(0.45+0.35)/2) > 1e-12 || c.Count != 4 {
		t.Errorf("ECE %v over %d outcomes", got, c.Count)
	}
}
