package brief

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/review"
	"github.com/argmine/argmine/internal/sdg"
)

// trial is an invented record.
func trial() argument.Document {
	doc := argument.Document{
		Title: "Midwives and maternal deaths", Authors: []string{"Moss, Ann", "Reed, Bo"}, Year: 2021, Journal: "Invented Letters",
		DOI: "10.5555/demo.7", PMID: "90000007", Model: "small@abc",
		Text: "RESULTS: Deaths fell by a third (𝑝 < 0.05). Follow-up was short. Costs rose. " +
			"CONCLUSIONS: Midwives save lives. We also find that training pays. Ferns help.",
		Relations: []argument.Relation{
			{Source: "Deaths", Target: "Midwives", Type: argument.Support},
			{Source: "Follow-up", Target: "Deaths", Type: argument.Attack},
			{Source: "Deaths", Target: "Follow-up", Type: argument.Attack},
		},
	}
	add := func(text string, kind argument.ComponentType, verdict argument.Unknown) {
		lead, _, _ := strings.Cut(doc.Text, text)
		start := utf8.RuneCountInString(lead)
		doc.Components = append(doc.Components, argument.Component{
			ID: strings.Fields(text)[0], Type: kind, Main: kind == argument.Claim, Text: text,
			Start: start, End: start + utf8.RuneCountInString(text), Score: 0.9, Unknown: verdict,
		})
	}
	add("Deaths fell by a third (𝑝 < 0.05).", argument.Evidence, "")
	add("Follow-up was short.", argument.Evidence, "")
	add("Midwives save lives.", argument.Claim, `{"review":"accepted","reviewer":"Ida"}`)
	add("training pays.", argument.Claim, "")
	add("Ferns help.", argument.Claim, `{"review":"rejected"}`)
	return sdg.Default().Tag(doc)
}

func briefOf(docs ...argument.Document) Brief {
	b := Brief{Date: time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)}
	b.Target, _ = sdg.Default().Target("3.1")
	for _, doc := range docs {
		b.Add(doc)
	}
	return b
}

func TestAdd(t *testing.T) {
	offTopic, silent := trial(), trial()
	offTopic.SDG, silent.Components = nil, nil
	b := briefOf(trial(), offTopic, silent)
	if b.Records != 2 || len(b.Claims) != 2 {
		t.Fatalf("%d records and %d claims, want 2 and 2", b.Records, len(b.Claims))
	}
	first, second := b.Claims[0], b.Claims[1]
	if first.Before != "Costs rose." || second.Before != "Midwives save lives. We also find that …" {
		t.Errorf("sentences before: %q and %q", first.Before, second.Before)
	}
	unreviewed := review.VerdictOf("")
	want := []Evidence{
		{Quote{"Deaths fell by a third (𝑝 < 0.05).", 0.9, unreviewed}, argument.Support, 0},
		{Quote{"Follow-up was short.", 0.9, unreviewed}, argument.Attack, 1},
	}
	if !reflect.DeepEqual(first.Evidence, want) {
		t.Errorf("evidence %+v, want %+v", first.Evidence, want)
	}
}

// shown returns the text that a reader of each format sees, and fails if a file is malformed.
func shown(t *testing.T, b Brief) map[string]string {
	t.Helper()
	var page, document bytes.Buffer
	if err := errors.Join(WriteHTML(&page, b), WriteDocx(&document, b)); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(&page)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{"html": ""}
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			texts["html"] += n.Data
		} else if n.Data == "script" || n.Data == "img" {
			t.Errorf("the page has a %s element", n.Data)
		}
	}
	archive, err := zip.NewReader(bytes.NewReader(document.Bytes()), int64(document.Len()))
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]string{}
	for _, f := range archive.File {
		data, _ := fs.ReadFile(archive, f.Name)
		parts[f.Name] = string(data)
		if text := characters(t, data); f.Name == "word/document.xml" {
			texts["docx"] = text
		}
	}
	for _, m := range regexp.MustCompile(`(r:id|Style w:val)="([^"]+)"`).FindAllStringSubmatch(parts["word/document.xml"], -1) {
		if !strings.Contains(parts["word/_rels/document.xml.rels"]+parts["word/styles.xml"], `Id="`+m[2]+`"`) {
			t.Errorf("the document uses %s, which is not defined", m[2])
		}
	}
	return texts
}

func characters(t *testing.T, data []byte) (text string) {
	t.Helper()
	for d := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return text
		} else if err != nil {
			t.Fatal(err)
		}
		if chars, ok := token.(xml.CharData); ok {
			text += string(chars)
		}
	}
}

func wantShown(t *testing.T, b Brief, parts ...string) {
	t.Helper()
	for format, text := range shown(t, b) {
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%s lacks %q", format, part)
			}
		}
	}
}

func TestBothFormatsSayEverything(t *testing.T) {
	doc := trial()
	doc.AddFlag(argument.FlagRetracted)
	wantShown(t, briefOf(doc),
		"SDG target 3.1: Maternal mortality", "4 March 2026", "2 main claims from 1 record, published in 2021", "Checked by a reviewer: 1 of 2",
		"Moss & Reed 2021", "Midwives save lives.", "Costs rose.", "Supports: Deaths fell by a third (𝑝 < 0.05).",
		"Attacks the above: Follow-up was short.", "None is linked", "Moss, Ann; Reed, Bo. Midwives and maternal deaths. Invented Letters, 2021.",
		"doi:10.5555/demo.7", "PMID 90000007", "maternal deaths", "Accepted by Ida", "Not reviewed; model score 0.90",
		"this paper has been retracted", "small@abc", "skilled birth attendants")
}

func TestEmptyBrief(t *testing.T) {
	wantShown(t, briefOf(), "Records that match this target: 0. There is no main claim to report.")
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `</w:t><script>x("&amp;")</script><img src=x>]]>`
	odd := markup + "\x00\x0b\xff\ufffe"
	q := Quote{Text: "1" + odd, Verdict: review.Verdict{State: review.Corrected, Reviewer: "2" + odd}}
	b := Brief{Target: sdg.Target{Title: "3" + odd, Lines: []string{"4" + odd}}, Scope: "5" + odd, Claims: []Claim{{
		Quote: q, Before: "6" + odd, Evidence: []Evidence{{Quote: Quote{Text: "7" + odd}, Depth: 9}}, Terms: []string{"8" + odd},
		Source: argument.Document{Title: "9" + odd, DOI: "10.5555/a&b<c>d", Flags: []string{"0" + odd}},
	}}}
	var parts []string
	for _, digit := range "0123456789" {
		parts = append(parts, string(digit)+markup)
	}
	wantShown(t, b, parts...)
}
