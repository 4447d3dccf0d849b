package clean

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func check[T any](t *testing.T, f func(string) T, cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		if got := fmt.Sprint(f(in)); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestOnlyRealTagsGo(t *testing.T) {
	for _, s := range []string{
		"p<0.05 and age>65", "a<b and c>d", "BP <or=120/80 and >or=140", "<LOD or >ULN", "n<p, q>r", "R&D&notes; AT&T", "x <i", "<moss@example.org>", "&notanentity;",
	} {
		check(t, Line, map[string]string{s: s})
	}
	check(t, Line, map[string]string{
		`<P class="a">One.</P><p>Two<br/>three`:       "One. Two three",
		"&lt;i&gt;E. coli&lt;/i&gt; &amp;lt; 5&#37;":  "E. coli < 5%",
		"10<sup>-3</sup> kg/m<sup>2</sup><!-- x -->":  "10^-3 kg/m2",
		"<style>p{}</style><mml:mtr>x</mml:mtr>":      "x",
		" a\u00a0\u00a0b\u00adc e\u0301\x00\x1b[31m ": "a bc é",
	})
}

func TestAbstract(t *testing.T) {
	check(t, Abstract, map[string]string{
		"[No abstract available]":              "[]",
		"Aim\nTo see\nif it grew.\n\nIt did.":  "[{ Aim\n\nTo see if it grew. It did.}]",
		"Lead.<h4>Results:</h4><p>Grew.</p>":   "[{ Lead.} {Results Grew.}]",
		"<title>Abstract</title><p>Grew.</p> ": "[{ Grew.}]",
	})
}

func TestIdentifiers(t *testing.T) {
	check(t, DOI, map[string]string{
		"https://doi.org/10.5555/A%3Cb%3E.": "10.5555/a<b>", "(doi: 10.5555/a)": "10.5555/a", "10.5555/s1(99)2-x [doi]": "10.5555/s1(99)2-x",
		"10.5555%2Fa": "10.5555/a", "10.5 mg/kg": "", "110.5555/a": "", "10.5555/": "",
	})
	check(t, PMID, map[string]string{"123.0": "123", "PUBMED 123,456": "123", "0": "", "PMC123": "", "1.2E+07": "", "NaN": "", "-5": ""})
	check(t, Year, map[string]string{"1999.0": "1999", "1,999": "1999", "03/12/2020": "2020", "20200312": "2020", "0000": "0", "43902": "0", "n.d.": "0"})
	check(t, func(s string) []string { return AppendTrials(nil, s) }, map[string]string{
		"NCT 01234567, NCT01234567 and ChiCTR-IOR-16009999": "[NCT01234567 ChiCTR-IOR-16009999]",
		"EudraCT number: 2012-001234-56":                    "[EUCTR2012-001234-56]",
		"NCT123 DISTINCT12345678 NCT012345678":              "[]",
	})
}

func TestNames(t *testing.T) {
	check(t, func(s string) string { return strings.Join(Authors(s), "|") }, map[string]string{
		"Moss, Ann": "Moss, Ann", "Moss AB, Reed C.": "Moss AB|Reed C.", "Moss, A.B., Reed, C.": "Moss, A.B.|Reed, C.", "Moss, A\n and Reed, C": "Moss, A|Reed, C",
	})
	check(t, Surname, map[string]string{"Moss, Ann": "Moss", "van Moss A.B.": "van Moss", "Ann van der Moss": "van der Moss", "A Moss": "Moss", "WHO": "WHO"})
}

func TestSpacesKeepsEveryWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringMatching(`[a-cé<蕨 \t\n\x{a0}]*`).Draw(t, "s")
		if got, want := Spaces(s), strings.Join(strings.Fields(s), " "); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
