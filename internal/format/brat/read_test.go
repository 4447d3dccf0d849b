package brat

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	const text = "𝑝 fell.\r\nIt works. It works."
	const evidence = "T1\tEvidence 0 7\t𝑝 fell.\n"
	for _, c := range []struct{ ann, want, warning string }{
		{"", "", ""},
		{
			"R1\tPartial-Attack Arg1:T1 Arg2:T2\t\r\nR2\tPartial-Attack Arg1:T1 Arg2:T2\r\nT2\tMajorClaim 9 18\tIt works.\r\n" + evidence + "#1\tAnnotatorNotes T1\tok",
			"T1 evidence 0 7;T2 main claim 9 18;T1 attack T2;", "",
		},
		{"T1\tClaim 0 7;9 11\t𝑝 fell. It", "T1 claim 0 11;", ""},
		{"T1\tClaim 0 1;9 11\t𝑝 It", "T1 claim 0 11;", "discontinuous"},
		{"T1\tClaim 18 27\tIt works.", "T1 claim 19 28;", "CRLF"},
		{"T1\tClaim 3 8\tfell.", "T1 claim 2 7;", "UTF-16"},
		{"T1\tClaim 22 31\tIt works.", "T1 claim 19 28;", "bytes"},
		{"T1\tClaim 90 95\tfell.", "T1 claim 2 7;", "occurs once"},
		{evidence + "T2\tDrug 9 11\tIt\nR1\tSupport Arg1:T1 Arg2:T2", "T1 evidence 0 7;", "R1 is left out"},
		{"T1\tClaim 2 11\tIt works.", "a.ann:1: T1 quotes", ""},
		{"T1\tClaim 7 0\tx", "is not a span", ""},
		{evidence + evidence, "a.ann:2: T1 is defined twice", ""},
		{evidence + "R1\tSupport Arg1:T1 Arg2:T9", "a.ann:2: R1 names T9", ""},
	} {
		var got, warnings string
		doc, err := Parse("a.txt", text, c.ann, func(message string) { warnings += message })
		for _, c := range doc.Components {
			got += fmt.Sprintf("%s %s%s %d %d;", c.ID, map[bool]string{true: "main "}[c.Main], c.Type, c.Start, c.End)
		}
		for _, r := range doc.Relations {
			got += fmt.Sprintf("%s %s %s;", r.Source, r.Type, r.Target)
		}
		switch {
		case err != nil && (c.want == "" || !strings.Contains(err.Error(), c.want)):
			t.Errorf("%q: %v", c.ann, err)
		case err == nil && (got != c.want || doc.Text != text || doc.Relations == nil || doc.Validate() != nil):
			t.Errorf("%q: got %s, want %s", c.ann, got, c.want)
		case !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "":
			t.Errorf("%q: warnings %q, want %q", c.ann, warnings, c.warning)
		}
	}
}
