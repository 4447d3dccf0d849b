package fit_test

import (
	"io"
	"path/filepath"
	"slices"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/fit/fittest"
)

func TestLongerAndShorterFormsOfAnExcludedTextAreLeftOut(t *testing.T) {
	o, texts := fit.Options{Root: t.TempDir(), Log: io.Discard}, fittest.Invent(1, 60)
	// joined returns the first text's labels on a text that goes on with the others.
	joined := func(id string, parts []argument.Document) argument.Document {
		doc := parts[0]
		for _, part := range parts[1:] {
			doc.Text += part.Text
		}
		doc.ID = id
		return doc
	}
	for name, docs := range map[string][]argument.Document{
		"train": {joined("shorter", texts[:3]), joined("longer", texts[20:40]), joined("other", texts[40:50])},
		"dev":   {joined("dev", texts[50:])},
		"test":  {joined("long", texts[:20]), joined("short", texts[20:23])},
	} {
		fittest.Write(t, filepath.Join(o.Root, name), docs)
	}
	corpora, err := fit.Load([]fit.Paths{{Train: "train", Dev: "dev"}}, []string{"test"}, 1, o)
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, doc := range corpora[0].Train {
		ids = append(ids, doc.ID)
	}
	if !slices.Equal(ids, []string{"other"}) {
		t.Errorf("training has %q", ids)
	}
}
