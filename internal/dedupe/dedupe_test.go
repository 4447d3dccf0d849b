package dedupe

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/argmine/argmine/argument"
)

// paper makes a record from "DOI suffix,PMID,title,year".
func paper(spec string) argument.Document {
	f := strings.Split(spec, ",")
	doc := argument.Document{DOI: f[0], PMID: f[1], Title: f[2]}
	if len(doc.DOI) == 1 {
		doc.DOI = "10.5555/" + doc.DOI
	}
	_, _ = fmt.Sscan(f[3], &doc.Year) // empty for none
	return doc
}

func firsts(docs []argument.Document) []int32 {
	var x Index
	for i := range docs {
		x.Add(&docs[i])
	}
	return x.firsts()
}

func TestMatching(t *testing.T) {
	for specs, want := range map[string]string{
		"a,,One, | https://doi.org/10.5555/A,,Two,":  "[0 0]",
		",1,One, | ,1,Two,":                          "[0 0]",
		"a,,Café: part 1.,2018 | ,,CAFE PART 1,2018": "[0 0]",
		",,One,2018 | ,,One,2019":                    "[0 1]",
		",,Part 1,2018 | ,,Part 2,2018":              "[0 1]",
		",,One, | ,,One,":                            "[0 1]",
		",,,2018 | ,,?,2018 | ,,,2018":               "[0 1 2]",
		"n/a,0,One, | n/a,0,Two,":                    "[0 1]",
		"a,,One,2018 | b,,One,2018":                  "[0 1]",
		"a,1,One, | a,2,One, | b,1,One,":             "[0 1 2]",
		"a,,One, | ,1,Two, | a,1,Three,":             "[0 0 0]",
		// The record with no DOI could be either paper.
		",,One,2018 | a,,One,2018 | b,,One,2018 | b,,One,2018": "[0 1 2 2]",
	} {
		var docs []argument.Document
		for spec := range strings.SplitSeq(specs, " | ") {
			docs = append(docs, paper(spec))
		}
		if got := fmt.Sprint(firsts(docs)); got != want {
			t.Errorf("%s: got %s, want %s", specs, got, want)
		}
	}
}

func TestNoGroupHasTwoIdentifiers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var docs []argument.Document
		for _, spec := range rapid.SliceOfN(rapid.StringMatching(`[abc]?,[123]?,[xy]?,(2020)?`), 0, 12).Draw(t, "records") {
			docs = append(docs, paper(spec))
		}
		groups := firsts(docs)
		for i, a := range docs {
			for j, b := range docs[:i] {
				differ := a.DOI != "" && b.DOI != "" && a.DOI != b.DOI || a.PMID != "" && b.PMID != "" && a.PMID != b.PMID
				same := a.DOI == b.DOI && a.PMID == b.PMID && a.DOI != ""
				if together := groups[i] == groups[j]; together && differ || same && !together {
					t.Fatalf("records %d and %d: groups %v", j, i, groups)
				}
			}
		}
	})
}

func TestMergeKeepsTheFullestAbstract(t *testing.T) {
	var m Merger
	defer m.Close()
	for i, doc := range []argument.Document{
		{DOI: "10.5555/a", PMID: "7", Text: "Ferns (ABSTRACT TRUNCATED AT 250 WORDS)", Flags: []string{"truncated", "retracted"}, Meta: argument.Meta{{Name: "label", Value: "0"}}},
		{ID: "other", Text: "Other."},
		{ID: "doi:10.5555/a", DOI: "10.5555/a", Title: "T", Text: "Ferns help a lot.", Meta: argument.Meta{{Name: "label", Value: "1"}}},
	} {
		doc.Source = argument.Source{File: "f", Line: i + 1}
		if err := m.Add(doc); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	err := m.Each(func(message string) { got = append(got, message) }, func(doc argument.Document, _ float64) error {
		got = append(got, fmt.Sprint(doc.ID, " ", doc.Text, doc.Flags, doc.Duplicates, doc.Meta.Get("label")))
		return nil
	})
	want := []string{"merged f:1 into f:3 (same DOI): T", "pmid:7 Ferns help a lot.[retracted] [{f 1 0}]1 | 0", "other Other.[] []"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
