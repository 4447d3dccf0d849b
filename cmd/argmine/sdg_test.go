package main

import (
	"errors"
	"os"
	"strings"
	"testing"
)

// Invented records: one mined, one not, and one on no target.
const sdgRecords = `{"title":"Wind farms","text":"Costs fell. Auctions work.","components":[{"id":"T1","type":"claim","main":true,"start":12,"end":26,"review":"accepted"}]}
{"title":"Tiles","text":"Solar power <b>pays</b>."}
{"title":"Ferns","text":"Ferns unfurl."}
`

func runSDG(t *testing.T, args ...string) (output string, err error) {
	t.Helper()
	var out strings.Builder
	root := newRootCommand()
	root.SetIn(strings.NewReader(sdgRecords))
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(append([]string{"sdg"}, args...))
	err = root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestSDGOutputs(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("mine.toml", []byte("version = 1\n[target.'15.ferns']\nquery = 'fern'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const line = "SDG 7.2 Renewable energy: Wind farms"
	for args, want := range map[string][]string{
		"":                              {line, "No SDG target matched.", "Records with an SDG target: 2 of 3 (2 for goal 7)."},
		"--format jsonl":                {`"sdg":[{"goal":7,"target":"7.2","terms":["Solar power"]}]`, `"sdg":[]`},
		"--format csv":                  {"sdg_targets,sdg_terms", "SDG 7.2," + line},
		"--format html":                 {line},
		"--format ris":                  {"N1  - " + line},
		"--vocabulary mine.toml":        {"SDG 15.ferns: Ferns", "1 of 3"},
		"--list":                        {"Goal 3: Good health and well-being\n  3.1    Maternal mortality", "17.19"},
		"--query 3.1":                   {"PubMed:\n\"maternal deaths\"[tiab]", "Europe PMC:\nTITLE_ABS:(", "OpenAlex:\n\"maternal deaths\" OR"},
		"--query 10.c --service pubmed": {"\"remittances\"[tiab] OR \"remittance\"[tiab]"},
		"--brief 7.2":                   {"<blockquote>Auctions work.", "Costs fell.", "Accepted", "1 matching record not yet mined"},
		"--brief 7.2 --format docx":     {"PK\x03\x04", "word/document.xml"},
		"--brief 7.2 -o one.docx":       {"Read 3 records"},
	} {
		got, err := runSDG(t, strings.Fields(args)...)
		for _, part := range want {
			if err != nil || !strings.Contains(got, part) {
				t.Errorf("sdg %s: error %v, or no %q in:\n%.2000s", args, err, part, got)
			}
		}
	}
	if data, err := os.ReadFile("one.docx"); err != nil || !strings.HasPrefix(string(data), "PK") {
		t.Errorf("one.docx is not a Word document: %v", err)
	}
}

func TestSDGUsage(t *testing.T) {
	for args, want := range map[string]string{
		"--query 3.99":               "goal 3 has 3.1",
		"--query 3.1 --service bing": "unknown service",
		"--service pubmed":           "needs --query",
		"--list a.ris":               "read no records",
		"--brief 3":                  "one target",
		"--brief 3.1 --format xlsx":  "html or docx",
	} {
		if _, err := runSDG(t, strings.Fields(args)...); !errors.As(err, new(usageError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("sdg %s: got %v, want a usage error with %q", args, err, want)
		}
	}
}
