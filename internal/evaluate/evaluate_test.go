package evaluate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/tokenize"
)

// lastClaims is a model that takes the last sentence for the main claim, and
// the one before it for evidence that supports it.
type lastClaims struct{ seen string }

func (lastClaims) ID() string                     { return "last@1" }
func (m lastClaims) TrainedOn(text string) bool   { return text == m.seen }
func (lastClaims) Pieces(string) []tokenize.Token { return []tokenize.Token{{Start: 0, End: 1}} }

func (m lastClaims) Predict(ctx context.Context, doc argument.Document) (argument.Document, error) {
	if doc.Components != nil || slices.ContainsFunc(doc.Sentences, func(s argument.Sentence) bool { return s.Role != "" }) {
		return doc, errors.New("the model was shown the labels")
	}
	sentences := segment.Split(&doc).Sentences
	doc.Sentences, doc.Components = nil, []argument.Component{}
	for i, s := range sentences {
		role := argument.RoleNone
		if left := len(sentences) - i; left <= 2 {
			role = []argument.Role{argument.RoleClaim, argument.RoleEvidence}[left-1]
			doc.Components = append(doc.Components, argument.Component{
				ID: fmt.Sprint("P", i), Type: argument.ComponentType(role), Start: s.Start, End: s.End, Text: doc.Text[s.Start:s.End], Score: 0.75,
			})
		}
		doc.Sentences = append(doc.Sentences, argument.Sentence{Start: s.Start, End: s.End, Role: role, Score: 0.75})
	}
	var err error
	doc.Relations, err = m.Link(ctx, doc)
	return doc, err
}

func (lastClaims) Link(_ context.Context, doc argument.Document) ([]argument.Relation, error) {
	links := []argument.Relation{}
	if n := len(doc.Components); n > 1 {
		links = append(links, argument.Relation{Source: doc.Components[n-2].ID, Target: doc.Components[n-1].ID, Type: argument.Support, Score: 0.75})
	}
	return links, nil
}

func claimsAreMain(doc argument.Document) argument.Document {
	for i, c := range doc.Components {
		doc.Components[i].Main = c.Type == argument.Claim
	}
	return doc
}

// record makes a labelled text of ASCII sentences. One that starts with E is
// evidence and one with C a claim; each is named by its first word, and a link
// is "E1 support C1".
func record(id, text string, links ...string) argument.Document {
	doc := argument.Document{ID: id, Text: text, Components: []argument.Component{}, Relations: []argument.Relation{}}
	for _, s := range segment.Split(&doc).Sentences {
		quote := text[s.Start:s.End]
		if kind, ok := map[byte]argument.ComponentType{'E': argument.Evidence, 'C': argument.Claim}[quote[0]]; ok {
			doc.Components = append(doc.Components, argument.Component{ID: quote[:2], Type: kind, Start: s.Start, End: s.End, Text: quote})
		}
	}
	for _, link := range links {
		f := strings.Fields(link)
		doc.Relations = append(doc.Relations, argument.Relation{Source: f[0], Type: argument.RelationType(f[1]), Target: f[2]})
	}
	return doc
}

var (
	easy = record("easy", "We asked. E1 rose. C1 works.", "E1 support C1")
	hard = record("hard", "E1 fell. E2 rose. C1 fails.", "E2 support C1", "E2 support E1", "E1 attack C1")
)

func file(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func records(t *testing.T, name string, docs ...argument.Document) string {
	t.Helper()
	var b bytes.Buffer
	for _, doc := range docs {
		if err := argument.NewLineWriter(&b).Write(doc); err != nil {
			t.Fatal(err)
		}
	}
	return file(t, name, b.String())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func quiet(string) {}

var defaults = Options{Resamples: 200, Seed: 1, Threads: 2}

func run(t *testing.T, opts Options, system, against System, gold ...string) (*Report, error) {
	t.Helper()
	sets := must(LoadSets(gold, opts.Without, quiet))
	var others []System
	if against != nil {
		others = slices.Repeat([]System{against}, len(sets))
	}
	return Run(t.Context(), sets, slices.Repeat([]System{system}, len(sets)), others, opts)
}

// checkFigures wants each figure to have its value, or to be absent for NaN.
func checkFigures(t *testing.T, result Result, want map[string]float64) {
	t.Helper()
	for key, value := range want {
		if got, ok := result.Figures[key]; ok == math.IsNaN(value) || ok && math.Abs(got.Value-value) > 1e-9 {
			t.Errorf("%s: %s is %v (present: %v), want %v", result.Name, key, got.Value, ok, value)
		}
	}
}

func checkWarned(t *testing.T, report *Report, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(report.Warnings, "\n"), part) {
			t.Errorf("no warning says %q: %q", part, report.Warnings)
		}
	}
}

var (
	absent = math.NaN()
	last   = FromModel(lastClaims{}, claimsAreMain)
)

