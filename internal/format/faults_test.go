package format

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

func pubmedArticle(abstract string) string {
	return "<PubmedArticle><MedlineCitation><Article><Abstract><AbstractText>" + abstract + "</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>\n"
}

func TestDamageCostsOnlyItsOwnRecord(t *testing.T) {
	a, b := pubmedArticle("A"), pubmedArticle("B")
	long := gzipped("{\"text\":\"A\"}\n{\"text\":\"B\"}\n")
	for _, c := range []struct{ name, content, texts, fault, warning string }{
		{"jsonl line cut", "{\"text\":\"A\"}\n{\"text\":\"x\n{\"text\":\"B\"}\n", "A|B", "stdin:2: the line ends inside", ""},
		{"jsonl first line", "{\"text\":\n{\"text\":\"B\"}\n", "B", "stdin:1:", ""},
		{"jsonl prose", "{\"text\":\"A\"}\n\nnot json\n{\"text\":\"B\"}\n", "A|B", "stdin:3: expected a JSON object", ""},
		{"jsonl offsets", "{\"text\":\"A\",\"sentences\":[{\"start\":0,\"end\":9}]}\n{\"text\":\"B\"}", "B", "stdin:1: sentence 1", ""},
		{"jsonl no text", "{\"body\":\"x\"}\n{\"text\":\"B\"}", "B", "--abstract-column", ""},
		{"json element", "[{\"text\":\"A\"},\n{\"text\":oops},\n{\"text\":\"B\"},]", "A|B", "stdin:2: invalid JSON", ""},
		{"json cut", "{\"results\":[{\"text\":\"A\"},\n{\"text\":\"x", "A", "stdin:2: the file ends inside", ""},
		{"json depth", "{\"text\":\"A\"}\n{\"x\":" + strings.Repeat("[", 999) + "\n{\"text\":\"B\"}", "A|B", "stdin:2: the record is nested deeper", ""},
		{"xml tag", a + pubmedArticle("<i>x") + b, "A|B", "stdin:2: </AbstractText> comes where </i>", ""},
		{"xml no end", a + "<PubmedArticle><x>\n" + b, "A|B", "stdin:2: <PubmedArticle> is not closed", ""},
		{"xml cut", a + b[:40], "A", "stdin:2: the file ends inside", ""},
		{"xml cut between", "<PubmedArticleSet>" + a, "A", "without </PubmedArticleSet>", ""},
		{"xml depth", a + pubmedArticle(strings.Repeat("<i>", 999)) + b, "A|B", "stdin:2: the record is nested deeper", ""},
		{"xml entity", `<!DOCTYPE x [<!ENTITY e "boom">]>` + pubmedArticle("A &e; < 1"), "A &e; < 1", "", ""},
		{"xml deletions", "<PubmedArticleSet>" + a + "<DeleteCitation><PMID>1</PMID></DeleteCitation></PubmedArticleSet>", "A", "", "withdraws 1 PMID"},
		{"bibtex brace", "@misc{a,abstract={A}}\n@misc{x,\nabstract={x {y}}\n@misc{b,abstract={B}}", "A|B", "stdin:2: the entry does not end", ""},
		{"bibtex depth", "@misc{a,abstract=" + strings.Repeat("{", 999) + "\n@misc{b,abstract={B}}", "B", "nested deeper", ""},
		{"ris no ER", "TY  - JOUR\nAB  - A\nTY  - JOUR\nAB  - B\nER  - ", "A|B", "", "stdin:1: the record has no ER"},
		{"ris no TY", "TY  - JOUR\nAB  - A\nER  - \n\nAB  - B\nER  - ", "A|B", "", "stdin:5: the record has no TY"},
		{"ris cut", "TY  - JOUR\nAB  - A\nER  - \nTY  - JOUR\nAB  - B", "A|B", "stdin:4: the file ends inside", ""},
		{"medline empty", "PMID- 1\nAB  - A\n\nPMID- 2\n\nPMID- 3\nAB  - B", "A|B", "stdin:4:", ""},
		{"medline no PMID", "PMID- 1\nTI  - T\nAB  - A\n\nOWN - NLM\nTI  - U\nAB  - B", "A|B", "", ""},
		{"csv open quote", "title,abstract\n\"T,A\nU,\"B, b\"\nV,C\n", "A|B, b|C", "", "stdin:2: a quote"},
		{"csv quotes pair up", "title,abstract,year\n\"T,A,2020\nU,B 12\",2021\n", "A|B 12\"", "", "stdin:2: a quote"},
		{"csv holds MEDLINE", "title,abstract,notes\nT,A,\"x\nPMID- 1\"\n", "A", "", ""},
		{"csv inner quotes", "title,abstract,year\nT,\"A \"a\", so\",2020\nU,B,2021\n", "A \"a\", so|B", "", "stdin:2: a quote"},
		{"csv cut", "title,abstract\nT,A\nU,\"B was", "A", "stdin:3: a quote is not closed", ""},
		{"csv wide row", "title,abstract\nT,A, a\nU,B\n", "A|B", "", "stdin:2: the row has 3 cells"},
		{"csv note and sum", "n,title,abstract\n1,T,A\nnot screened yet\n,,\n2,U,B\nTotal,,\n", "A|B", "", "stdin:6: the row \"Total\""},
		{"gzip cut", long[:len(long)-4], "A|B", "damaged or cut off", ""},
		{"zip member", zipped("b.txt", "B", "a.txt", "A", "ab.bin", "\x00\x01\x02\x03"), "A|B", "stdin/ab.bin: this is binary", ""},
		{"zip brat", zipped("a.txt", "A", "a.ann", "T1\tClaim 0 1\tZ", "b.txt", "B", "b.ann", ""), "B", "stdin/a.ann:1: T1 quotes", ""},
		{"conll", "0\tA\t_\t_\tB-Claim\n1\t.\t_\t_\tO\n\n\n0\tB\t_\t_\tO\n???\n", "A .|B", "stdin:6:", ""},
		{"relations", "__label__Support\tA\tB\n__label__Maybe\tB\tA\n", "A B", "stdin:2:", "gives no types"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := readString(t, c.content)
			if got.texts() != c.texts {
				t.Errorf("got %q, want %q", got.texts(), c.texts)
			}
			says(t, "faults", got.faults, c.fault)
			says(t, "warnings", got.warnings, c.warning)
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                                               "the file is empty",
		" \n\n":                                          "the file is empty",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR":            "binary data",
		"\xd0\xcf\x11\xe0\xa1\xb1":                       "old or password-protected Office file",
		"Ferns\n\xef\xee\xec\xee\xe3":                    "stdin:2: the text is not in UTF-8",
		"<!DOCTYPE html><html>Log in</html>":             "web page",
		`<?xml version="1.0"?><eSearchResult/>`:          "root <eSearchResult>",
		"%0 Journal Article\n%T Ferns\n":                 "export RIS",
		"```\ntitle,abstract\n```":                       "code fence",
		"name,body\nT,A\nU,B\n":                          `(there are "name", "body"): name it with --abstract-column`,
		"title,abstract,year\n":                          "holds no records",
		"PK\x03\x04 and no more":                         "damaged or cut off",
		zipped("[Content_Types].xml", "<a/>"):            "office document",
		gzipped(gzipped(gzipped(gzipped(gzipped("A"))))): "nested deeper than the limit of 4",
		"1. J. 2020\n\nA\n\nPMID: 1\n\n2. J. 2021\n\nB\n\nPMID: 2\n": `the format "PubMed"`,
	} {
		got := readString(t, content)
		if says(t, "faults", got.faults, want); got.docs != nil {
			t.Errorf("%q gave records", content)
		}
	}
}

func TestPubMedCSVGetsAdvice(t *testing.T) {
	got := readString(t, "PMID,Title,Authors,Citation,Journal/Book\n1,T,Moss A,C,J\n2,U,Reed B,C,J\n")
	says(t, "warnings", got.warnings, `none of its 2 records has an abstract: PubMed's CSV never has them`)
}

// endless repeats a string for ever.
type endless string

func (e endless) Read(p []byte) (n int, _ error) {
	for n+len(e) <= len(p) {
		n += copy(p[n:], e)
	}
	return max(n, copy(p, e)), nil
}

func TestEndlessRecordsAreRefused(t *testing.T) {
	filler := endless(strings.Repeat("word ", 50))
	for _, start := range []string{"Ferns ", "TY  - JOUR\nAB  - ", "PMID- 1\nAB  - ", "title,abstract\nT,A\nU,", `{"text":"`, "<PubmedArticle>", "@misc{a,abstract={"} {
		got := readPaths(t, ReadOptions{Stdin: io.MultiReader(strings.NewReader(start), filler)}, Stdin)
		says(t, start, got.faults, record.ErrTooLarge.Error())
	}
	got := readPaths(t, ReadOptions{Stdin: io.MultiReader(strings.NewReader("TY  - JOUR\n"), endless("KW  - word\n"))}, Stdin)
	says(t, "many lines", got.faults, record.ErrTooLarge.Error())
}

func TestBombsAreRefused(t *testing.T) {
	padding := strings.Repeat(" ", record.FreeExpansion+1<<20)
	says(t, "gzip", readString(t, gzipped(gzipped("<PubmedArticleSet>"+padding))).faults, record.ErrExpansion.Error())
	says(t, "zip", readString(t, zipped("a", padding)).faults, record.ErrExpansion.Error())
}

func TestNamedColumns(t *testing.T) {
	for _, content := range []string{"abstract,Name,My Body\nx,T,A\n", `{"abstract":"x","Name":"T","My Body":"A"}`} {
		opts := ReadOptions{Stdin: strings.NewReader(content), Options: record.Options{AbstractColumn: "my body", TitleColumn: "NAME"}}
		hasFields(t, readPaths(t, opts, Stdin).docs[0], `"title":"T","text":"A","meta":{"abstract":"x"}`)
	}
	opts := ReadOptions{Stdin: strings.NewReader("title,abstract\nT,A\n"), Options: record.Options{AbstractColumn: "body"}}
	says(t, "faults", readPaths(t, opts, Stdin).faults, `no column is named "body"`)
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	for _, name := range []string{"Included", "Excluded"} {
		_, _ = book.NewSheet(name)
		_ = book.SetSheetRow(name, "A1", &[]any{"My review"})
		_ = book.SetSheetRow(name, "B3", &[]any{"TITLE", "Abstract", "Year", "PMID", "Label"})
		_ = book.SetSheetRow(name, "B5", &[]any{"T", name, 1999.0, 90000007})
	}
	_ = book.SetCellValue("Sheet1", "A1", "Notes on the search")
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	got := readString(t, data.String())
	if got.texts() != "Included|Excluded" {
		t.Fatalf("got %+v", got)
	}
	hasFields(t, got.docs[1], `"year":1999,"id":"pmid:90000007","meta":{"Label":""},"source":{"file":"stdin#Excluded","line":5,"index":1}`)
	says(t, "warnings", got.warnings, `"Sheet1" has no column of abstracts`)

	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		t.Fatal(err)
	}
	var members []string
	for _, m := range archive.File {
		content, _ := fs.ReadFile(archive, m.Name)
		if m.Name == "xl/worksheets/sheet3.xml" {
			content, _, _ = bytes.Cut(content, []byte(`r="5"`))
		}
		members = append(members, m.Name, string(content))
	}
	if got = readString(t, zipped(members...)); got.texts() != "Included" {
		t.Errorf("a cut sheet gave %q", got.texts())
	}
	says(t, "faults", got.faults, "rows may be missing")
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"b/2.txt": "C", "b/1.txt": "B", "b/1.ann": "T1\tClaim 0 1\tB\n", "a.csv": "abstract\nA, a\n", "lost.ann": "",
		".DS_Store": "x", "README.md": "x", "b/annotation.conf": "x", "out.jsonl.partial": "x", "c.ris": "Access denied.",
	} {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	got := readPaths(t, ReadOptions{}, filepath.Join(dir, "missing"), dir)
	if got.texts() != "A, a|B|C" || len(got.docs[1].Components) != 1 || len(got.faults) != 3 {
		t.Errorf("got %+v", got)
	}
	says(t, "faults", got.faults, "c.ris: the content is not that of a .ris file")
	says(t, "warnings", got.warnings, "README.md: left out")
	if pair := readPaths(t, ReadOptions{}, filepath.Join(dir, "b", "1.ann"), filepath.Join(dir, "b", "1.txt")); pair.texts() != "B" {
		t.Errorf("a brat pair gave %q", pair.texts())
	}
	if forced := readPaths(t, ReadOptions{From: "text"}, filepath.Join(dir, "c.ris")); forced.texts() != "Access denied." {
		t.Errorf("--from text gave %+v", forced)
	}
}

