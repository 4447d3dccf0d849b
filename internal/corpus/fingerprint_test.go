package corpus

import (
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/testenv"
)

// An invented abstract.
var ferns = []string{
	"Stale indoor air disturbs the sleep of many people who work in sealed offices.",
	"We placed ferns in twenty of forty offices, chosen by lot, and measured carbon dioxide for six weeks.",
	"Carbon dioxide fell by 4.5% (p = 0.01) where there were ferns, and the clerks there slept longer.",
	"Ferns are a cheap way to freshen a room, and may improve the sleep of those who work in it.",
}

func TestIndexKnowsAnotherCopy(t *testing.T) {
	text := strings.Join(ferns, " ")
	index := NewIndex([][]string{nil, Fingerprints("Ferns and air. " + text), Fingerprints("Moss helps.")})
	for other, want := range map[string]bool{
		text:                  true,
		strings.ToUpper(text): true,
		strings.ReplaceAll(strings.ReplaceAll(text, " ", "  "), "%", " % "):                                                          true,
		"AIM: " + ferns[0] + "\nMETHODS\n" + ferns[1] + " Results: " + ferns[2] + " CONCLUSIONS: " + ferns[3] + " © 2020 Frond Ltd.": true,
		"moss  helps": true,
		ferns[0] + " We gave moss to ninety teachers, and nothing came of it.": false,
		"Moss harms.": false,
		"":            false,
	} {
		if got := index.Contains(other); got != want {
			t.Errorf("%q: got %v", other, got)
		}
	}
}

// Models store fingerprints, so a change here would silence their warnings.
func TestFingerprintsAreStable(t *testing.T) {
	if got, want := Fingerprints(strings.Join(ferns, " ")), strings.Fields("UpLvq 29xJr WyGC4 R3koV PcQls Ou2BC PcuO2 6hIt_ _rl0s 1QTW6"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// SciARK has 14 abstracts that occur twice, and shares none with AbstRCT.
func TestIndexFindsExactlyTheDuplicates(t *testing.T) {
	docs, err := Load(testenv.Shared(t, "corpora/sciark/dataset/SciARK.json"), nil)
	if err != nil {
		t.Fatal(err)
	}
	trials, err := Load(testenv.Shared(t, "corpora/abstrct/AbstRCT_corpus/data/train"), nil)
	if err != nil {
		t.Fatal(err)
	}
	docs = append(docs, trials...)
	prints := make([][]string, len(docs))
	for i, doc := range docs {
		prints[i] = Fingerprints(doc.Text)
	}
	index := NewIndex(prints)
	var twice []string
	for i, doc := range docs {
		if !index.Contains(doc.Text) {
			t.Errorf("%s is not known", doc.ID)
		}
		index.counts[i] = 1000 // out of reach, so that only another text can match
		if index.Contains(doc.Text) {
			twice = append(twice, doc.ID)
		}
		index.counts[i] = len(prints[i])
	}
	// This one is the long abstract of a paper whose short abstract is there too.
	twice = slices.DeleteFunc(twice, func(id string) bool { return id == "DIK_G2B1_7.txt" })
	if len(twice) != 28 {
		t.Errorf("%d texts have a duplicate, want 28: %q", len(twice), twice)
	}
}
