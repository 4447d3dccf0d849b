package hub

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/tokenize"
)

func wantStrings(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCacheHasThePythonLayout(t *testing.T) {
	h := newFakeHub(t)
	dir, _ := h.mustFetch(model)
	root := filepath.Join(h.cacheDir, "models--org--model")
	wantStrings(t, []string{dir, read(t, root, "refs", "main")}, filepath.Join(root, "snapshots", h.commit), h.commit)
	wantStrings(t, list(t, dir), "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
	if target, err := os.Readlink(filepath.Join(dir, "config.json")); err == nil { // Windows may not allow links
		wantStrings(t, []string{filepath.ToSlash(target)}, "../../blobs/"+etagOf("config.json", "{}"))
	}

	h.took("")
	h.mustFetch(model)
	wantStrings(t, h.took(""), "HEAD config.json")
}

func TestNewCommitFetchesOnlyWhatChanged(t *testing.T) {
	h := newFakeHub(t)
	old, _ := h.mustFetch(model)
	if _, err := os.Readlink(filepath.Join(old, "config.json")); err != nil {
		t.Skip("snapshots share files only where symbolic links are allowed")
	}
	h.took("")
	h.commit, h.files["config.json"] = strings.Repeat("b", 40), `{"new": 1}`
	if dir, _ := h.mustFetch(model); dir == old {
		t.Error("still the old snapshot")
	}
	wantStrings(t, h.took("GET"), "GET config.json")
}

// SciBERT has only these three files, and no model_type in the first.
func TestRepositoryLikeSciBERT(t *testing.T) {
	h := newFakeHub(t)
	names := []string{"config.json", "pytorch_model.bin", "vocab.txt"}
	clear(h.files)
	for _, name := range names {
		h.files[name] = read(t, "..", "encoder", "testdata", "bert-legacy", name)
	}
	dir, err := Encoder(t.Context(), model, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantStrings(t, list(t, dir), names...)
	if spec, err := tokenize.ReadSpec(os.DirFS(dir)); err != nil || !spec.Lowercase {
		t.Errorf("lowercase %v, error %v", spec.Lowercase, err)
	}
	if f, err := tensorfile.ReadPretrained(os.DirFS(dir)); err != nil || len(f.Tensors["bert.embeddings.LayerNorm.gamma"].F32) != 20 {
		t.Errorf("%d tensors, error %v", len(f.Tensors), err)
	}

	h.took("")
	h.mustFetch(model)
	wantStrings(t, h.took(""), "HEAD config.json") // the absent files are remembered
}

func TestMissingFiles(t *testing.T) {
	h := newFakeHub(t)
	delete(h.files, "tokenizer.json")
	delete(h.files, "vocab.txt")
	h.files["vocab.json"] = "{}"
	h.wantError(model, "no tokenizer.json or vocab.txt or vocab.json with merges.txt")
	wantStrings(t, h.took("GET model"))

	h.commit, h.files["merges.txt"] = strings.Repeat("b", 40), ""
	dir, _ := h.mustFetch(model)
	wantStrings(t, list(t, dir), "config.json", "merges.txt", "model.safetensors", "tokenizer_config.json", "vocab.json")
}

func TestNames(t *testing.T) {
	h := newFakeHub(t)
	for _, name := range []string{"", "./model", "../model", "/no/such/folder", "a/b/c", "a--b", "a b", "org/model@", "org/model@../x"} {
		h.wantError(name, "no such folder, and not a hub name")
	}
	wantStrings(t, h.took(""))
	h.wantError("org/misspelt", "401 Unauthorized): check the name")
	h.wantError(model+"@v9", "404 Not Found): check the name")
	for _, name := range []string{model + "@refs/pr/1", model + "@" + h.commit, "old-name"} {
		h.mustFetch(name)
	}

	local := t.TempDir()
	if dir, err := Encoder(t.Context(), local, nil); dir != local || err != nil {
		t.Errorf("a local folder gave %q, %v", dir, err)
	}
	if _, err := Encoder(t.Context(), "hub.go", nil); err == nil || !strings.Contains(err.Error(), "hub.go is a file") {
		t.Errorf("a file gave %v", err)
	}
}

// The store, on another port, fails the test if it sees the token.
func TestTokenGoesOnlyToTheHub(t *testing.T) {
	h := newFakeHub(t)
	h.token = "invented"
	h.wantError(model, "set HF_TOKEN")
	t.Setenv("HF_TOKEN", "invented\n")
	h.mustFetch("old-name")
}

func TestOffline(t *testing.T) {
	h := newFakeHub(t)
	t.Setenv("HF_HUB_OFFLINE", "true")
	h.wantError(model, "HF_HUB_OFFLINE is set")
	wantStrings(t, h.took(""))

	t.Setenv("HF_HUB_OFFLINE", "0")
	dir, _ := h.mustFetch(model)
	h.took("")
	t.Setenv("HF_HUB_OFFLINE", "1")
	again, _ := h.mustFetch(model)
	wantStrings(t, append(h.took(""), again), dir)

	if err := os.Remove(filepath.Join(dir, "model.safetensors")); err != nil {
		t.Fatal(err)
	}
	h.wantError(model, "not in the cache")
}

func TestFallsBackToTheCache(t *testing.T) {
	h := newFakeHub(t)
	want, _ := h.mustFetch(model)
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, fault := range map[string]http.HandlerFunc{"no answer": hangUp, "busy": status(503, "60"), "a proxy's page": body("Sign in")} {
		h.fail("HEAD config.json", slices.Repeat([]http.HandlerFunc{fault}, 2*maxTries)...)
		if dir, log := h.mustFetch(model); dir != want || !strings.HasPrefix(log, "warning: using the cached copy") {
			t.Errorf("%s: got %s and log %q", name, dir, log)
		}
	}
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	h.wantError(model, "check HF_ENDPOINT")
}

func TestConcurrentFetchesDownloadOnce(t *testing.T) {
	h := newFakeHub(t)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if _, _, err := h.fetch(model); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	wantStrings(t, h.took("GET model"), "GET model.safetensors")
}

func TestCacheDir(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, c := range []struct{ cache, hfHome, xdg, want string }{
		{"a", "b", "c", "a"},
		{"", "b", "c", "b/hub"},
		{"", "", "c", "c/huggingface/hub"},
		{"", "~/b", "", home + "/b/hub"},
		{"", "", "", home + "/.cache/huggingface/hub"},
	} {
		t.Setenv("HF_HUB_CACHE", c.cache)
		t.Setenv("HF_HOME", c.hfHome)
		t.Setenv("XDG_CACHE_HOME", c.xdg)
		if got, err := cacheDir(); got != filepath.FromSlash(c.want) || err != nil {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
