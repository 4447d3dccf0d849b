package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const getWeights = "GET model.safetensors"

// breakOff sends the first 100 bytes of the weights, calls then, and hangs up.
func (h *fakeHub) breakOff(then func(*http.Request)) http.HandlerFunc {
	weights := h.files["model.safetensors"]
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
		fmt.Fprint(w, weights[:100])
		w.(http.Flusher).Flush()
		then(r)
	}
}

func TestResume(t *testing.T) {
	const rest = getWeights + " bytes=100-"
	weights := strings.Repeat("weights ", 100)
	wrongPart := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Range", "bytes 50-799/800")
		w.WriteHeader(http.StatusPartialContent)
	}
	for name, c := range map[string]struct {
		second http.HandlerFunc // answers the request for the rest
		want   []string
	}{
		"range honoured": {nil, []string{getWeights, rest}},
		"range ignored":  {body(weights), []string{getWeights, rest}},
		"wrong range":    {wrongPart, []string{getWeights, rest, getWeights}},
		"range refused":  {status(http.StatusRequestedRangeNotSatisfiable, ""), []string{getWeights, rest, getWeights}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newFakeHub(t)
			h.fail(getWeights, h.breakOff(func(*http.Request) {}), c.second)
			h.mustFetch(model)
			wantStrings(t, h.took(getWeights), c.want...)
		})
	}
}

func TestResumeInALaterRun(t *testing.T) {
	h := newFakeHub(t)
	h.fail(getWeights, h.breakOff(func(*http.Request) {}), status(http.StatusBadRequest, ""))
	h.wantError(model, "model.safetensors: the hub answered 400")
	h.took("")
	h.mustFetch(model)
	wantStrings(t, h.took("GET"), getWeights+" bytes=100-")
}

func TestStalledDownloadIsRetried(t *testing.T) {
	h := newFakeHub(t)
	h.fail(getWeights, h.breakOff(func(r *http.Request) { <-r.Context().Done() }))
	if _, log := h.mustFetch(model, func(c *client) { c.patience = 500 * time.Millisecond }); !strings.Contains(log, "stalled") {
		t.Errorf("log %q", log)
	}
}

func TestCancel(t *testing.T) {
	h := newFakeHub(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	h.fail(getWeights, h.breakOff(func(*http.Request) { cancel() }))
	if _, err := Encoder(ctx, model, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWrongBytesNeverEnterTheCache(t *testing.T) {
	for _, name := range []string{"model.safetensors", "tokenizer.json"} {
		h := newFakeHub(t)
		h.fail("GET "+name, slices.Repeat([]http.HandlerFunc{body(strings.Repeat("x", 2000))}, maxTries)...)
		h.wantError(model, "does not match its checksum")
		if exists(filepath.Join(h.cacheDir, "models--org--model", "blobs", etagOf(name, h.files[name]))) {
			t.Errorf("%s was kept", name)
		}
		h.mustFetch(model)
	}
}

func TestHeadersNeverBecomePaths(t *testing.T) {
	for want, headers := range map[string][2]string{
		"no valid X-Repo-Commit": {"../x", strings.Repeat("a", 40)},
		"no checksum as ETag":    {strings.Repeat("a", 40), "../x"},
	} {
		h := newFakeHub(t)
		h.fail("HEAD config.json", slices.Repeat([]http.HandlerFunc{func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Repo-Commit", headers[0])
			w.Header().Set("ETag", headers[1])
		}}, maxTries)...)
		h.wantError(model, want)
		wantStrings(t, list(t, h.cacheDir))
	}
}

func TestRetries(t *testing.T) {
	h := newFakeHub(t)
	h.fail("HEAD config.json", status(429, "3600"))
	h.wantError(model, "429 Too Many Requests: try again in 1h0m0s")

	h.took("")
	h.fail("HEAD config.json", slices.Repeat([]http.HandlerFunc{status(500, "")}, maxTries)...)
	h.wantError(model, "500 Internal Server Error")
	if n := len(h.took("")); n != maxTries {
		t.Errorf("%d tries, want %d", n, maxTries)
	}

	// With an hour's pause, this ends only if Retry-After is what sets the wait.
	h.fail("HEAD config.json", status(408, "0"), status(429, "1"))
	h.fail(getWeights, status(503, "Mon, 02 Jan 2006 15:04:05 GMT"))
	_, log := h.mustFetch(model, func(c *client) { c.pause = time.Hour })
	if strings.Count(log, "trying again") != 3 || !strings.Contains(log, "429 Too Many Requests; trying again in 1s") {
		t.Errorf("log %q", log)
	}
}
