package question

import (
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	synonyms, err := ParseSynonyms("# outcomes\nheart attack, MI\n")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"What is the effect of aspirin or heparin on death or on stroke?": "(aspirin OR heparin) AND (death OR stroke)",
		"aspirin, heparin or warfarin in AS":                              "(aspirin OR heparin OR warfarin) AND AS",
		`"quality of life" -cancer cardio*`:                               `"quality of life" AND cardio* NOT cancer`,
		"aspirin after heart attacks":                                     `aspirin AND ("heart attack" OR MI)`,
		"(a1 b1) or c1":                                                   "(a1 AND b1) OR c1",
		"effects":                                                         "effects",
		"":                                                                "",
		"NOT x":                                                           "error: NOT needs",
		"x)":                                                              "error: the question has a",
		"?!":                                                              "error: the question has no word",
		"a*":                                                              "error: a* is too short",
	} {
		q, err := Parse(text, synonyms)
		if cause, fails := strings.CutPrefix(want, "error: "); fails != (err != nil) || fails && !strings.HasPrefix(err.Error(), cause) || !fails && q.String() != want {
			t.Errorf("%q: %v, %v; want %s", text, q, err, want)
		}
	}
	if _, err := ParseSynonyms("a, b\ndeath mortality"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a group of one: %v", err)
	}
}

func TestSpellingsShareTerms(t *testing.T) {
	var a Analyzer
	for _, pair := range [][2]string{
		{"randomised haemorrhage", "Randomization hemorrhages"}, {"oedema tumours", "edema tumor"}, {"β-blockers", "beta blocker"},
		{"Ménière", "meniere"}, {"RCTs", "rct"}, {"exercise", "exercising"},
	} {
		if x, y := a.terms(pair[0]), a.terms(pair[1]); !slices.Equal(x, y) {
			t.Errorf("%v and %v differ", x, y)
		}
	}
}

func TestMatchesFollowAbbreviations(t *testing.T) {
	var a Analyzer
	glossary := a.Glossary("In aortic stenosis (AS), angiotensin-converting enzyme [ACE] inhibitors (n=4) were given (P < 0.05) in Spain (EU).")
	if len(glossary) != 2 {
		t.Errorf("glossary: %v", glossary)
	}
	const text = "é: ACE inhibitors were as safe in AS."
	for question, want := range map[string][][2]int{`"converting enzyme inhibitor"`: {{3, 17}}, "stenosis": {{34, 36}}, "stroke": {}} {
		q, _ := Parse(question, nil)
		if got := q.Matches(&a, glossary, text); !slices.Equal(got, want) {
			t.Errorf("%s matches %v, want %v", question, got, want)
		}
	}
}

func FuzzQuestion(f *testing.F) {
	f.Add(`a, b or "c d"* NOT (e -f)`, "Aa bb (AB) and AB [x")
	f.Fuzz(func(t *testing.T, question, text string) {
		var a Analyzer
		synonyms, _ := ParseSynonyms(text)
		q, err := Parse(question, synonyms)
		if err != nil {
			return
		}
		last := -1
		for _, m := range q.Matches(&a, a.Glossary(text), text) {
			if m[0] <= last || m[1] <= m[0] {
				t.Errorf("match %v follows %d", m, last)
			}
			last = m[1]
		}
	})
}
