package format

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/xuri/excelize/v2"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/format/text"
	"github.com/argmine/argmine/internal/spool"
)

// argued has every shape of argument: a main claim that is not first, attacks
// between claims and between evidence, a cycle, and evidence with no link.
func argued() argument.Document {
	doc := argument.Document{
		ID: "doi:10.5555/demo.1", Title: "Ferns", Authors: []string{"Moss, Ann", "Bo Reed"}, Year: 2020, DOI: "10.5555/demo.1", Model: "test@1",
		Source: argument.Source{File: "a.ris", Line: 3}, Meta: argument.Meta{{Name: "label", Value: "-1"}, {Name: "Score", Value: "007"}},
	}
	for i, quote := range []string{"CO₂ fell.", "It rose later.", "Leaves\nbrowned.", "Odd one.", "Odd two.", "They cost much.", "Ferns help."} {
		c := argument.Component{ID: string(rune('a' + i)), Type: argument.Evidence, Text: quote, Score: 0.9, Start: len([]rune(doc.Text))}
		if c.End = c.Start + len([]rune(quote)); i >= 5 {
			c.Type, c.Main = argument.Claim, i == 6
		}
		doc.Text, doc.Components = doc.Text+quote+" ", append(doc.Components, c)
	}
	for _, link := range []string{"f-g", "a+g", "b-a", "d+e", "e-d"} {
		r := argument.Relation{Source: link[:1], Target: link[2:], Type: argument.Support, Score: 0.75}
		if link[1] == '-' {
			r.Type = argument.Attack
		}
		doc.Relations = append(doc.Relations, r)
	}
	return doc
}

func someRecords() []argument.Document {
	return []argument.Document{
		argued(),
		{ID: "b", Title: "A protocol", Text: "We will see.", Components: []argument.Component{}, Flags: []string{argument.FlagRetracted}},
		{ID: "c", Title: "A letter", Flags: []string{argument.FlagNoAbstract}, Meta: argument.Meta{{Name: "late", Value: "x"}}},
	}
}

// hostile puts text that means something to each destination in every field.
func hostile() argument.Document {
	const s = "=1+1 </script><script>alert(1)</script> \"\\ ]]> &amp; \x1b[2J\x00\u009b\u202e\uffff _x0041_\nER  - \nTY  - JOUR"
	n := len([]rune(s))
	return argument.Document{
		ID: "../" + s, Title: s, Authors: []string{s}, Journal: s, DOI: "javascript:" + s, PMID: s, Keywords: []string{s}, Flags: []string{s},
		TrialRegistrations: []string{s}, Model: s, Source: argument.Source{File: s}, Meta: argument.Meta{{Name: s, Value: s}, {Name: "TY  - JOUR", Value: "x"}},
		Text: s + s, Sections: []argument.Section{{Label: s, End: 2 * n}},
		Components: []argument.Component{{ID: s, Type: argument.Claim, Main: true, End: n, Text: s}, {ID: "b", Type: argument.Evidence, Start: n, End: 2 * n, Text: s}},
		Relations:  []argument.Relation{{Source: "b", Target: s, Type: argument.Attack}},
	}
}

func writeTo(t *testing.T, name string, target Target, docs ...argument.Document) (output string, warnings []string) {
	t.Helper()
	var out strings.Builder
	target.W, target.Spool, target.Summary = &out, new(spool.Records), new(outline.Summary)
	target.Warn = func(message string) { warnings = append(warnings, message) }
	defer target.Spool.Close()
	o, err := OutputFor(name, "")
	if err != nil {
		t.Fatal(err)
	}
	w := o.New(target)
	for _, doc := range docs {
		target.Summary.Add(&doc)
		err = errors.Join(err, doc.Validate(), w.Write(doc))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String(), warnings
}

func write(t *testing.T, name string, docs ...argument.Document) string {
	t.Helper()
	out, _ := writeTo(t, name, Target{}, docs...)
	return out
}

func TestTextHidesNothing(t *testing.T) {
	const want = `Ferns
Moss & Reed 2020 · https://doi.org/10.5555/demo.1 · a.ris:3

  Main claim C2 (0.90) Ferns help.
    + supported by E1 (0.75) CO₂ fell.
      - attacked by  E2 (0.75) It rose later.
    - attacked by  C1 (0.75) They cost much.

  Claim C1 (0.90) They cost much.

  Unlinked evidence E3 (0.90) Leaves browned.

  Evidence E4 (0.90) Odd one.
    - attacked by  E5 (0.75) Odd two.
      + supported by E4 (0.75) Odd one.

A protocol
  Warning: this paper has been retracted.
  No finding stated.

A letter
  No abstract.

`
	if got := write(t, "text", someRecords()...); !strings.HasPrefix(got, want+outline.SupportNote) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextFitsTheTerminal(t *testing.T) {
	for _, width := range []int{40, 80} {
		out, _ := writeTo(t, "text", Target{Text: text.Options{Width: width}}, argued(), hostile())
		for line := range strings.SplitSeq(out, "\n") {
			if len([]rune(line)) > width || strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) || r == '\u202e' }) {
				t.Errorf("width %d: %q", width, line)
			}
		}
	}
}

