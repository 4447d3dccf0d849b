package tokenize

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/hub"
	"github.com/argmine/argmine/internal/testenv"
)

func fromHub(tb testing.TB, name string) fs.FS {
	tb.Helper()
	testenv.Hub(tb)
	dir, err := hub.Encoder(tb.Context(), name, tb.Output())
	if err != nil {
		tb.Fatal(err)
	}
	return os.DirFS(dir)
}

// corpusTexts returns each AbstRCT file, and each SciARK abstract with its sentences joined by spaces.
func corpusTexts(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(tb, "corpora/abstrct/AbstRCT_corpus/data"), "*", "*", "*.txt"))
	if err != nil {
		tb.Fatal(err)
	}
	var texts []string
	for _, path := range paths {
		texts = append(texts, read(tb, path))
	}
	var sciark map[string]struct{ Sentences []string }
	if err := json.Unmarshal([]byte(read(tb, testenv.Shared(tb, "corpora/sciark/dataset/SciARK.json"))), &sciark); err != nil {
		tb.Fatal(err)
	}
	for _, abstract := range sciark {
		texts = append(texts, strings.Join(abstract.Sentences, " "))
	}
	return texts
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:4])
}

// digests.tsv, from bench/reference.py, has a row for each text: its digest,
// then for each encoder the digest of the ids and offsets that transformers gives.
func TestRealTokenizersMatchTransformers(t *testing.T) {
	texts := map[string]string{}
	for _, text := range corpusTexts(t) {
		texts[digest([]byte(text))] = text
	}
	for _, s := range samples(t, "bpe") {
		texts[digest([]byte(s.Text))] = s.Text
	}
	rows := strings.Split(strings.TrimSpace(read(t, "testdata/digests.tsv")), "\n")
	if len(rows)-1 != len(texts) {
		t.Fatalf("%d reference rows for %d texts", len(rows)-1, len(texts))
	}
	for column, name := range strings.Fields(rows[0])[1:] {
		t.Run(name, func(t *testing.T) {
			tok, pieces := load(t, fromHub(t, name)), 0
			for _, row := range rows[1:] {
				cells := strings.Fields(row)
				var packed []byte
				for _, p := range tok.Append(nil, texts[cells[0]]) {
					for _, v := range []int{int(p.ID), p.Start, p.End} {
						packed = binary.LittleEndian.AppendUint32(packed, uint32(v))
					}
					pieces++
				}
				if digest(packed) != cells[1+column] {
					t.Errorf("ids or offsets differ on %+.60q", texts[cells[0]])
				}
			}
			t.Logf("compared %d texts, %d pieces", len(texts), pieces)
		})
	}
}

func TestCasingOfRealVocabularies(t *testing.T) {
	for _, name := range []string{"sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-cased"} {
		want := mustSpec(t, fromHub(t, name))
		if got := mustSpec(t, folder("vocab.txt", want.Vocab)); got != want {
			t.Errorf("%s: its vocabulary alone gives lowercase=%v, want %v", name, got.Lowercase, want.Lowercase)
		}
	}
}

func BenchmarkRealTokenizers(b *testing.B) {
	text := strings.Join(corpusTexts(b), "\n")
	for _, name := range []string{"sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base"} {
		fsys := fromHub(b, name)
		spec, tok := mustSpec(b, fsys), load(b, fsys)
		b.Run(spec.Kind+"/New", func(b *testing.B) {
			for b.Loop() {
				if _, err := New(spec); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(spec.Kind+"/Append", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			dst := tok.Append(nil, text)
			for b.Loop() {
				dst = tok.Append(dst[:0], text)
			}
		})
	}
}
