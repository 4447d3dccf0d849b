package results

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/argmine/argmine/argument"
)

// fill gives every field of v, also one added later, a zero, empty or other value.
func fill(r *rand.Rand, v reflect.Value) {
	if v.Kind() != reflect.Struct && r.IntN(4) == 0 {
		return
	}
	switch v.Interface().(type) {
	case argument.Unknown:
		v.SetString(`{"mine":[1,{"a":null}]}`)
		return
	case argument.Meta:
		v.Set(reflect.ValueOf(argument.Meta{{Name: "z", Value: "<é>"}, {Name: "a", Value: "[1.50]", JSON: true}}[:r.IntN(3)]))
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(r, v.Field(i))
		}
	case reflect.Slice:
		n := r.IntN(4)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			fill(r, v.Index(i))
		}
	case reflect.String:
		v.SetString([]string{"fern", "p < 0.05\n", "蕨 🌿", "\x00\"\u2028"}[r.IntN(4)])
	case reflect.Int:
		v.SetInt(r.Int64N(3000))
	case reflect.Float64:
		v.SetFloat(r.Float64())
	case reflect.Bool:
		v.SetBool(true)
	}
}

func randomRecords(n int) []argument.Document {
	r, docs := rand.New(rand.NewPCG(1, uint64(n))), make([]argument.Document, n)
	for i := range docs {
		doc := &docs[i]
		fill(r, reflect.ValueOf(doc).Elem())
		// Reading JSON completes a quote, and takes a goal of 0 for someone else's field.
		for j := range doc.Components {
			doc.Components[j].Text += "."
		}
		for j := range doc.SDG {
			doc.SDG[j].Goal++
		}
	}
	return docs
}

func encode(t testing.TB, format Format, docs []argument.Document) []byte {
	t.Helper()
	data, err := format.Encode(docs)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestShardsKeepTheWholeRecord(t *testing.T) {
	for _, format := range []Format{JSONLines, Parquet} {
		for _, n := range []int{0, 1, 600} {
			docs := randomRecords(n)
			data := encode(t, format, docs)
			if !bytes.Equal(data, encode(t, format, docs)) {
				t.Errorf("%s: the same %d records gave other bytes", format, n)
			}
			back, err := format.Decode(data)
			if err != nil || len(back) != n {
				t.Fatalf("%s: %d of %d records: %v", format, len(back), n, err)
			}
			for i := range docs {
				if got, want := encode(t, JSONLines, back[i:i+1]), encode(t, JSONLines, docs[i:i+1]); !bytes.Equal(got, want) {
					t.Fatalf("%s: record %d is\n%swant\n%s", format, i, got, want)
				}
			}
		}
	}
}

func TestOtherParquetIsRefused(t *testing.T) {
	var data bytes.Buffer
	if err := parquet.Write(&data, []struct{ Text string }{{"Ferns."}}); err != nil {
		t.Fatal(err)
	}
	if _, err := Parquet.Decode(data.Bytes()); err == nil || !strings.Contains(err.Error(), "argmine_schema") {
		t.Errorf("got %v", err)
	}
}

func FuzzParseManifest(f *testing.F) {
	f.Add(`{"argmine_results": 1, "format": "jsonl", "shards": [{"path": "shards/a", "revisions": {"path": "../b"}}]}`)
	f.Add(`{"argmine_results": 1, "format": "parquet", "totals": {"records": 2}, "shards": [{"path": "shards/a", "records": 2}]}`)
	f.Fuzz(func(t *testing.T, data string) {
		m, err := ParseManifest([]byte(data))
		if err != nil {
			return
		}
		for _, shard := range m.Shards {
			for _, file := range shard.Files() {
				if strings.HasPrefix(file.Path, "/") || strings.Contains("/"+file.Path+"/", "/../") {
					t.Errorf("accepted the path %q", file.Path)
				}
			}
		}
	})
}
