package sdg

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/argmine/argmine/argument"
)

// terms returns what a query matches in doc, joined by bars.
func terms(query string, syntax dialect, doc argument.Document) (string, error) {
	target, err := newTarget("1.1", "", []string{query}, syntax)
	if err != nil {
		return "", err
	}
	for _, tag := range newVocabulary([]Target{target}).Tag(doc).SDG {
		return strings.Join(tag.Terms, "|"), nil
	}
	return "", nil
}

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		syntax            dialect
		query, text, want string
	}{
		{native, "solar panels", "A Solar-Panel, two solar\npanels.", "Solar-Panel"},
		{native, "solar panels", "It was solar. Panels met.", ""},
		{native, "policy, calorie, headache, mosquito, child", "policies, calories, headaches, mosquitoes, children", "policies|calories|headaches|mosquitoes|children"},
		{native, "labour organisation, anemia", "Labor Organizations and anaemia", "Labor Organizations|anaemia"},
		{native, "women's rights", "women’s rights", "women’s rights"},
		{native, "nino, CO2, PM2.5", "𝑝 El Niño, CO₂ and PM2.5", "Niño|PM2.5"},
		{native, "co2", "CO₂", "CO₂"},
		{native, "AIDS, NCDs", "Hearing aids and an NCD", "NCD"},
		{native, "aid, right", "AIDS and rights", ""},
		{native, "irrigat* canal*", "irrigation canals", "irrigation canals"},
		{native, "rain", "brain rainfall", ""},
		{native, "water, clean water", "clean water", "clean water"},
		{native, "fern W/2 (oak, elm)", "elm and a fern", "elm|fern"},
		{native, "fern W/2 oak", "fern a b c oak", ""},
		{native, "fern W/2 fern", "fern", ""},
		{native, "fern PRE/1 oak", "oak fern", ""},
		{native, "fern AND oak", "oak, then fern", "oak|fern"},
		{native, "(fern AND oak), elm", "fern elm", "elm"},
		{native, "fern NOT oak", "fern oak", ""},
		{native, "fern AND NOT oak", "fern elm", "fern"},
		{native, `"not in work", salt and pepper`, "not in work; salt or pepper", "not in work"},
		{scopus, `"fern" OR "moss" AND "oak"`, "fern", ""},
		{scopus, `"fern" AND NOT "moss" AND "oak"`, "fern moss", "fern"},
		{scopus, `TITLE-ABS-KEY(fern oak) or {elm}`, "oak and fern", "oak|fern"},
		{scopus, `"HIV" w/1 "test*" W/1 "kit"`, "hiv testing kits", "hiv testing kits"},
	} {
		if got, err := terms(c.query, c.syntax, argument.Document{Text: c.text}); got != c.want || err != nil {
			t.Errorf("%s in %q: got %q, %v; want %q", c.query, c.text, got, err, c.want)
		}
	}
}

func TestFieldsJoinOnlyByAND(t *testing.T) {
	doc := argument.Document{Title: "fern", Text: "oak", Keywords: []string{"elm", "ash"}}
	for query, want := range map[string]string{"fern AND oak AND ash": "fern|oak|ash", "fern oak, elm ash": "", "fern W/255 oak": ""} {
		if got, err := terms(query, native, doc); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", query, got, err, want)
		}
	}
}