// accountedFor checks what must hold for any input.
func accountedFor(t fataler, content string) {
	got := readString(t, content)
	if len(got.docs)+len(got.faults)+len(got.warnings) == 0 {
		t.Fatal("the input vanished without a word")
	}
	for _, doc := range got.docs {
		var back argument.Document
		if data, err := doc.MarshalJSON(); err != nil || back.UnmarshalJSON(data) != nil || back.Text != doc.Text || doc.ID == "" {
			t.Fatal("the record does not survive being written:", doc, err)
		}
	}
}

func TestMangledExportsAreAccountedFor(t *testing.T) {
	for name, content := range exports {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			from := rapid.IntRange(0, len(content)).Draw(t, "from")
			to := rapid.IntRange(from, len(content)).Draw(t, "to")
			accountedFor(t, content[:from]+rapid.StringMatching(`["{}\[\]<>\\&\n,$\x00é]{0,3}`).Draw(t, "insert")+content[to:])
		}))
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range exports {
		f.Add(content)
	}
	f.Add("0\tA\t_\t_\tB-Claim\n1\tb\t_\t_\tI-Claim\n\n")
	f.Add("__label__Support\tA\tB\n")
	f.Add(zipped("a.txt", "Ab", "a.ann", "T1\tClaim 0 1;1 2\tA b\nR1\tSupport Arg1:T1 Arg2:T1\n"))
	f.Fuzz(func(t *testing.T, content string) { accountedFor(t, content) })
}