const (
	roles = `{"a": {"sentences": ["Ferns and air", "RESULTS", "It rose.", "Conclusion: It works."], "labels": ["NONE", "NONE", "NONE", "CLAIM"]},
		"b": {"sentences": ["AIM: To test.", "It fell.", "It fails."], "labels": ["CLAIM", "EVIDENCE", "CLAIM"]}}`
	purposes = `{"sentences": ["Sorting is slow.", "We sort."], "labels": ["background", "method"]}
		{"sentences": ["We aim high.", "We try.", "It is fast."], "labels": ["objective", "method", "result"]}`
)

func TestModelOnEachKindOfSet(t *testing.T) {
	report := must(run(t, defaults, FromModel(lastClaims{seen: hard.Text}, claimsAreMain), nil,
		records(t, "both", easy, hard), file(t, "roles", roles), file(t, "purposes", purposes), records(t, "easy", easy)))
	// Right/predicted/gold: spans 4/4/5; support 2/2/3, attack 0/0/1, none 4/6/4 on gold spans and 2/2/2 end to end.
	// The paper protocol drops E2's first link: support 1/2/2, attack 0/0/1, none 4/6/5.
	checkFigures(t, report.Sets[0], map[string]float64{
		"components.span_f1": 800. / 9, "components_paper.token_micro_f1": 50,
		"gold_span.macro_f1": (80 + 0 + 80) / 3., "gold_span.paper_macro_f1": (50 + 0 + 800./11) / 3,
		"end_to_end.macro_f1": (80 + 0 + 100) / 3., "end_to_end.micro_f1": 400. / 6, "end_to_end.attack_f1": 0,
		"false_findings.openings": 100, "ece.components": 0.25, "roles.claim_f1": absent, "false_findings.sentences": absent,
	})
	checkFigures(t, report.Sets[1], map[string]float64{
		"roles.claim_precision": 100, "roles.claim_recall": 200. / 3, "roles.evidence_f1": 200. / 3,
		"ece.roles": 0.75 - 5./7, "components.span_f1": absent,
	})
	checkFigures(t, report.Sets[2], map[string]float64{"false_findings.sentences": 25, "roles.claim_f1": absent})
	if len(report.Means) != 1 {
		t.Fatalf("means: %+v", report.Means)
	}
	checkFigures(t, report.Means[0], map[string]float64{"components.span_f1": (800./9 + 100) / 2, "end_to_end.attack_f1": absent})
	checkWarned(t, report, `both: last@1 was trained on 1 of its 2 texts ("hard")`)
	want := map[string]int{"evidence missed": 1, "link with an unmatched span": 2, "opening with a main claim": 1}
	if !reflect.DeepEqual(report.Sets[0].Errors, want) {
		t.Errorf("errors %v, want %v", report.Sets[0].Errors, want)
	}
	if got, want := report.Sets[1].Confusion[0].Counts, [][]int{{2, 1, 0}, {0, 1, 0}, {1, 0, 2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("confusion %v, want %v", got, want)
	}
}

func TestPredictionsAreScoredBeforeMerging(t *testing.T) {
	merged := record("other id", hard.Text, "E2 support C1", "E1 attack C1")
	merged.Components[0].Origin, merged.Relations[0].Origin = argument.OriginSentence, argument.OriginSentence
	predictions := must(FromFile(records(t, "pred", merged, record("easy", " "+easy.Text)), quiet))
	report := must(run(t, defaults, predictions, nil, records(t, "gold", easy, hard)))
	checkFigures(t, report.Sets[0], map[string]float64{
		"components.span_f1": 400. / 7, "end_to_end.micro_f1": 0,
		"gold_span.macro_f1": absent, "components_paper.token_macro_f1": absent, "false_findings.openings": absent, "ece.components": absent,
	})
	checkWarned(t, report, `no prediction for 1 of its 2 texts ("easy")`, "1 of 2 predictions match no gold text", "a gold id but another text")
}

func TestPredictionsOnWrittenTextsScoreAsTheModel(t *testing.T) {
	gold := []string{records(t, "spans", easy, hard), file(t, "roles", roles), file(t, "purposes", purposes)}
	var mined []argument.Document
	for _, doc := range Texts(must(LoadSets(gold, Without{}, quiet))) {
		mined = append(mined, claimsAreMain(must(lastClaims{}.Predict(t.Context(), doc))))
	}
	report := must(run(t, defaults, must(FromFile(records(t, "mined", mined...), quiet)), last, gold...))
	for _, set := range report.Sets {
		for key, f := range set.Figures {
			if f.Difference == nil || f.Difference.Value != 0 || *f.Difference.Interval != [2]float64{} || *f.BootstrapP != 1 {
				t.Errorf("%s: %s differs: %+v", set.Name, key, f.Difference)
			}
		}
	}
	checkFigures(t, report.Sets[0], map[string]float64{"false_findings.openings": 100})
}

func TestPairedComparison(t *testing.T) {
	var gold []string
	var all []argument.Document
	for fold := range 6 {
		var docs []argument.Document
		for i := range 10 {
			docs = append(docs, record("", fmt.Sprintf("Fold %d has %d. %s", fold, i, []string{easy.Text, hard.Text}[i%2]), "E1 support C1"))
		}
		gold, all = append(gold, records(t, fmt.Sprint("fold", fold), docs...)), append(all, docs...)
	}
	perfect := must(FromFile(records(t, "perfect", all...), quiet))
	report := must(run(t, defaults, last, perfect, gold...))
	f := report.Means[0].Figures["components.span_f1"]
	if f.Against.Value < 99.999 || math.Abs(f.Difference.Value+100./9) > 1e-9 || f.Difference.Interval[1] >= 0 || *f.BootstrapP != 2./201 || *f.WilcoxonP != 2./64 {
		t.Errorf("got %s", must(json.Marshal(f)))
	}
	one := report.Sets[0].Figures["components.span_f1"].Interval
	if !slices.IsSorted([]float64{one[0], f.Interval[0], f.Value, f.Interval[1], one[1]}) || *one == *f.Interval {
		t.Errorf("the mean's interval %v should lie within one set's, %v", f.Interval, one)
	}
	if against := report.Means[0].Figures["gold_span.macro_f1"].Against; against == nil || against.Value < 99.999 {
		t.Errorf("predictions on gold spans should have the gold-span figure, got %v", against)
	}

	single, reseeded := defaults, defaults
	single.Threads, reseeded.Seed = 1, 2
	if !reflect.DeepEqual(must(run(t, single, last, perfect, gold...)).Means, report.Means) {
		t.Error("figures depend on the number of threads")
	}
	if reflect.DeepEqual(must(run(t, reseeded, last, perfect, gold...)).Means, report.Means) {
		t.Error("intervals ignore the seed")
	}
	// The same texts twice are no more evidence than once.
	if twice := must(run(t, defaults, last, nil, gold[0], gold[0])).Means[0].Figures["components.span_f1"].Interval; *twice != *one {
		t.Errorf("a set averaged with itself has the interval %v, want %v", twice, one)
	}
}

func TestNothingToScoreIsAnError(t *testing.T) {
	spansOnly := must(FromFile(records(t, "pred", record("a", "It rose.")), quiet))
	for gold, want := range map[string]string{
		records(t, "gold", easy): "no prediction has exactly the text",
		file(t, "gold", `{"a": {"sentences": ["It rose."], "labels": ["CLAIM"]}}`): "does not predict what this set labels",
	} {
		if _, err := run(t, defaults, spansOnly, nil, gold); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWithout(t *testing.T) {
	for without, want := range map[Without][]string{
		{Titles: true}:                 {"RESULTS", "It rose.", "Conclusion: It works.", "AIM: To test.", "It fell.", "It fails."},
		{Headings: true}:               {"Ferns and air", "It rose.", "It works.", "To test.", "It fell.", "It fails."},
		{Titles: true, Headings: true}: {"It rose.", "It works.", "To test.", "It fell.", "It fails."},
	} {
		var got []string
		docs := must(LoadSets([]string{file(t, "roles", roles)}, without, quiet))[0].docs
		for _, doc := range docs {
			for _, s := range doc.Sentences {
				got = append(got, doc.Slice(s.Start, s.End))
			}
		}
		if !slices.Equal(got, want) || docs[0].Sentences[len(docs[0].Sentences)-1].Role != argument.RoleClaim {
			t.Errorf("%+v: got %q, want %q with their roles", without, got, want)
		}
	}
}

func TestShortNames(t *testing.T) {
	if got, want := shortNames([]string{"a/fold1/test.json", "a/fold2/test.json", "dev/"}), []string{"fold1/test.json", "fold2/test.json", "dev"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFormats(t *testing.T) {
	marked := record("<b>id", "E1 is <script>x</script> & more. We asked. C1 works.")
	report := must(run(t, defaults, last, nil, records(t, "gold", marked)))
	for format, parts := range map[string][]string{
		"text": {"== gold ==\nlast@1 on 1 text\n", "span F1", "50.0 to 50.0", "evidence not in gold"},
		"json": {`"schema": 1`, `"components.span_f1": {`, `"resamples": 200`},
		"html": {"&lt;b&gt;id", `<mark class="evidence wrong"><b>✗ E1 evidence</b> E1 is &lt;script&gt;x&lt;/script&gt; &amp; more.</mark>`},
	} {
		var out strings.Builder
		if err := Formats[format](report, &out); err != nil {
			t.Fatal(err)
		}
		for _, part := range parts {
			if !strings.Contains(out.String(), part) || strings.Contains(out.String(), "<script") {
				t.Errorf("%s lacks %q, or has a script:\n%s", format, part, &out)
			}
		}
	}
}
