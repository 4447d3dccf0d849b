package hub

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const model = "org/model"

// fakeHub serves one repository as the hub does: JSON files itself, and the
// rest by a redirect to a second server, the store. Text files have no stated size.
type fakeHub struct {
	t          *testing.T
	hub, store *httptest.Server
	cacheDir   string

	mu       sync.Mutex
	commit   string
	files    map[string]string
	token    string   // if set, the repository is private
	requests []string // "GET model.safetensors bytes=5-"
	faults   map[string][]http.HandlerFunc
}

func newFakeHub(t *testing.T) *fakeHub {
	h := &fakeHub{t: t, cacheDir: t.TempDir(), commit: strings.Repeat("a", 40), faults: map[string][]http.HandlerFunc{}}
	h.files = map[string]string{
		"config.json": "{}", "tokenizer_config.json": "{ }", "tokenizer.json": "{  }", "vocab.txt": "fern",
		"model.safetensors": strings.Repeat("weights ", 100), "pytorch_model.bin": "older weights",
	}
	h.hub, h.store = httptest.NewServer(http.HandlerFunc(h.serveHub)), httptest.NewServer(http.HandlerFunc(h.serveStore))
	t.Cleanup(h.hub.Close)
	t.Cleanup(h.store.Close)
	t.Setenv("HF_ENDPOINT", h.hub.URL+"/")
	t.Setenv("HF_HUB_CACHE", h.cacheDir)
	t.Setenv("HF_TOKEN", "")
	t.Setenv("HF_HUB_OFFLINE", "")
	return h
}

func isLarge(name string) bool { return strings.Contains(name, "model.") }

func etagOf(name, content string) string {
	if isLarge(name) {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

func (h *fakeHub) serveHub(w http.ResponseWriter, r *http.Request) {
	if rest, ok := strings.CutPrefix(r.URL.EscapedPath(), "/old-name/"); ok {
		http.Redirect(w, r, "/"+model+"/"+rest, http.StatusTemporaryRedirect)
		return
	}
	rest, known := strings.CutPrefix(r.URL.EscapedPath(), "/"+model+"/resolve/")
	revision, name, _ := strings.Cut(rest, "/")
	h.mu.Lock()
	commit, token := h.commit, h.token
	content, found := h.files[name]
	h.requests = append(h.requests, strings.TrimSpace(r.Method+" "+name+" "+r.Header.Get("Range")))
	key, fault := r.Method+" "+name, http.HandlerFunc(nil)
	if waiting := h.faults[key]; len(waiting) > 0 {
		fault, h.faults[key] = waiting[0], waiting[1:]
	}
	h.mu.Unlock()

	switch {
	case fault != nil:
		fault(w, r)
	case !known || (token != "" && r.Header.Get("Authorization") != "Bearer "+token):
		w.WriteHeader(http.StatusUnauthorized)
	case revision != "main" && revision != "refs%2Fpr%2F1" && revision != commit:
		w.WriteHeader(http.StatusNotFound)
	case !found:
		w.Header().Set("X-Repo-Commit", commit)
		w.WriteHeader(http.StatusNotFound)
	case isLarge(name) || strings.HasSuffix(name, ".txt"):
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("X-Linked-Etag", strconv.Quote(etagOf(name, content)))
		if isLarge(name) {
			w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		}
		http.Redirect(w, r, h.store.URL+"/"+name, http.StatusFound)
	default:
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("ETag", "W/"+strconv.Quote(etagOf(name, content)))
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
	}
}

func (h *fakeHub) serveStore(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		h.t.Error("the token reached the store")
	}
	h.mu.Lock()
	content := h.files[r.URL.Path[1:]]
	h.mu.Unlock()
	w.Header().Set("ETag", `"the store's own"`)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// fail makes the next requests such as "GET config.json" go to these handlers, one each.
func (h *fakeHub) fail(request string, faults ...http.HandlerFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.faults[request] = faults
}

// took returns the requests that start with prefix, and forgets all requests.
func (h *fakeHub) took(prefix string) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	var found []string
	for _, request := range h.requests {
		if strings.HasPrefix(request, prefix) {
			found = append(found, request)
		}
	}
	h.requests = nil
	return found
}

func status(code int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(code)
	}
}

func body(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) }
}

// fetch is Encoder with short pauses between retries.
func (h *fakeHub) fetch(name string, adjust ...func(*client)) (dir, log string, err error) {
	var buf bytes.Buffer
	c, err := newClient(&buf)
	if err != nil {
		return "", "", err
	}
	c.pause = time.Millisecond
	for _, f := range adjust {
		f(c)
	}
	dir, err = c.encoder(h.t.Context(), name)
	return dir, buf.String(), err
}

// mustFetch also checks that every file in the snapshot is the repository's.
func (h *fakeHub) mustFetch(name string, adjust ...func(*client)) (dir, log string) {
	h.t.Helper()
	dir, log, err := h.fetch(name, adjust...)
	if err != nil {
		h.t.Fatal(err)
	}
	for _, file := range list(h.t, dir) {
		if got := read(h.t, dir, file); got != h.files[file] {
			h.t.Errorf("%s holds %q", file, got)
		}
	}
	return dir, log
}

func (h *fakeHub) wantError(name, want string) {
	h.t.Helper()
	if _, _, err := h.fetch(name); err == nil || !strings.Contains(err.Error(), want) {
		h.t.Errorf("%s: got error %v, want one with %q", name, err, want)
	}
}

func list(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
