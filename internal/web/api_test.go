package web

import (
	"archive/zip"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/format"
)

const ferns = `{"records": [{"abstract": "CO2 fell by 4%. Ferns freshen rooms.", "year": "2020", "own": 1}]}`

func TestMineIsStateless(t *testing.T) {
	f := start(t, Config{})
	doc := decode[mineRecords](t, f.expect(200, "POST /v1/mine", ferns)).Records[0]
	if len(doc.Relations) != 1 || doc.Year != 2020 || doc.Unknown != `{"own":1}` || !strings.HasPrefix(doc.ID, "sha256:") {
		t.Errorf("mined %+v", doc)
	}
	if records := decode[description](t, f.expect(200, "GET /v1/library", "")).Records; records != 0 {
		t.Errorf("the library has %d records", records)
	}
	for body, status := range map[string]int{
		`{"records": []}`: 200, `{`: 422, ``: 400, `{}`: 422, `[1]`: 422, `{"records": [{"text": "a", "sentences": [{"start": 0, "end": 9}]}]}`: 422,
		`{"records": [` + strings.Repeat("{},", maxRecords) + `{}]}`: 413,
	} {
		f.expect(status, "POST /v1/mine", body)
	}
	f.expect(413, "POST /v1/mine", `{"records": [{"text": "`+strings.Repeat("a", maxText+1)+`"}]}`)
	for route, want := range map[string]string{
		"GET /healthz": `"ok"`, "GET /openapi.json": `"/v1/records/{id}/steps"`,
		"GET /metrics": `argmine_http_requests_total{code="413",route="POST /v1/mine"} 2`,
	} {
		if body := f.expect(200, route, ""); !strings.Contains(body, want) {
			t.Errorf("%s lacks %s", route, want)
		}
	}
}

func TestAddressesThatNeedAToken(t *testing.T) {
	for addr, open := range map[string]bool{"127.0.0.1:80": false, "[::1]:80": false, "localhost:80": false, ":80": true, "0.0.0.0:80": true, "desk.example:80": true} {
		if err := (Config{Addr: addr}).Check(); errors.Is(err, ErrNoToken) != open {
			t.Errorf("%s with no token: %v", addr, err)
		}
		c := Config{Addr: addr, Token: "0123456789abcdef"}
		if c.Check() != nil || c.knownHost("192.0.2.1:80") != open || c.knownHost("other.example") {
			t.Errorf("%s with a token is refused, or takes the wrong hosts", addr)
		}
	}
}

func TestGuards(t *testing.T) {
	f := start(t, Config{Token: "0123456789abcdef", Hosts: []string{"proxy.example"}, MaxBody: int64(len(ferns)), MaxUpload: 100})
	const auth, token = "Authorization", "Bearer 0123456789abcdef"
	f.expect(200, "GET /healthz", "")
	f.expect(401, "GET /v1/search", "")
	f.expect(401, "GET /metrics", "", auth, "Bearer wrong")
	f.expect(200, "POST /v1/mine", ferns, auth, token, "Origin", f.URL())
	f.expect(200, "POST /v1/mine", ferns, auth, token, "Host", "proxy.example")
	f.expect(403, "GET /", "", "Host", "other.example")
	f.expect(403, "POST /v1/mine", ferns, auth, token, "Origin", "http://other.example")
	f.expect(403, "DELETE /v1/records/1", "", auth, token, "Sec-Fetch-Site", "cross-site")
	f.expect(413, "POST /v1/mine", ferns+" ", auth, token)
	form := "--b\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\n" + strings.Repeat("a", 200)
	for route, kind := range map[string]string{"POST /v1/mine": "application/json", "POST " + uploadPath: "multipart/form-data; boundary=b"} {
		unsized := io.MultiReader(strings.NewReader(form))
		if r := f.send(route, unsized, auth, token, "Content-Type", kind); r.status != http.StatusRequestEntityTooLarge {
			t.Errorf("%s with no length: %d %s", route, r.status, r.body)
		}
	}
}

func TestAFullQueueRefusesAndShutdownWaits(t *testing.T) {
	miner, started, release := held()
	defer release()
	f := start(t, Config{Miner: miner, Threads: 2, Queue: 3})
	answers := make(chan response)
	for range 64 {
		go func() { answers <- f.send("POST /v1/mine", strings.NewReader(ferns)) }()
	}
	for range 64 - 5 {
		if r := <-answers; r.status != http.StatusTooManyRequests || r.header.Get("Retry-After") == "" {
			t.Errorf("a request beyond the queue got %d", r.status)
		}
	}
	<-started
	f.expect(200, "GET /v1/search", "")
	http.DefaultClient.CloseIdleConnections()
	var stopping sync.WaitGroup
	stopping.Go(func() { _ = f.stop() }) // the cleanup checks its result
	release()
	for range 5 {
		if r := <-answers; r.status != http.StatusOK {
			t.Errorf("a request in the queue got %d", r.status)
		}
	}
	stopping.Wait()
}

func TestCorrectionsExportForTraining(t *testing.T) {
	f := start(t, Config{})
	f.expect(404, "GET /v1/export?format=csv", "")
	f.expect(201, "POST /v1/records", `{"text": "CO2 fell by 4%. Ferns freshen rooms."}`)
	f.expect(201, "POST /v1/records", `{"text": "Nobody reads 1 line. It is unreviewed."}`)
	const reject = `"edits": [{"action": "reject", "span": {"start": 0, "end": 15, "type": "evidence"}}]}`
	f.expect(422, "POST /v1/records/1/steps", `{"reviewer": " ", `+reject)
	f.expect(422, "POST /v1/records/1/steps", `{"reviewer": "A", `+strings.Replace(reject, "15", "99", 1))
	f.expect(200, "POST /v1/records/1/steps", `{"reviewer": "A", `+reject)
	f.expect(404, "DELETE /v1/records/2/steps/1", "")
	for _, name := range format.OutputNames() {
		f.expect(200, "GET /v1/export?review=rejected,unreviewed&format="+name, "")
	}

	dir := t.TempDir()
	zipped, sciark := f.expect(200, "GET /v1/export?checked=true&format=brat", ""), filepath.Join(dir, "labels.json")
	archive, err := zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.CopyFS(dir, archive), os.WriteFile(sciark, []byte(f.expect(200, "GET /v1/export?checked=true&format=sciark", "")), 0o600)); err != nil {
		t.Fatal(err)
	}
	if docs, err := corpus.Load(dir, nil); err != nil || len(docs) != 1 || len(docs[0].Components) != 1 {
		t.Errorf("brat: %+v, %v", docs, err)
	}
	if docs, err := corpus.Load(sciark, nil); err != nil || len(docs) != 1 || docs[0].Sentences[0].Role != "none" || docs[0].Sentences[1].Role != "claim" {
		t.Errorf("SciARK: %+v, %v", docs, err)
	}
}
