package reproduce

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/baseline"
)

// The server has a tiny encoder under the names, and with the files, of SciBERT
// and of BioBERT, which is cased: a vocab.txt and an old pytorch_model.bin.
func TestSciBERTAndBioBERTLoadByName(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		repository, file, _ := strings.Cut(r.URL.Path[1:], "/resolve/")
		data, err := os.ReadFile(filepath.Join("../encoder/testdata/bert-legacy", path.Base(file)))
		if repository == bioBERT && path.Base(file) == "tokenizer_config.json" {
			data, err = []byte(`{"do_lower_case": false}`), nil
		}
		w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		if err != nil || repository != sciBERT && repository != bioBERT {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
		_, _ = w.Write(data)
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")

	o := invented(t)
	o.Encoder = ""
	report, log := run(t, "mayer-2", o, "bert-gru-crf", "biobert-gru-crf", "scibert-gru-crf")
	if !strings.Contains(log, sciBERT+" will be downloaded") || report.Rows[0].Status != Failed {
		t.Errorf("%s\n%s", statuses(report), log)
	}
	for i, cased := range []bool{true, false} {
		row := report.Rows[1+i]
		if row.Status != Done {
			t.Fatal(statuses(report))
		}
		m, err := baseline.Open(os.DirFS(row.Models[0]))
		if err != nil {
			t.Fatal(err)
		}
		if differ := m.Pieces("Ferns")[0].ID != m.Pieces("ferns")[0].ID; differ != cased {
			t.Errorf("%s: capitals matter: %v", row.Encoder, differ)
		}
	}
}
