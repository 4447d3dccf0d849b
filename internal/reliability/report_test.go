package reliability

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/ratings"
	"github.com/argmine/argmine/internal/testenv"
)

func measure(t testing.TB, path, content string) *Report {
	t.Helper()
	study, err := ratings.Read([]string{path}, ratings.Options{Stdin: strings.NewReader(content)})
	if err != nil || study.Faults != nil {
		t.Fatal(err, study)
	}
	return New(study, Options{Threshold: 0.35, Top: 2})
}

// The values are those of irrCAC's README, to as many decimals as it gives.
func TestDocumentedValuesOfIrrCAC(t *testing.T) {
	load := func(name string) *Report { return measure(t, testenv.Shared(t, "corpora/agreement-irrcac/"+name), "") }
	raw, counts, cross := load("cac.raw4raters.csv"), load("distrib.6raters.csv"), load("cont3x3abstractors.csv")
	for i, c := range []struct {
		got  Number
		want string
	}{
		{raw.Fleiss.Observed, ".8181818"}, {raw.Fleiss.Chance, ".2387153"}, {raw.Fleiss.Value, ".76117"}, {raw.Fleiss.SE, ".15302"},
		{raw.Fleiss.Interval[0], ".424"}, {raw.Fleiss.Interval[1], "1.00000"},
		{raw.Fleiss.P, ".00042"}, {raw.Fleiss.P / 2, ".0002096"}, // R's is one-sided
		{raw.AC1.Value, ".77544"}, {raw.AC1.SE, ".14295"}, {raw.Krippendorff.Value, ".74342"}, {raw.Krippendorff.SE, ".14548"},
		{raw.Conger.Value, ".76282"}, {raw.Conger.SE, ".14917"}, {raw.BrennanPrediger.Value, ".77273"}, {raw.BrennanPrediger.SE, ".14472"},

		{counts.Fleiss.Observed, ".5511111"}, {counts.Fleiss.Value, ".4139265"}, {counts.Fleiss.SE, ".08119291"},
		{counts.Fleiss.Interval[0], ".24"}, {counts.Fleiss.Interval[1], ".588"},
		{counts.AC1.Value, ".4448007"}, {counts.AC1.SE, ".08418757"}, {counts.Krippendorff.Value, ".4204384"}, {counts.Krippendorff.SE, ".08243228"},

		{cross.Cohen.Value, ".7964094"}, {cross.Cohen.SE, ".05891072"}, {cross.AC1.Value, ".8493305"}, {cross.AC1.SE, ".04321747"},
		{cross.Krippendorff.Value, ".7972585"},
	} {
		want, _ := strconv.ParseFloat(c.want, 64)
		if _, decimals, _ := strings.Cut(c.want, "."); !(math.Abs(float64(c.got)-want) <= 0.5*math.Pow10(-len(decimals))) {
			t.Errorf("value %d is %.9f, want %s", i, c.got, c.want)
		}
	}
}

// The kappas are from irrCAC 0.4.4 for Python, on the column aty.
func TestSciARG(t *testing.T) {
	for domain, want := range map[string]string{"cl": "151 3 0.77168", "bio": "370 2 0.71783"} {
		r := measure(t, testenv.Shared(t, "corpora/sciarg-accuosto/data/"+domain+"/single/test-all-annotators.tsv"), "")
		if got := fmt.Sprintf("%d %d %.5f", r.Shared, len(r.Annotators), r.Fleiss.Value); got != want {
			t.Errorf("%s: got %s, want %s", domain, got, want)
		}
		if r.Disagreements[0].Text == "" || r.Levels[ratings.Relations].Fleiss == nil {
			t.Errorf("%s: a disagreement has no text, or the relations no kappa", domain)
		}
	}
}

func render(t *testing.T, r *Report) (text, html string) {
	t.Helper()
	var a, b strings.Builder
	if err := cmp.Or(r.Page().WriteText(&a), r.Page().WriteHTML(&b)); err != nil {
		t.Fatal(err)
	}
	return a.String(), b.String()
}

func TestAnnotatorsAreFlaggedOverallAndByGroup(t *testing.T) {
	// C follows A and B in SDG 3, and contradicts them in SDG 13.
	r := measure(t, "-", "sdg,text,A,B,C\n3,,x,x,x\n3,,y,y,y\n3,,x,x,x\n3,,y,y,y\n13,,x,x,y\n13,,y,y,x\n13,<b>It\x1b[2J rose.,x,y,z\n")
	flagged := func(all []Annotator) (names string) {
		for _, a := range all {
			if a.Flagged {
				names += a.Name
			}
		}
		return names
	}
	if got := []string{flagged(r.Annotators), r.Groups[0].Name, flagged(r.Groups[0].Annotators), flagged(r.Groups[1].Annotators)}; fmt.Sprint(got) != "[C 3  ABC]" {
		t.Errorf("got %q", got)
	}
	if first := r.Disagreements[0]; r.Disputed != 3 || len(r.Disagreements) != 2 || len(first.Votes) != 3 {
		t.Errorf("%d disputed, and first is %+v", r.Disputed, first)
	}
	text, html := render(t, r)
	if !strings.Contains(text, "below 0.35") || strings.Contains(text, "\x1b") || !strings.Contains(html, "&lt;b&gt;It") {
		t.Errorf("a flag is missing, or text is not kept as text:\n%s\n%s", text, html)
	}
}

func TestUndefinedIsNullWithAReason(t *testing.T) {
	for content, reason := range map[string]string{
		"document\tsentence\tannotator\tlabel\nd1\t1\tA\tClaim\nd1\t2\tA\tNeither\nd2\t1\tB\tEvidence\nd2\t2\tB\tClaim\n": "0 items are shared",
		"id,A,B\n1,x,x\n2,x,x\n": "one category",
		"id,A\n1,x\n2,y\n":       "one annotator",
	} {
		r := measure(t, "-", content)
		data, err := json.Marshal(r)
		if err != nil {
			t.Fatal(err)
		}
		var members map[string]json.RawMessage
		if err := json.Unmarshal(data, &members); err != nil {
			t.Fatal(err)
		}
		for _, c := range r.coefficients() {
			if string(members[c.key]) != "null" || !strings.Contains(r.Undefined[c.key], reason) {
				t.Errorf("%s is %s because %q, want null because %q", c.key, members[c.key], r.Undefined[c.key], reason)
			}
		}
		if text, _ := render(t, r); !strings.Contains(text, reason) || strings.Contains(text, "1.0") {
			t.Errorf("want %q, and no figure:\n%s", reason, text)
		}
	}
}
