package library_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine"
	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/library/librarytest"
	"github.com/argmine/argmine/internal/review"
	"github.com/argmine/argmine/models/small"
)

// search returns the record of each hit.
func search(t *testing.T, lib *library.Library, s library.Selection) (records []int64) {
	t.Helper()
	results, err := lib.Search(t.Context(), s, 0, 100)
	check(t, err)
	for _, hit := range results.Hits {
		records = append(records, hit.Record)
	}
	return records
}

// invented returns a library of invented abstracts.
func invented(t *testing.T) *library.Library {
	t.Helper()
	lib := librarytest.New(t)
	included := func(value string) argument.Meta { return argument.Meta{{Name: "included", Value: value}} }
	librarytest.Fill(t, lib,
		argument.Document{Title: "Fernopril after infarction", Year: 2001, Meta: included("1"),
			Text: "We studied acute myocardial infarction (AMI). Deaths fell by 4%. However, 9% had a cough. The drug prolongs life after AMI."},
		argument.Document{Title: "A trial of midwives", Year: 2010, Meta: included("0"),
			Text: "Anaemia fell by 8% in women. The data suggest a saving. Midwives reduce maternal mortality."},
		argument.Document{Title: "Fernopril: a protocol", Text: "We plan a trial."},
	)
	return lib
}

func TestSearch(t *testing.T) {
	lib := invented(t)
	check(t, lib.SetSynonyms(t.Context(), "heart attack, myocardial infarction"))
	check(t, lib.Correct(t.Context(), 1, "A", []review.Edit{{Action: review.Accept, Span: review.Span{Start: 90, End: 123, Type: argument.Claim, Main: true}}}))
	type s = library.Selection
	for _, c := range []struct {
		s
		want []int64
	}{
		{s{Question: "What is the effect of fernopril on death?"}, []int64{1}}, // title and evidence
		{s{Question: "prolonging"}, []int64{1}},
		{s{Question: "death or mortality"}, []int64{2, 1}}, // in the claim, then in the evidence
		{s{Question: `"after acute myocardial infarction"`}, []int64{1}},
		{s{Question: `"infarction acute"`}, nil},
		{s{Question: "life after a heart attack"}, []int64{1}},
		{s{Question: "fatality", Synonyms: "fatality, death"}, []int64{1}},
		{s{Question: "anemia woman"}, []int64{2}},
		{s{Question: "mortalit*"}, []int64{2}},
		{s{Question: "fell NOT cough"}, []int64{2}},
		{s{Question: "fernopril death zebrafish"}, []int64{1}}, // relaxed
		{s{Question: "fernopril", Show: "all"}, []int64{1, 3}},
		{s{Years: "2005-"}, []int64{2, 2}},
		{s{Years: "none", Show: "all"}, []int64{3}},
		{s{SDG: []string{"3.1"}, Show: "main"}, []int64{2}},
		{s{MinScore: 0.95}, []int64{1}},
		{s{Attacked: "yes"}, []int64{1}},
		{s{Review: []string{"unreviewed"}}, []int64{2, 2}},
		{s{Checked: true}, []int64{1}},
		{s{Where: []string{"Included=1"}}, []int64{1}},
		{s{Where: []string{"included!=1"}, Show: "all"}, []int64{2, 2, 3}},
		{s{Where: []string{"included="}, Show: "all"}, []int64{3}},
		{s{Sort: "newest", Show: "main"}, []int64{2, 1}},
	} {
		got := search(t, lib, c.s)
		if c.Show == "all" {
			slices.Sort(got)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: records %v, want %v", c.s, got, c.want)
		}
	}
	for _, bad := range []s{{Question: "(a"}, {Years: "20"}, {Years: "2010-2000"}, {SDG: []string{"18"}}, {Review: []string{"good"}}, {Where: []string{"typo=1"}}, {Sort: "x"}} {
		if _, err := lib.Search(t.Context(), bad, 0, 1); !errors.As(err, new(library.InputError)) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

func TestNoQuestionBreaksTheIndex(t *testing.T) {
	lib, random := invented(t), rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split(`death|fell|the| | | |or|NOT|AND|NEAR|"|(|)|*|-|,|:|^|{claim}|'|\|é|死|`+"\x00|\xff|\ue000", "|")
	for range 1500 {
		var question string
		for range random.IntN(10) {
			question += pieces[random.IntN(len(pieces))]
		}
		if _, err := lib.Search(t.Context(), library.Selection{Question: question}, 0, 1); err != nil && !errors.As(err, new(library.InputError)) {
			t.Fatalf("%q: %v", question, err)
		}
	}
}

func TestPagesOfABroadQuestion(t *testing.T) {
	lib := librarytest.New(t)
	var docs []argument.Document
	for i := range 30 {
		docs = append(docs, argument.Document{Title: "Ferns", Text: strings.Repeat("We suggest so. ", 80) + fmt.Sprintf("Plot %d has ferns.", i)})
	}
	librarytest.Fill(t, lib, docs...)
	seen := map[[2]int64]bool{}
	for offset := 0; offset < 2500; offset += 500 {
		results, err := lib.Search(t.Context(), library.Selection{Question: "ferns NOT moss"}, offset, 500)
		check(t, err)
		if offset == 0 && (!results.More || !strings.Contains(results.Hits[29].Finding.Text, "ferns")) {
			t.Errorf("claims that hold the word are not first: %+v", results.Hits[29].Finding)
		}
		for _, hit := range results.Hits {
			seen[[2]int64{hit.Record, int64(hit.Finding.Start)}] = true
		}
	}
	if len(seen) != 30*81 {
		t.Errorf("the pages hold %d different rows, want %d", len(seen), 30*81)
	}
}

// TestFindsHOPEAndGISSI3 mines the two trials and every hundredth other record.
func TestFindsHOPEAndGISSI3(t *testing.T) {
	docs, trials := librarytest.Abstracts(t, "systematic-review-datasets__ACEInhibitors.csv"), []string{"10639539", "7910229"}
	miner, err := argmine.Load(small.FS())
	check(t, err)
	lib := librarytest.New(t)
	for i, doc := range docs {
		if i%100 == 0 || slices.Contains(trials, doc.PMID) {
			doc, err = miner.Mine(t.Context(), doc)
			check(t, err)
			_, err = lib.Add(t.Context(), miner.Model(), []library.Incoming{{Document: doc}})
			check(t, err)
		}
	}
	results, err := lib.Search(t.Context(), library.Selection{Question: "effect of ramipril or lisinopril on death or mortality"}, 0, 20)
	check(t, err)
	for _, pmid := range trials {
		if !slices.ContainsFunc(results.Hits, func(h library.Hit) bool { return h.PMID == pmid }) {
			t.Errorf("PMID %s is not found", pmid)
		}
	}
}
