package format

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/testenv"
)

// TestCases reads the inputs that break other tools.
func TestCases(t *testing.T) {
	for _, c := range []struct{ file, texts, first, warning string }{
		{"01-stray-lines.ris", "Mulch kept plots wetter.|Shade enlarged leaves.", `"title":"Mulch and soil moisture","meta":null`, ""},
		{"03-crlf.ris", "New stoves halved indoor smoke.", `"title":"Stoves and smoke"`, ""},
		{"06-medline-named.txt", "Labels reduced salty purchases.", `"id":"pmid:90000003","title":"Salt labels and purchases.","doi":"10.5555/demo.6"`, ""},
		{"07-inline-markup.xml", "Ferns lowered CO2 by 4% (p < 0.05). Humidity rose.", `"title":"Ferns and indoor air","year":2020,"sections":null`, ""},
		{
			"08-section-labels.xml", "A pilot study. Pulse fell by 3 beats. Music calms patients.",
			`"sections":[{"label":"","start":0,"end":14},{"label":"FINDINGS","start":15,"end":37},{"label":"MEANING","start":38,"end":59}]`, "",
		},
		{"11-semicolon-quote.csv", "Roofs cooled rooms by 1,5 degrees.|Trips were shorter.", `"title":"\"Green\" roofs and heat","year":2020`, "11-semicolon-quote.csv:2: a quote"},
		{"12-duplicates.csv", "Counts fell.|Counts fell.|Counts fell.", `"id":"doi:10.5555/demo.12a"`, ""},
		{
			"16-brat-crlf.txt", "Cough fell by half.\r\nThe syrup works.\r\n",
			`"id":"16-brat-crlf","components":[{"id":"T1","type":"evidence","start":0,"end":19,"text":"Cough fell by half."},` +
				`{"id":"T2","type":"claim","start":21,"end":37,"text":"The syrup works."}],"relations":[{"source":"T1","target":"T2","type":"support"}]`,
			"16-brat-crlf.ann:2: T2",
		},
		{
			"17-brat-astral.ann", "A 5 µg dose gave 𝑝 < 0.01. The dose works.\n",
			`"components":[{"id":"T1","type":"evidence","start":0,"end":26,"text":"A 5 µg dose gave 𝑝 < 0.01."},{"id":"T2","type":"claim","start":27,"end":42,"text":"The dose works."}]`, "",
		},
		{"19-inverted-index.json", "More trees mean shade and trees cool streets.|", `"title":"Trees"`, ""},
	} {
		t.Run(c.file, func(t *testing.T) {
			got := readPaths(t, ReadOptions{}, filepath.Join("testdata", c.file))
			if got.texts() != c.texts {
				t.Fatalf("got %q, want %q", got.texts(), c.texts)
			}
			hasFields(t, got.docs[0], c.first)
			says(t, "warnings", got.warnings, c.warning)
			says(t, "faults", got.faults, "")
		})
	}
}

