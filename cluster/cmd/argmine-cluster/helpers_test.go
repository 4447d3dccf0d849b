package main

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/argmine/argmine/cluster/internal/flow"
	"github.com/argmine/argmine/cluster/internal/servertest"
	"github.com/argmine/argmine/cluster/internal/store"
)

// TestMain lets the test binary stand in for argmine-cluster, which saves linking it.
func TestMain(m *testing.M) {
	if os.Getenv("ARGMINE_TEST_AS_MAIN") != "" {
		main()
	}
	m.Run()
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// cluster runs commands against one Temporal server.
type cluster struct {
	tb      testing.TB
	address string
}

// expect runs a command, checks its exit status and that its output has each of
// phrases, and returns its standard output.
func (c cluster) expect(status int, args []string, phrases ...string) string {
	c.tb.Helper()
	ctx, cancel := context.WithTimeout(c.tb.Context(), 5*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	got := run(ctx, append([]string{"--address", c.address}, args...), &stdout, &stderr)
	output := stderr.String() + stdout.String()
	if got != status {
		c.tb.Fatalf("%q: exit status %d, want %d:\n%s", args, got, status, output)
	}
	for _, phrase := range phrases {
		if !strings.Contains(output, phrase) {
			c.tb.Errorf("%q: want %q in:\n%s", args, phrase, output)
		}
	}
	return stdout.String()
}

func (c cluster) status(exit int, output string, flags ...string) (s flow.Status) {
	c.tb.Helper()
	check(c.tb, json.Unmarshal([]byte(c.expect(exit, append([]string{"status", output, "--format", "json"}, flags...))), &s))
	return s
}

// worker starts a worker process, which finds S3 at endpoint unless a location names another.
func (c cluster) worker(endpoint string, flags ...string) *servertest.Process {
	self, err := os.Executable()
	check(c.tb, err)
	cmd := exec.Command(self, append([]string{"worker"}, flags...)...)
	cmd.Env = append(os.Environ(), "ARGMINE_TEST_AS_MAIN=1", "TEMPORAL_ADDRESS="+c.address, "AWS_ENDPOINT_URL="+endpoint, "TMPDIR="+c.tb.TempDir())
	return servertest.Start(c.tb, cmd)
}

func awaitLog(tb testing.TB, p *servertest.Process, phrase string) {
	tb.Helper()
	servertest.Until(tb, "the worker logs "+phrase, func() bool { return strings.Contains(p.Output(), phrase) })
}

// buildArgmine returns a function that runs the main binary in a folder.
func buildArgmine(tb testing.TB) func(dir string, args ...string) (stdout, stderr string) {
	binary := filepath.Join(tb.TempDir(), "argmine.exe")
	if output, err := exec.Command("go", "build", "-C", "../../..", "-ldflags=-w", "-o", binary, "./cmd/argmine").CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, output)
	}
	return func(dir string, args ...string) (string, string) {
		var stderr strings.Builder
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		stdout, err := cmd.Output()
		if cmd.ProcessState.ExitCode() != 1 { // some input is unreadable on purpose
			check(tb, err)
		}
		return string(stdout), stderr.String()
	}
}

func upload(tb testing.TB, dir, typed string) {
	location, err := store.Parse(typed)
	check(tb, err)
	to, err := location.Open(tb.Context())
	check(tb, err)
	defer to.Close()
	check(tb, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		check(tb, err)
		return to.Create(tb.Context(), name, data)
	}))
}

// concatenate returns a job's JSON Lines as "cat shards/*" would.
func concatenate(tb testing.TB, dir string) string {
	shards, err := filepath.Glob(filepath.Join(dir, "shards", "*"))
	check(tb, err)
	var all strings.Builder
	for _, shard := range shards {
		data, err := os.ReadFile(shard)
		check(tb, err)
		all.Write(data)
	}
	return all.String()
}
