package agreement

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func mustNew(t *testing.T, ratings []Rating) *Table {
	t.Helper()
	table, err := New(ratings)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// grid makes a table from one line of labels for each annotator. "-" is no rating.
func grid(t *testing.T, lines ...string) *Table {
	t.Helper()
	var ratings []Rating
	for g, line := range lines {
		for i, label := range strings.Fields(line) {
			ratings = append(ratings, Rating{strconv.Itoa(i), string(rune('A' + g)), strings.Trim(label, "-")})
		}
	}
	return mustNew(t, ratings)
}

var coefficients = map[string]func(*Table) (Estimate, error){
	"Fleiss": (*Table).Fleiss, "AC1": (*Table).AC1, "Krippendorff": (*Table).Krippendorff,
	"Conger": (*Table).Conger, "Brennan-Prediger": (*Table).BrennanPrediger, "Cohen": (*Table).Cohen,
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > tolerance {
		t.Errorf("%s is %.9g, want %.9g", what, got, want)
	}
}

// The expected values are from irrCAC 0.4.4 for Python, on these invented labels.
func TestCoefficientsMatchIrrCAC(t *testing.T) {
	table := grid(t,
		"n n e e c n e e c n n c - e n n",
		"n n e e c n n e c c n e - e n -",
		"n e e e c n e - c - n c e - e -",
		"- n e c c - e n - - n c - - n -")
	for name, want := range map[string]Estimate{
		"Fleiss":           {Value: 0.539363986, SE: 0.151396448, Low: 0.216670096, High: 0.862057876, P: 0.002835036},
		"AC1":              {Value: 0.56035149, SE: 0.14175385, Low: 0.258210311, High: 0.862492669, P: 0.001275726},
		"Conger":           {Value: 0.550254856, SE: 0.1446221, Low: 0.242000147, High: 0.858509565, P: 0.001726287},
		"Brennan-Prediger": {Value: 0.553571429, SE: 0.143968888, Low: 0.246709007, High: 0.86043385, P: 0.001589828},
		"Krippendorff":     {Value: 0.564238411, SE: 0.124230914, Low: 0.295853838, High: 0.832622983, P: 0.000553308},
	} {
		got, err := coefficients[name](table)
		if err != nil {
			t.Fatal(err)
		}
		near(t, name, got.Value, want.Value, 1e-8)
		if name == "Krippendorff" {
			// The Python port's SE is not quite R's, which internal/reliability tests against.
			near(t, name+" SE", got.SE, want.SE, 1e-4)
			continue
		}
		near(t, name+" SE", got.SE, want.SE, 1e-8)
		near(t, name+" low", got.Low, want.Low, 1e-8)
		near(t, name+" high", got.High, want.High, 1e-8)
		near(t, name+" p", got.P, want.P, 1e-8)
	}
}

func TestCohenByHand(t *testing.T) {
	// Of the ten shared items 7 agree, and chance gives .5 * .6 + .5 * .4.
	got, err := grid(t, "y y y y y n n n n n y", "y y y y n y y n n n -").Cohen()
	if err != nil {
		t.Fatal(err)
	}
	near(t, "kappa", got.Value, 0.4, 1e-12)
	// Fleiss, Cohen and Everitt: (A + B - C) / (n (1 - pe)²).
	square := func(x float64) float64 { return x * x }
	a := 0.4*square(1-1.1*0.6) + 0.3*square(1-0.9*0.6)
	b := 0.36 * (0.1*square(0.6+0.5) + 0.2*square(0.4+0.5))
	c := square(0.4 - 0.5*0.6)
	near(t, "SE", got.SE, math.Sqrt((a+b-c)/2.5), 1e-12)
}

func TestFleissForIsFleissOfTwoLabels(t *testing.T) {
	got, err := grid(t, "c e n n c e z", "c n n e e e -").FleissFor("c")
	want, _ := grid(t, "c o o o c o o", "c o o o o o -").Fleiss()
	if err != nil || got != want {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := grid(t, "c e z", "c n -").FleissFor("z"); !errors.As(err, new(Undefined)) {
		t.Errorf("a label of no shared item gave %v", err)
	}
}

func TestUndefinedIsNeverOne(t *testing.T) {
	for reason, lines := range map[string][]string{
		"no ratings":         {"- -"},
		"0 items are shared": {"a b - -", "- - a b"},
		"one annotator":      {"a b a"},
		`one category, "a"`:  {"a a a", "a a a"},
		`one category, "b"`:  {"b b a -", "b b - c"},
	} {
		table := grid(t, lines...)
		_, maceErr := table.MACE(1)
		_, labelErr := table.FleissFor("a")
		errs := []error{maceErr, labelErr}
		for _, coefficient := range coefficients {
			_, err := coefficient(table)
			errs = append(errs, err)
		}
		for _, err := range errs {
			if got, ok := errors.AsType[Undefined](err); !ok || !strings.Contains(string(got), reason) {
				t.Errorf("got %v, want the reason %q", err, reason)
			}
		}
		for _, a := range table.Annotators() {
			near(t, reason+": annotator kappa", a.Kappa, math.NaN(), 0)
		}
	}
}

func TestNoTestWithoutVariation(t *testing.T) {
	for name, coefficient := range coefficients {
		if e, err := coefficient(grid(t, "a b a", "a b a")); err != nil || e.Value != 1 || e.SE != 0 || !math.IsNaN(e.P) {
			t.Errorf("%s of perfect agreement: %+v, %v", name, e, err)
		}
		if e, err := coefficient(grid(t, "a b a", "b - -")); err != nil || !math.IsNaN(e.SE) {
			t.Errorf("%s of one shared item: %+v, %v", name, e, err)
		}
	}
}

func TestLargeSamplesGiveTheNormalInterval(t *testing.T) {
	e := (&Table{shared: 2}).infer(Estimate{Value: 0.0196}, 0.0001, 3_000_000)
	near(t, "margin", e.High-e.Value, 0.01959964, 1e-7)
	near(t, "p", e.P, 0.0499958, 1e-6)
}

func TestConstructorsRefuseBadInput(t *testing.T) {
	two := []string{"a", "b"}
	second := func(_ *Table, err error) error { return err }
	for want, err := range map[string]error{
		"twice":           second(New([]Rating{{"1", "A", "x"}, {"2", "A", "x"}, {"1", "A", "y"}})),
		"negative":        second(FromCounts(two, [][]int{{1, -1}})),
		"1 counts for 2":  second(FromCounts(two, [][]int{{1}})),
		"limit":           second(FromCounts(two, [][]int{{1, math.MaxInt}})),
		"name of its own": second(FromCounts([]string{"a", "a"}, nil)),
		"1 rows for 2":    second(FromCrossTable(two, [][]int{{1, 2}})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// The expected values are from the tests of irrCAC for Python.
func TestScales(t *testing.T) {
	for i, want := range []Reading{
		{"Moderate", []float64{.18168, .67511, .96356, .99912, 1, 1}},
		{"Moderate", []float64{.18168, .67511, .96356, .99912, 1}},
		{"Intermediate to good", []float64{.28699, .96356, 1}},
		{"Fair", []float64{.28699, .67511, .96356, 1}},
		{"Good", []float64{.18168, .67511, .96356, .99912, 1}},
	} {
		scale := Scales()[i]
		got, err := scale.Read(Estimate{Value: 0.67, SE: 0.15})
		if err != nil || got.Band != want.Band || !slices.EqualFunc(got.Cumulative, want.Cumulative, func(a, b float64) bool { return math.Abs(a-b) <= 5e-6 }) {
			t.Errorf("%s: got %v, %v; want %v", scale.Name, got, err, want)
		}
	}
	for e, want := range map[Estimate]string{{Value: 1}: "Almost perfect", {Value: -3, SE: 0.01}: "Poor", {SE: math.NaN()}: ""} {
		if got, err := Scales()[0].Read(e); got.Band != want || (err != nil) != (want == "") {
			t.Errorf("%+v reads as %q, %v; want %q", e, got.Band, err, want)
		}
	}
}

func TestPairsAndOrder(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var ratings []Rating
		for n := range 4 * (2 + rng.IntN(12)) {
			if rng.IntN(3) > 0 {
				ratings = append(ratings, Rating{strconv.Itoa(n / 4), strconv.Itoa(n % 4), strconv.Itoa(rng.IntN(3))})
			}
		}
		table := mustNew(t, ratings)
		rng.Shuffle(len(ratings), func(i, j int) { ratings[i], ratings[j] = ratings[j], ratings[i] })
		for name, coefficient := range coefficients {
			a, _ := coefficient(table)
			b, _ := coefficient(mustNew(t, ratings))
			near(t, name+" of shuffled ratings", b.Value, a.Value, 1e-9)
			near(t, name+" SE of shuffled ratings", b.SE, a.SE, 1e-9)
		}
		checkPairs(t, table, ratings)
	}
}

// checkPairs compares each pair's figures with those of a table of its shared items alone.
func checkPairs(t *testing.T, table *Table, ratings []Rating) {
	t.Helper()
	sums, partners := map[string]float64{}, map[string]float64{}
	for p := range table.Pairs() {
		var both []Rating
		for _, a := range ratings {
			for _, b := range ratings {
				if a.Item == b.Item && a.Annotator == p.A && b.Annotator == p.B {
					both = append(both, a, b)
				}
			}
		}
		fleiss, err := mustNew(t, both).Fleiss()
		if err != nil {
			near(t, "kappa of one label", p.Fleiss, math.NaN(), 0)
			continue
		}
		cohen, _ := mustNew(t, both).Cohen()
		near(t, "shared items", float64(p.Items), float64(len(both)/2), 0)
		near(t, "Fleiss of a pair", p.Fleiss, fleiss.Value, 1e-9)
		near(t, "Cohen of a pair", p.Cohen, cohen.Value, 1e-9)
		for _, name := range []string{p.A, p.B} {
			sums[name] += fleiss.Value
			partners[name]++
		}
	}
	for _, a := range table.Annotators() {
		near(t, "annotator kappa", a.Kappa, sums[a.Name]/partners[a.Name], 1e-9)
	}
}