func TestBadQueries(t *testing.T) {
	for query, want := range map[string]string{
		"(fern":                 "not closed",
		"fern)":                 "not opened",
		`"fern`:                 "quotation is not closed",
		"fern,":                 "term is missing",
		"NOT fern":              "term is missing",
		"fern (oak)":            "is missing before",
		"fern, moss AND oak":    "add brackets",
		"fern AND moss, oak":    "add brackets",
		"fern W/999 oak":        "too far",
		"wom*n":                 "only a final *",
		"*":                     "no letter or digit",
		strings.Repeat("(", 99): "nested deeper",
	} {
		if _, err := parse(query, native); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
}

func TestQueryForServices(t *testing.T) {
	for _, c := range []struct{ line, pubMed, europePMC, openAlex string }{
		{
			"labour laws",
			`"labour laws"[tiab] OR "labor laws"[tiab] OR "labour law"[tiab] OR "labor law"[tiab]`,
			`"labour laws" OR "labor laws" OR "labour law" OR "labor law"`, `"labour laws" OR "labor laws" OR "labour law" OR "labor law"`,
		},
		{
			"fern W/2 (oak, elm)", `"fern oak"[tiab:~2] OR "fern elm"[tiab:~2]`,
			`("fern" AND ("oak" OR "elm"))`, `("fern" AND ("oak" OR "elm"))`,
		},
		{
			"wind farm* W/2 cost*", `("wind farm*"[tiab] AND "cost*"[tiab])`,
			`(("wind" AND farm*) AND cost*)`, `("wind farm" AND "cost")`,
		},
		{"fern NOT oak NOT (elm W/1 ash)", `("fern"[tiab] NOT "oak"[tiab])`, `("fern" NOT "oak")`, `("fern" NOT "oak")`},
	} {
		target, err := newTarget("1.1", "", []string{c.line}, native)
		if err != nil {
			t.Fatal(err)
		}
		for service, want := range map[string]string{PubMed: c.pubMed, EuropePMC: "TITLE_ABS:(" + c.europePMC + ")", OpenAlex: c.openAlex} {
			if got := target.Query(service); got != want {
				t.Errorf("%s for %s:\ngot  %s\nwant %s", c.line, service, got, want)
			}
		}
	}
}

var plants = rapid.SampledFrom([]string{"fern", "moss", "oak", "elm", "ash"})

// randomQuery returns a query and, worked out directly, whether it is true of words.
func randomQuery(t *rapid.T, words []string, depth int) (string, bool) {
	kind := rapid.IntRange(0, 4).Draw(t, "kind")
	if depth == 0 || kind == 0 {
		phrase := strings.Join(rapid.SliceOfN(plants, 1, 2).Draw(t, "phrase"), " ")
		return `"` + phrase + `"`, strings.Contains(strings.Join(words, " "), phrase)
	}
	if kind == 1 {
		a, b, gap := plants.Draw(t, "a"), plants.Draw(t, "b"), rapid.IntRange(0, 3).Draw(t, "gap")
		found := false
		for i, w := range words {
			after := words[i+1 : min(i+2+gap, len(words))]
			found = found || w == a && slices.Contains(after, b) || w == b && slices.Contains(after, a)
		}
		return fmt.Sprintf("(%s W/%d %s)", a, gap, b), found
	}
	left, l := randomQuery(t, words, depth-1)
	right, r := randomQuery(t, words, depth-1)
	return "(" + left + []string{" OR ", " AND ", " AND NOT "}[kind-2] + right + ")", []bool{l || r, l && r, l && !r}[kind-2]
}

func TestMatchingAgreesWithTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(plants, 0, 9).Draw(t, "words")
		query, want := randomQuery(t, words, 3)
		for _, syntax := range []dialect{native, scopus} {
			if got, err := terms(query, syntax, argument.Document{Text: strings.Join(words, " ")}); err != nil || (got != "") != want {
				t.Fatalf("%s in %q: got %q, %v; want a match: %t", query, words, got, err, want)
			}
		}
	})
}

func FuzzQuery(f *testing.F) {
	f.Add(`(fern*, "tree fern") W/3 OAK`, "Tree ferns’s by an OAK.")
	f.Add(`TITLE-ABS-KEY({a} and not b)`, "a\xff")
	f.Fuzz(func(t *testing.T, query, text string) {
		for _, syntax := range []dialect{native, scopus} {
			target, err := newTarget("1.1", "", []string{query}, syntax)
			if err != nil {
				continue
			}
			if written := target.Query(OpenAlex); strings.Count(written, `"`)%2 != 0 {
				t.Errorf("%q became %q", query, written)
			}
			for _, tag := range newVocabulary([]Target{target}).Tag(argument.Document{Text: text}).SDG {
				if len(tag.Terms) == 0 || !strings.Contains(oneLine(text), tag.Terms[0]) {
					t.Errorf("terms %q are not from %q", tag.Terms, text)
				}
			}
		}
	})
}
