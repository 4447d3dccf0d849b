package main

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/argmine/argmine/cluster/internal/servertest"
)

// refusingServer speaks enough gRPC over TLS to turn every caller away. It returns
// its address, the file of its certificate, and the last credentials that it saw.
func refusingServer(t *testing.T) (address, certificate string, seen *atomic.Value) {
	servertest.Isolate(t)
	seen = new(atomic.Value)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen.Store(r.Header.Get("Authorization"))
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", "7")
		w.Header().Set("Grpc-Message", "not today")
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	certificate = filepath.Join(t.TempDir(), "ca.pem")
	check(t, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return server.Listener.Addr().String(), certificate, seen
}

func TestMistakes(t *testing.T) {
	address, _, _ := refusingServer(t)
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		args    string
		status  int
		message string
	}{
		{"mine", 2, "unknown command"},
		{"submit", 2, "INPUT is missing"},
		{"submit in", 2, "with -o"},
		{"submit in -o out --format csv", 2, "use jsonl or parquet"},
		{"submit in -o out --from word", 2, "unknown input format"},
		{"submit in -o out --shard-records 0", 2, "--shard-records is 0"},
		{"submit in -o out --parallel 100000", 2, "--parallel is 100000"},
		{"submit in -o out --heartbeat-timeout 0s", 2, "1s or more"},
		{"submit in -o out --include [", 2, "--include"},
		{"submit in -o gs://b", 2, "neither a folder nor"},
		{"submit in -o out --model large", 1, "model large"},
		{"worker --threads -1", 2, "--threads is -1"},
		{"status out --format xml", 2, "text or json"},
		{"status out", 1, "holds no job"},
		{"cancel out", 1, "holds no job"},
		{"fetch out", 2, "FOLDER is missing"},
	} {
		cluster{t, address}.expect(c.status, strings.Fields(c.args), c.message)
	}
}

func TestTLSAndAPIKey(t *testing.T) {
	address, certificate, seen := refusingServer(t)
	c, dir := cluster{t, address}, t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "job.json"), []byte(`{"argmine_results": 1, "id": "a", "format": "jsonl"}`), 0o600))
	c.expect(1, []string{"cancel", dir, "--api-key", "from-flag", "--tls-ca-path", certificate}, "cannot use Temporal at "+address, "not today")
	if seen.Load() != "Bearer from-flag" {
		t.Errorf("with flags, the server saw %q", seen.Load())
	}
	t.Setenv("TEMPORAL_API_KEY", "from-environment")
	t.Setenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH", certificate)
	c.expect(1, []string{"cancel", dir}, "not today")
	if seen.Load() != "Bearer from-environment" {
		t.Errorf("with the environment, the server saw %q", seen.Load())
	}
}

func TestMainBinaryDoesWithoutTheCluster(t *testing.T) {
	packages, err := exec.Command("go", "list", "-C", "../../..", "-deps", "./cmd/argmine").Output()
	check(t, err)
	for _, heavy := range []string{"go.temporal.io/", "gocloud.dev/", "github.com/aws/", "google.golang.org/grpc"} {
		if strings.Contains(string(packages), heavy) {
			t.Errorf("argmine imports %s", heavy)
		}
	}
}