// pick returns some columns of a table, a row a line.
func pick(t *testing.T, rows [][]string, names ...string) string {
	t.Helper()
	var b strings.Builder
	for _, row := range rows[1:] {
		row = append(row, make([]string, len(rows[0]))...)
		for _, name := range names {
			at := slices.Index(rows[0], name)
			if at < 0 {
				t.Fatalf("no column %q in %q", name, rows[0])
			}
			b.WriteString(row[at] + "|")
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func csvRows(t *testing.T, docs ...argument.Document) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(write(t, "csv", docs...), "\ufeff"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func openBook(t *testing.T, content string) (*excelize.File, [][]string) {
	t.Helper()
	book, err := excelize.OpenReader(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Evidence")
	if err != nil {
		t.Fatal(err)
	}
	return book, rows
}

func TestEvidenceTable(t *testing.T) {
	const want = `1|yes|Ferns help.|[E1] CO₂ fell.|[C1] They cost much.|[C1] 0.75||-1|007||
1|no|They cost much.||||no evidence linked|-1|007||
1||CO₂ fell.||[E2] It rose later.|[E2] 0.75|evidence that is itself supported or attacked|-1|007||
1||Leaves
browned.||||evidence not linked to a claim|-1|007||
1||Odd one.||[E5] Odd two.|[E5] 0.75|evidence that is itself supported or attacked|-1|007||
1||Odd two.|[E4] Odd one.|||evidence that is itself supported or attacked|-1|007||
2||||||no finding stated||||
3||||||no abstract|||x|
`
	book, sheet := openBook(t, write(t, "xlsx", someRecords()...))
	for _, rows := range [][][]string{csvRows(t, someRecords()...), sheet} {
		got := pick(t, rows, "record", "main_claim", "quote", "supporting_quotes", "attacking_quotes", "attacking_scores", "reason", "label", "Score (input)", "late")
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	doi, _ := excelize.CoordinatesToCellName(slices.Index(sheet[0], "doi")+1, 2)
	_, link, _ := book.GetCellHyperLink("Evidence", doi)
	panes, _ := book.GetPanes("Records")
	about, _ := book.GetRows("About")
	if link != "https://doi.org/10.5555/demo.1" || !panes.Freeze || about[1][1] != "test@1" || len(book.GetDefinedName()) != 2 {
		t.Errorf("link %q, panes %+v, about %q, filters %+v", link, panes, about, book.GetDefinedName())
	}
}

func TestCellsStayText(t *testing.T) {
	doc := hostile()
	doc.Journal = strings.Repeat("𝑝", 20000)
	for _, row := range csvRows(t, doc) {
		for _, cell := range row {
			if strings.HasPrefix(cell, "=") || strings.ContainsAny(cell, "\x00\x1b") {
				t.Errorf("CSV cell %.40q", cell)
			}
		}
	}
	out, warnings := writeTo(t, "xlsx", Target{}, doc)
	book, rows := openBook(t, out)
	if formula, _ := book.GetCellFormula("Evidence", "C2"); formula != "" || rows[1][2] != outline.Legible(doc.Title) {
		t.Errorf("the title became %q, formula %q", rows[1][2], formula)
	}
	says(t, "journal", []string{pick(t, rows, "journal")}, "𝑝 [cut")
	says(t, "warnings", warnings, "had to be cut")
}

func TestRISCanBeReadAgain(t *testing.T) {
	paper := readString(t, exports["wos"]).docs[0]
	got := readString(t, write(t, "ris", paper, argued(), hostile()))
	if len(got.docs) != 3 || got.faults != nil || got.warnings != nil {
		t.Fatalf("got %+v", got)
	}
	hasFields(t, got.docs[0], ferns)
	says(t, "notes", []string{got.docs[1].Meta.Get("notes")}, "Main claim C2 (0.90): Ferns help.; > E1 supports C2 (0.75): CO₂ fell.")
}

func TestBratRoundTrip(t *testing.T) {
	dir := t.TempDir()
	astral := readPaths(t, ReadOptions{}, "testdata/17-brat-astral.txt").docs[0]
	docs := []argument.Document{astral, hostile(), argued(), argued()}
	docs[1].Text = strings.ReplaceAll(docs[1].Text, "\x00", "?")
	docs[1].Components, docs[1].Relations = nil, nil
	writeTo(t, "brat", Target{Dir: dir}, docs...)
	got := readPaths(t, ReadOptions{}, dir)
	if len(got.docs) != len(docs) || got.faults != nil || got.warnings != nil {
		t.Fatalf("got %+v", got)
	}
	for i, want := range docs {
		same := slices.EqualFunc(got.docs[i].Components, want.Components, func(a, b argument.Component) bool {
			return a.Type == b.Type && a.Main == b.Main && a.Start == b.Start && a.Text == b.Text
		})
		if got.docs[i].Text != want.Text || !same || len(got.docs[i].Relations) != len(want.Relations) {
			t.Errorf("got %+v, want %+v", got.docs[i], want)
		}
	}
}

func TestCoNLLRoundTrip(t *testing.T) {
	out, warnings := writeTo(t, "conll", Target{}, someRecords()...)
	got := readString(t, out)
	if len(got.docs) != 2 || len(got.docs[0].Components) != 7 || got.docs[0].Components[6].Text != "Ferns help ." || len(got.docs[1].Sentences) != 1 {
		t.Errorf("got %+v from\n%s", got, out)
	}
	says(t, "warnings", warnings, "1 record without an abstract")
}

func TestXAIF(t *testing.T) {
	var got struct {
		AIF struct {
			Nodes []struct{ NodeID, Type string }
			Edges []struct{ FromID, ToID string }
		}
		Text struct{ Txt string }
	}
	if err := json.Unmarshal([]byte(write(t, "xaif", argued(), hostile())), &got); err != nil {
		t.Fatal(err)
	}
	types, shapes := map[string]string{}, ""
	for _, n := range got.AIF.Nodes {
		types[n.NodeID] = n.Type
	}
	for _, e := range got.AIF.Edges {
		shapes += types[e.FromID] + ">" + types[e.ToID] + " "
	}
	if len(types) != 9+6 || strings.Count(shapes, "I>RA RA>I") != 2 || strings.Count(shapes, "I>CA CA>I") != 4 || strings.Contains(got.Text.Txt, "<script") {
		t.Errorf("%d nodes, edges %s, text %s", len(types), shapes, got.Text.Txt)
	}
}

func TestSVGIsWellFormed(t *testing.T) {
	elements, out := map[string]int{}, write(t, "svg", append(someRecords(), hostile())...)
	if !regexp.MustCompile(`^<svg .* viewBox="0 0 \d+ \d+">`).MatchString(out) {
		t.Errorf("starts %.120s", out)
	}
	for tokens := xml.NewDecoder(strings.NewReader(out)); ; {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if start, ok := token.(xml.StartElement); ok {
			elements[start.Name.Local]++
		}
	}
	if elements["rect"] != 1+9 || elements["title"] != 6 || elements["script"] != 0 {
		t.Errorf("got %v", elements)
	}
}

func TestGraphvizAcceptsDOT(t *testing.T) {
	out := write(t, "dot", append(someRecords(), hostile())...)
	says(t, "graph", []string{out}, `r1_C1 -> r1_C2 [label="attacks 0.75\l"`)
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("the rest needs Graphviz's dot")
	}
	cmd := exec.CommandContext(t.Context(), "dot", "-Tplain")
	cmd.Stdin = strings.NewReader(out)
	if plain, err := cmd.CombinedOutput(); err != nil || bytes.Count(plain, []byte("\nedge ")) != 6 || bytes.Contains(plain, []byte("Warning")) {
		t.Errorf("%v: %s", err, plain)
	}
}

func TestEveryFormatCanBeEmpty(t *testing.T) {
	for _, name := range OutputNames() {
		out, _ := writeTo(t, name, Target{Dir: t.TempDir()})
		if framed := !slices.Contains([]string{"text", "jsonl", "ris", "brat", "conll"}, name); framed != (out != "") {
			t.Errorf("%s gave %.40q", name, out)
		}
	}
}
