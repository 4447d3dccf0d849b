package argument

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const fullRecord = `{"schema":1,"id":"pmid:7","title":"Ferns","authors":["Moss, A"],"year":2020,"doi":"10.5555/demo.7","pmid":"7",` +
	`"source":{"file":"search.xml","line":2,"index":0},"flags":[],"meta":{"z":"1","a":2.50,"m":[null]},` +
	`"text":"𝑝 < 0.05. Ferns help.","sections":[{"label":"RESULTS","start":0,"end":9,"kind":"r"}],` +
	`"sentences":[{"start":0,"end":9,"role":"evidence","score":0.81}],` +
	`"components":[{"id":"T1","type":"evidence","start":0,"end":9,"text":"𝑝 < 0.05.","by":{"name":"A"}},` +
	`{"id":"T2","type":"claim","main":true,"start":10,"end":21,"text":"Ferns help.","origin":"span","score":0.95}],` +
	`"relations":[{"source":"T1","target":"T2","type":"support","checked":true}],"model":"small@3f9c2a1",` +
	`"sdg":[{"goal":7}],"big":12345678901234567890}`

func rewrite(t *testing.T, line string) string {
	t.Helper()
	var out strings.Builder
	for doc, err := range ReadLines(strings.NewReader(line)) {
		if err != nil {
			return err.Error()
		}
		if err := NewLineWriter(&out).Write(doc); err != nil {
			t.Fatal(err)
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func TestRoundTripKeepsEveryByte(t *testing.T) {
	for _, line := range []string{fullRecord, `{"schema":1,"text":""}`, `{"schema":1,"text":"a","components":[],"relations":[]}`} {
		if got := rewrite(t, line); got != line {
			t.Errorf("got  %s\nwant %s", got, line)
		}
	}
}

func TestLooseInput(t *testing.T) {
	for in, want := range map[string]string{
		`{"abstract":" A. ","id":12,"pmid":7.0,"year":"1999.0"}`:  `"id":"12","year":1999,"pmid":"7","text":" A. "`,
		`{"text":null,"abstract":"A","title":null,"year":""}`:     `"text":"A"`,
		`{"abstract":"B","text":"A"}`:                             `"text":"A","abstract":"B"`,
		`{"text":"A","authors":"Moss A; Reed B"}`:                 `"authors":["Moss A","Reed B"],"text":"A"`,
		`{"text":"A","source":"pubmed","year":"in press"}`:        `"meta":{"source":"pubmed","year":"in press"},"text":"A"`,
		`{"text":"A","source":{"db":1},"meta":{"source":"mine"}}`: `"meta":{"source":"mine","source_":{"db":1}},"text":"A"`,
	} {
		if got, want := rewrite(t, in), `{"schema":1,`+want+`}`; got != want {
			t.Errorf("%s\ngot  %s\nwant %s", in, got, want)
		}
	}
}

func TestBadRecords(t *testing.T) {
	const claim = `{"id":"T1","type":"claim","start":0,"end":2}`
	for in, want := range map[string]string{
		`[1]`:                              "not a JSON object",
		`{"text":"a"`:                      "unexpected end",
		"{\"text\":\"\xff\"}":              "not UTF-8",
		`{"schema":2,"text":"a"}`:          "update argmine",
		`{"text":3}`:                       `"text" must be a string`,
		`{"text":"ab","sentences":["ab"]}`: `"sentences" must hold objects`,
		`{"text":"ab","sentences":[{"start":"0"}]}`:                                             `"start" in item 1`,
		`{"text":"éb","sentences":[{"start":0,"end":3}]}`:                                       "2 code points",
		`{"text":"ab","sentences":[{"start":0,"end":2},{"start":1,"end":2}]}`:                   "starts before",
		`{"text":"ab","components":[` + claim + `,` + claim + `]}`:                              "id of its own",
		`{"text":"ab","components":[{"id":"T1","type":"claim","end":1,"text":"b"}]}`:            `quotes "b"`,
		`{"text":"ab","components":[` + claim + `],"relations":[{"source":"T1","target":"X"}]}`: "not two of the components",
	} {
		if got := rewrite(t, "\n"+in); !strings.HasPrefix(got, "line 2: ") || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want an error at line 2 with %q", in, got, want)
		}
	}
}

func TestReadingGoesOnAfterABadLine(t *testing.T) {
	var texts []string
	for doc, err := range ReadLines(strings.NewReader("\ufeff{\"text\":\"a\"}\r\n{\n{\"text\":\"b\"}")) {
		if err != nil {
			doc.Text = "error"
		}
		texts = append(texts, doc.Text)
	}
	if want := []string{"a", "error", "b"}; !reflect.DeepEqual(texts, want) {
		t.Errorf("got %q, want %q", texts, want)
	}
}

func TestAnyTextSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.String()
		want := Document{Title: s.Draw(t, "title"), Text: s.Draw(t, "text"), Meta: Meta{{Name: s.Draw(t, "name"), Value: s.Draw(t, "value")}}}
		data, err := json.Marshal(want)
		var got Document
		if err != nil || json.Unmarshal(data, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %+v, %v", data, got, err)
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(fullRecord)
	f.Add(`{"abstract":"a","year":"x","meta":3}`)
	f.Fuzz(func(t *testing.T, line string) {
		if once := rewrite(t, line); strings.HasPrefix(once, "{") && rewrite(t, once) != once {
			t.Errorf("unstable: %s", once)
		}
	})
}