func TestPlainTextKeepsTheFilesOffsets(t *testing.T) {
	for file, want := range map[string]string{"13-capital-stop.txt": "[{0 41} {42 70} {71 97}]", "15-lossless-spans.txt": "[{0 14} {15 29} {30 77}]"} {
		doc := readPaths(t, ReadOptions{}, filepath.Join("testdata", file)).docs[0]
		var spans []segment.Span
		for _, s := range segment.Split(&doc).Sentences {
			spans = append(spans, segment.Span{Start: len([]rune(doc.Text[:s.Start])), End: len([]rune(doc.Text[:s.End]))})
		}
		if got := fmt.Sprint(spans); got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}

func readTSV(t *testing.T, path string) [][]string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r := csv.NewReader(strings.NewReader(string(data)))
	r.Comma, r.LazyQuotes = '\t', true
	rows, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func TestRealExportsHaveTheirTrueCounts(t *testing.T) {
	dir := testenv.Shared(t, "exports")
	for _, row := range readTSV(t, filepath.Join(dir, "manifest.tsv")) {
		got := readPaths(t, ReadOptions{}, filepath.Join(dir, row[0]))
		abstracts := 0
		for _, doc := range got.docs {
			if !doc.HasFlag(argument.FlagNoAbstract) {
				abstracts++
			}
			if cut := segment.Split(&doc).Truncated; cut != doc.HasFlag(argument.FlagTruncated) {
				t.Errorf("%s:%d: cut off is %t, but the flags are %q", row[0], doc.Source.Line, cut, doc.Flags)
			}
		}
		if strconv.Itoa(len(got.docs)) != row[2] || row[3] != "NA" && strconv.Itoa(abstracts) != row[3] || got.faults != nil {
			t.Errorf("%s: %d records, %d with an abstract, faults %q; want %s and %s", row[0], len(got.docs), abstracts, got.faults, row[2], row[3])
		}
		if abstracts == 0 {
			says(t, row[0], got.warnings, "abstract: ")
		}
	}
}

func TestStatisticsBetweenAngleBracketsSurvive(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "exports/throughput"), "*.csv"))
	checked := 0
	for _, file := range files {
		data, _ := os.ReadFile(file)
		rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for i, doc := range readPaths(t, ReadOptions{}, file).docs {
			want := strings.Join(strings.Fields(rows[i+1][4]), " ")
			if _, after, _ := strings.Cut(want, "<"); strings.Contains(after, ">") {
				if checked++; doc.Text != want {
					t.Errorf("%s:%d: the text was changed", file, doc.Source.Line)
				}
			}
		}
	}
	if checked != 281 {
		t.Errorf("checked %d abstracts, want 281", checked)
	}
}

// The counts are those of the corpus's own description.
func TestAbstRCTAuthorsFiles(t *testing.T) {
	dir := testenv.Shared(t, "corpora/abstrct-authors-conll-tsv/data/neoplasm")
	for file, want := range map[string]string{
		"test.conll":         "100 records, 1258 sentences, 686 components, 0 support, 0 attack",
		"test_relations.tsv": "100 records, 686 sentences, 686 components, 359 support, 60 attack",
	} {
		got := readPaths(t, ReadOptions{}, filepath.Join(dir, file))
		sentences, components, links := 0, 0, map[argument.RelationType]int{}
		for _, doc := range got.docs {
			sentences, components = sentences+len(doc.Sentences), components+len(doc.Components)
			for _, r := range doc.Relations {
				links[r.Type]++
			}
		}
		counts := fmt.Sprintf("%d records, %d sentences, %d components, %d support, %d attack", len(got.docs), sentences, components, links[argument.Support], links[argument.Attack])
		if counts != want || got.faults != nil {
			t.Errorf("%s: got %s and faults %q, want %s", file, counts, got.faults, want)
		}
	}
}

func TestRealFullText(t *testing.T) {
	opts := ReadOptions{}
	opts.FullText = true
	for file, want := range map[string]string{
		"pdf/robotreviewer__example.pdf":           "Objective|Design|Setting|Participants|Interventions|Main outcome measures|Results|Conclusion|Trial registration|Results|Discussion|Conclusions",
		"jats/elife-tools__elife00005.xml":         "|Results|Discussion",
		"jats/evidence-inference__PMC5777641.nxml": "Purpose|Methods|Results|Conclusions|Trial registration|Results|Discussion|Conclusion",
	} {
		doc := readPaths(t, opts, testenv.Shared(t, "exports/"+file)).docs[0]
		var labels []string
		for _, s := range doc.Sections {
			labels = append(labels, s.Label)
		}
		if got := strings.Join(labels, "|"); got != want || strings.Count(doc.Text, "\n\n") < 5 {
			t.Errorf("%s: got sections %s and %d paragraph breaks, want %s", file, got, strings.Count(doc.Text, "\n\n"), want)
		}
	}
}
