package ratings

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

// read writes files, given as name and content, and reads them.
func read(t *testing.T, opts Options, files ...string) (*Study, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	var paths []string
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(file[0], []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, file[0])
	}
	opts.Missing = DefaultMissing
	return Read(paths, opts)
}

// spell lists a layer's ratings in a fixed order.
func spell(l *Layer) string {
	var all []string
	for _, r := range l.ratings {
		all = append(all, l.Title(r.Item)+":"+r.Annotator+"="+r.Label)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func workbook(t *testing.T, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	for sheet := range slices.Chunk(sheets, 2) {
		if _, err := book.NewSheet(sheet[0]); err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(sheet[1], "\n") {
			cells := strings.Split(line, ",")
			if err := book.SetSheetRow(sheet[0], fmt.Sprint("A", i+1), &cells); err != nil {
				t.Fatal(err)
			}
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

const (
	long = "item,annotator,label\n1,A,yes\n1,Zoë,no\n2,A,no\n2,Zoë,\n3,A,none\n3,Zoë,yes\n"
	wide = "id,A,Zoë\n1,yes,no\n2,no,\n3,none,yes\n"
)

func TestEveryFormGivesTheSameRatings(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(long, ",", "\t"))
	for name, files := range map[string][]string{
		"long":              {"r.csv", long},
		"wide":              {"r.csv", wide},
		"semicolons, CRLF":  {"r.csv", strings.NewReplacer(",", ";", "\n", "\r\n").Replace("\ufeff" + wide)},
		"UTF-16":            {"r.txt", utf16},
		"Windows-1252":      {"r.csv", strings.ReplaceAll(wide, "ë", "\xeb")},
		"title and note":    {"r.csv", "Pilot study\n\n" + long + "\nExported in May\n"},
		"R":                 {"r.csv", "\"\",\"A\",\"Zoë\"\n\"1\",\"yes\",\"no\"\n\"2\",\"no\",NA\n\"3\",\"none\",\"yes\"\n"},
		"untidy":            {"r.csv", "Rating ID,Item No.,Coder,Code\n7,1.0,A,yes\n8,１,Zoë, no\n9,2,a,NO\n10,3,A,none\n11,3,Zoë,Yes.\n"},
		"other columns":     {"r.csv", "id,year,A,Zoë,gold,comment\n1,2020,yes,no,no,\n2,2020,no,,no,odd one\n3,2021,none,yes,yes,\nTotal,,3,2,,\n"},
		"joined and copied": {"r.csv", long + long},
		"a file each":       {"A.csv", "id,label\n1,yes\n2,no\n3,none\n", "Zoë.csv", "id,label\n3,yes\n1,no\n"},
		"workbook":          {"r.xlsx", workbook(t, "Notes", "Pilot", "Data", wide)},
		"a sheet each":      {"r.xlsx", workbook(t, "A", "id,label\n1,yes\n2,no\n3,none", "Zoë", "id,label\n3,yes\n1,no")},
	} {
		t.Run(name, func(t *testing.T) {
			study, err := read(t, Options{}, files...)
			if err != nil || study.Faults != nil {
				t.Fatal(err, study)
			}
			if got, want := spell(study.Layers[0]), "1:A=yes 1:Zoë=no 2:A=no 3:A=none 3:Zoë=yes"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestFlagsNameTheColumns(t *testing.T) {
	opts := Options{Item: []string{"Satz"}, Annotator: []string{"wer"}, Label: []string{"Art", "Ziel"}, Text: "Wortlaut", Group: "Thema"}
	study, err := read(t, opts, "r.csv", "Art;Wer;Satz;Ziel;Wortlaut;Thema\nx;A;1;2;Es stieg.;Klima\ny;B;1;2;;\n")
	if err != nil {
		t.Fatal(err)
	}
	l := study.Layers[0]
	if got := spell(l); got != "1:A=x + 2 1:B=y + 2" || l.Items["1"] != (Item{Text: "Es stieg.", Group: "Klima"}) || l.Groups["Klima"].Size().Ratings != 2 {
		t.Errorf("got %s, with %v", got, l.Items)
	}
}

func TestNumbersMayRestartInEachGroupAndLinksAreALayer(t *testing.T) {
	study, err := read(t, Options{}, "r.csv", "group,unit,rater,label,parent,relation\ng,1,A,x,2,support\ng,1,B,x,,\nh,1,A,y,0,none\nh,1,B,y,3,attack\n")
	if err != nil || study.Faults != nil || len(study.Layers) != 2 {
		t.Fatal(err, study)
	}
	if got, want := spell(study.Layers[1]), "1 / g:A=support → 2 1 / g:B=none 1 / h:A=none 1 / h:B=attack → 3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCountsAndCrossTables(t *testing.T) {
	for content, want := range map[string]map[string]int{
		"subject,a,b\n1,3,0\n2,1,2\n3,0,3\n4,3,0\n":   {"a": 7, "b": 5},
		",a,b,Total\nb,1,4,5\na,2,0,2\nTotal,3,4,7\n": {"a": 5, "b": 9},
	} {
		study, err := read(t, Options{}, "r.csv", content)
		if err != nil || !maps.Equal(study.Layers[0].Table.Labels(), want) {
			t.Errorf("%q: got %v, %v", content, study, err)
		}
	}
}

func TestBadRowsAreNamedAndTheRestKept(t *testing.T) {
	study, err := read(t, Options{}, "r.csv", "item,annotator,label\n1,A,x\n1,B,x\n2,A,x\n2,A,y\n3,,x\n,A,x\n4,A,x,y\n5,B,y\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := spell(study.Layers[0]); got != "1:A=x 1:B=x 5:B=y" {
		t.Errorf("kept %s", got)
	}
	for _, want := range []string{"r.csv:5: \"A\" labels", "r.csv:6: the label \"x\" has no annotator", "r.csv:7: the label \"x\" has no item", "r.csv:8: the row has 4"} {
		if !strings.Contains(fmt.Sprint(study.Faults), want) {
			t.Errorf("no fault says %q: %v", want, study.Faults)
		}
	}
}

func TestUnclearTablesAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"":                                      "empty",
		"a,b\n":                                 "header row",
		"\x00\x01\x02\x03":                      "not a table",
		"PK\x03\x04 cut":                        "cannot be opened",
		"item,rater,colour,size\n1,A,red,big\n": "--label",
		"Satz,Wer,Art\n1,A,x\n1,B,y\n2,A,x\n2,B,x\n":     "--annotator",
		"x,x,y\ny,x,y\nx,y,y\n":                          "add a header row",
		"id,a,b,c\n1,3,0,0\n2,0,2,1\n3,0,0,3\n4,1,1,0\n": "--layout",
		"id,Rater1,Rater1\n1,x,y\n2,x,x\n":               "name of their own",
		",a,b\na,1,9999999999\nb,1,1\n":                  "limit",
		"item,rater,coder,label\n1,A,B,x\n":              "--annotator",
	} {
		if _, err := read(t, Options{}, "r.csv", content); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "r.csv") {
			t.Errorf("%q: got %v, want an error with %q", content, err, want)
		}
	}
}

func TestLongAndWideAgreeOnRandomRatings(t *testing.T) {
	labels := []string{"", "claim", "a, b", `say "no"`, "2"}
	quote := func(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }
	for seed := range uint64(50) {
		rng := rand.New(rand.NewPCG(seed, 0))
		sep := string(",;\t"[rng.IntN(3)])
		long, wide := "item"+sep+"rater"+sep+"label\n", strings.Join([]string{"item", "rater1", "rater2", "rater3"}, sep)
		for i := range 1 + rng.IntN(20) {
			wide += fmt.Sprint("\ns", i)
			for g := range 3 {
				label := quote(labels[rng.IntN(len(labels))])
				long, wide = long+fmt.Sprint("s", i, sep, "rater", g+1, sep, label, "\n"), wide+sep+label
			}
		}
		var got [2]string
		for i, content := range []string{long, wide} {
			study, err := Read([]string{"-"}, Options{Stdin: strings.NewReader(content)})
			if err != nil {
				t.Fatalf("%q: %v", content, err)
			}
			got[i] = spell(study.Layers[0])
		}
		if got[0] != got[1] {
			t.Fatalf("seed %d: long gives %s, and wide %s", seed, got[0], got[1])
		}
	}
}

func FuzzRead(f *testing.F) {
	for i, seed := range []string{long, long, wide, "s,a,b\n1,3,0\n2,1,2\n", ",a,b\na,1,2\nb,3,4\n"} {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, content string, layout uint8) {
		study, err := Read([]string{"-"}, Options{Layout: []string{"", Long, Wide, Counts, Cross}[layout%5], Stdin: strings.NewReader(content)})
		if err != nil && !strings.HasPrefix(err.Error(), "stdin") && !strings.HasPrefix(err.Error(), "-") || err == nil && study.Layers[0].Table == nil {
			t.Errorf("got %v, %v", study, err)
		}
	})
}
