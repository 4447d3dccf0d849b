package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argmine/argmine/internal/testenv"
)

// archive holds a line of text under each name, or a symbolic link if the name says so.
func archive(tb testing.TB, names ...string) []byte {
	tb.Helper()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	w := tar.NewWriter(zipped)
	for _, name := range names {
		var err error
		if strings.HasSuffix(name, "link") {
			err = w.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: ".."})
		} else if err = w.WriteHeader(&tar.Header{Name: name, Size: 3}); err == nil {
			_, err = w.Write([]byte("{}\n"))
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := errors.Join(w.Close(), zipped.Close()); err != nil {
		tb.Fatal(err)
	}
	return data.Bytes()
}

const fold = "SciARK-1/dataset/folds/fold1/test.json"

func TestDownload(t *testing.T) {
	good := archive(t, "SciARK-1/README.md", "SciARK-1/models.py", "SciARK-1/dataset/link", fold)
	answers := map[string][]byte{
		"/good": good, "/short": good[:len(good)-4], "/page": []byte("<html>Please sign in</html>"),
		"/other": archive(t, "x/README.md"), "/escape": archive(t, fold, "SciARK-1/dataset/../../out"),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if answers[r.URL.Path] == nil {
			http.NotFound(w, r)
		}
		_, _ = w.Write(answers[r.URL.Path])
	}))
	defer server.Close()
	c, _ := Named("sciark")
	for path, want := range map[string]string{
		"/short": "damaged", "/page": "not a tar.gz", "/other": "it is not sciark", "/escape": "leads out of its folder", "/gone": "404 Not Found",
	} {
		if _, err := c.Download(t.Context(), server.URL+path, t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}

	corpora := t.TempDir()
	dir := filepath.Join(corpora, "sciark")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if files, err := c.Download(t.Context(), server.URL+"/good", dir); err != nil || files != 2 {
		t.Fatalf("got %d files and %v, want the README and the fold", files, err)
	}
	if same, err := c.Unchanged(dir); same || err != nil {
		t.Errorf("an invented corpus passed for the real one: %v", err)
	}
	want := filepath.Join(dir, "dataset")
	for _, from := range []string{corpora, dir, want} {
		if got, err := Find("sciark", from); got != want {
			t.Errorf("from %s: found %q, %v", from, got, err)
		}
	}
	if _, err := Find("abstrct", corpora); err == nil || !strings.Contains(err.Error(), "argmine corpus get abstrct") {
		t.Errorf("a missing corpus: got %v", err)
	}
}

func TestTheRealCorporaAreRecognised(t *testing.T) {
	for _, c := range Corpora {
		if same, err := c.Unchanged(testenv.Shared(t, "corpora/"+c.Name)); !same {
			t.Errorf("%s: the digest differs: %v", c.Name, err)
		}
		if _, err := Find(c.Name, testenv.Shared(t, "corpora/sciark/dataset")); err != nil {
			t.Error(err)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(archive(f, fold, "SciARK-1/dataset/../../out"))
	f.Fuzz(func(t *testing.T, data []byte) {
		outer := t.TempDir()
		dir := filepath.Join(outer, "in")
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		_, _ = Corpora[1].unpack(bytes.NewReader(data), dir)
		if entries, _ := os.ReadDir(outer); len(entries) != 1 {
			t.Errorf("something was written outside the folder: %v", entries)
		}
	})
}
