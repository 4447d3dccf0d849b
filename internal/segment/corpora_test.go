package segment_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/testenv"
	"github.com/argmine/argmine/internal/textpos"
)

func load(t *testing.T, names ...string) []argument.Document {
	t.Helper()
	var all []argument.Document
	for _, name := range names {
		docs, err := corpus.Load(testenv.Shared(t, name), nil)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, docs...)
	}
	return all
}

func TestGoldSpansLieInOneSentence(t *testing.T) {
	spans, crossing := 0, 0
	for _, doc := range load(t, "corpora/abstrct/AbstRCT_corpus/data/train", "corpora/abstrct/AbstRCT_corpus/data/dev") {
		sentences, index := segment.Split(&doc).Sentences, textpos.New(doc.Text)
		for _, c := range doc.Components {
			quote := strings.TrimSpace(c.Text)
			start := index.Byte(c.Start) + strings.Index(c.Text, quote)
			spans++
			if !slices.ContainsFunc(sentences, func(s segment.Sentence) bool { return s.Body.Start <= start && start+len(quote) <= s.Body.End }) {
				crossing++
			}
		}
	}
	t.Logf("%d of %d spans cross a boundary or are hidden", crossing, spans)
	if crossing*200 > spans {
		t.Error("that is over 0.5%")
	}
}

// SciARK's own sentences are a splitter's too, so full agreement is not the aim.
func TestAgreesWithSciARK(t *testing.T) {
	given, agreed := 0, 0
	for _, doc := range load(t, "corpora/sciark/dataset/folds/fold1/train.json", "corpora/sciark/dataset/folds/fold1/dev.json") {
		found := segment.Split(&argument.Document{Text: doc.Text}).Sentences
		for _, s := range segment.Split(&doc).Sentences[1:] {
			if !s.Body.Empty() && doc.Text[s.Body.End-1] == '.' {
				given++
				if slices.ContainsFunc(found, func(f segment.Sentence) bool { return f.End == s.Body.End }) {
					agreed++
				}
			}
		}
	}
	t.Logf("found %d of %d full stops that end a given sentence", agreed, given)
	if agreed*100 < given*99 {
		t.Error("that is under 99%")
	}
}
