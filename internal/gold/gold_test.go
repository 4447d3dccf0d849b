package gold

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/ratings"
)

func study(t *testing.T, content string) *ratings.Study {
	t.Helper()
	s, err := ratings.Read([]string{"-"}, ratings.Options{Stdin: strings.NewReader(content)})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTiesAndDifferencesAreListed(t *testing.T) {
	// A, B and E know the labels, and C and D pay no heed to them.
	content := "id,A,B,E,C,D\n"
	for i := range 120 {
		truth := "xyz"[i%3]
		content += fmt.Sprintf("%d,%c,%[2]c,%[2]c,%c,%c\n", i, truth, "xyz"[i/3%3], "xyz"[i/9%3])
	}
	s := study(t, content+"outvoted,x,,,y,y\n=tied,,z,,y,\n")
	for method, want := range map[string]string{Vote: "y z", MACE: "x z"} {
		judge := Judge{Method: method}
		labels, _ := judge.Decide(s.Layers[0])
		if got := labels["outvoted"] + " " + labels["=tied"]; got != want {
			t.Errorf("%s chose %s, want %s", method, got, want)
		}
		report := judge.Report(s, 5)
		l := report.Levels[0]
		if len(l.Ties) != 1 || l.Ties[0].Item != "=tied" || len(l.Differences) != 1 || l.Differences[0].Item != "outvoted" {
			t.Errorf("ties %+v, differences %+v", l.Ties, l.Differences)
		}
		for _, c := range l.Competence {
			if c.Flagged != (c.Name == "C" || c.Name == "D") {
				t.Errorf("%+v", c)
			}
		}
		var out strings.Builder
		if err := cmp.Or(judge.WriteItems(&out, ','), report.Page().WriteText(&out)); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"id,label,vote,", "\n'=tied,z,,0.5000,y; z,z,", "outvoted: y (C, D); x (A)"} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("the output lacks %q", want)
			}
		}
	}
}

func TestTheVoteStandsWhereMACEIsUndefined(t *testing.T) {
	s, judge := study(t, "subject,a,b\n1,2,0\n2,1,1\n3,0,2\n4,0,2\n"), Judge{Method: MACE}
	labels, weight := judge.Decide(s.Layers[0])
	if got := fmt.Sprint(labels); got != "map[1:a 2:b 3:b 4:b]" || weight("") != 1 || judge.Report(s, 0).Levels[0].Undefined == "" {
		t.Errorf("got %s", got)
	}
}
