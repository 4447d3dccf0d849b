package argmine_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/argmine/argmine"
	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/models/small"
)

// The abstracts in these tests are invented.
const (
	methods    = "Falls are common in care homes. We randomly assigned 300 residents to tai chi or to usual care. "
	results    = "Falls were less frequent with tai chi (1.1 vs. 2.3 a year; 𝑝 < 0.01). Sway was 40 µm lower with tai chi (P = 0.02). "
	conclusion = "Tai chi is an effective way to prevent falls in care homes. "
	trial      = methods + results + conclusion
)

var loadSmall = sync.OnceValues(func() (*argmine.Miner, error) { return argmine.Load(small.FS()) })

func smallMiner(tb testing.TB) *argmine.Miner {
	tb.Helper()
	miner, err := loadSmall()
	if err != nil {
		tb.Fatal(err)
	}
	return miner
}

// mine checks what holds for every result: exact quotes, in order, and links that the scheme allows.
func mine(t *testing.T, doc argument.Document) argument.Document {
	t.Helper()
	mined, err := smallMiner(t).Mine(t.Context(), doc)
	if err = errors.Join(err, mined.Validate()); err != nil {
		t.Fatal(err)
	}
	if mined.Text != doc.Text || mined.Sentences == nil || mined.Components == nil || mined.Relations == nil {
		t.Fatalf("the text changed or an array is absent: %+v", mined)
	}
	types, end := map[string]argument.ComponentType{}, 0
	for _, c := range mined.Components {
		if c.Text != mined.Slice(c.Start, c.End) || c.Start < end || c.Score <= 0 || c.Score > 1 {
			t.Errorf("bad component %+v", c)
		}
		types[c.ID], end = c.Type, c.End
	}
	for _, r := range mined.Relations {
		if types[r.Source] == argument.Claim && types[r.Target] != argument.Claim {
			t.Errorf("a claim points at evidence: %+v", r)
		}
	}
	return mined
}

func mainClaims(doc argument.Document) (quotes []string) {
	for _, c := range doc.Components {
		if c.Main {
			quotes = append(quotes, c.Text)
		}
	}
	return quotes
}

func TestHeadingsAndNoticesAreNeverQuoted(t *testing.T) {
	doc := mine(t, argument.Document{Text: "METHODS: " + methods + "Results: " + results + "CONCLUSIONS AND RELEVANCE: " + conclusion +
		"FUNDING: Example Trust. TRIAL REGISTRATION: NCT00000000. © 2020 Example Press. (ABSTRACT TRUNCATED AT 250 WORDS)"})
	if got := mainClaims(doc); !slices.Equal(got, []string{strings.TrimSpace(conclusion)}) {
		t.Errorf("main claims: %q", got)
	}
	for _, c := range doc.Components {
		if !strings.Contains(trial, c.Text) {
			t.Errorf("%q is not the authors' prose", c.Text)
		}
	}
	if len(doc.Sections) < 3 || !doc.HasFlag(argument.FlagTruncated) {
		t.Errorf("sections %v, flags %v", doc.Sections, doc.Flags)
	}
}

func TestTextsWithNoFindingHaveNoMainClaim(t *testing.T) {
	for _, text := range []string{"", " \n", "RESULTS:", methods, methods + "The primary outcome will be the number of falls in a year."} {
		if got := mainClaims(mine(t, argument.Document{Text: text})); got != nil {
			t.Errorf("%q has main claims %q", text, got)
		}
	}
}

func TestLongTextIsMinedWholeWithLocalLinks(t *testing.T) {
	const copies = 30
	doc := mine(t, argument.Document{Text: strings.Repeat(trial+"\n\n", copies)})
	size, start := len([]rune(trial))+2, map[string]int{}
	covered := map[int]bool{}
	for _, c := range doc.Components {
		start[c.ID], covered[c.Start/size] = c.Start, true
	}
	if len(covered) != copies {
		t.Errorf("%d of %d paragraphs have a finding", len(covered), copies)
	}
	for _, r := range doc.Relations {
		if apart := start[r.Source]/size - start[r.Target]/size; max(apart, -apart) > 10 {
			t.Errorf("%+v spans %d paragraphs", r, apart)
		}
	}
}

func TestResultDependsOnTheDocumentAlone(t *testing.T) {
	texts := []string{trial, results + conclusion, methods}
	var want []argument.Document
	for _, text := range texts {
		want = append(want, mine(t, argument.Document{Text: text}))
	}
	var wg sync.WaitGroup
	for i := range 12 {
		wg.Go(func() {
			// Mining a mined record again replaces its findings with the same ones.
			if got, _ := smallMiner(t).Mine(t.Context(), want[i%3]); !reflect.DeepEqual(got, want[i%3]) {
				t.Errorf("got %+v\nwant %+v", got, want[i%3])
			}
		})
	}
	wg.Wait()
}

func TestMinScoreDropsWeakFindingsAndTheirLinks(t *testing.T) {
	all := mine(t, argument.Document{Text: trial})
	weakest := slices.MinFunc(all.Components, func(a, b argument.Component) int { return int(1e6 * (a.Score - b.Score)) })
	miner, err := argmine.Load(small.FS(), argmine.WithMinScore(weakest.Score+1e-6))
	if err != nil {
		t.Fatal(err)
	}
	doc, _ := miner.Mine(t.Context(), all)
	if len(doc.Components) != len(all.Components)-1 || doc.Validate() != nil {
		t.Errorf("%d of %d components are left: %v", len(doc.Components), len(all.Components), doc.Validate())
	}
	if _, err := argmine.Load(small.FS(), argmine.WithMinScore(80)); err == nil {
		t.Error("a minimum score of 80 was accepted")
	}
}

func TestMineReportsCancellationAndBadText(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := smallMiner(t).Mine(ctx, argument.Document{Text: trial}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
	if _, err := smallMiner(t).Mine(t.Context(), argument.Document{ID: "a", Text: "caf\xe9"}); err == nil {
		t.Error("Latin-1 text was accepted")
	}
}

func FuzzMine(f *testing.F) {
	f.Add("RESULTS: "+results, 0, 0)
	f.Add(conclusion+"\u200b", 70, 3)
	f.Add(conclusion, 5, 30)
	f.Fuzz(func(t *testing.T, text string, start, end int) {
		doc := argument.Document{Text: strings.ToValidUTF8(text[:min(len(text), 400)], "")}
		if start != end {
			doc.Sentences = []argument.Sentence{{Start: 0, End: start}, {Start: start, End: end}}
		}
		if doc.Validate() == nil {
			mine(t, doc)
		} else if _, err := smallMiner(t).Mine(t.Context(), doc); err == nil {
			t.Errorf("sentences %v were accepted", doc.Sentences)
		}
	})
}
