// Package servertest runs real servers on loopback for the length of a test:
// Temporal's development server, and SeaweedFS for S3.
package servertest

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// program finds a server in the folder $ARGMINE_TEST_SERVERS, where it must be,
// or else on the PATH, and skips the test if it is not there.
func program(tb testing.TB, name, conda string) string {
	tb.Helper()
	if dir := os.Getenv("ARGMINE_TEST_SERVERS"); dir != "" {
		return filepath.Join(dir, name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		tb.Skipf("needs %s (conda-forge's %s) on the PATH, or in the folder $ARGMINE_TEST_SERVERS", name, conda)
	}
	return path
}

// Isolate keeps the test, and what it starts, from the user's own AWS and Temporal settings.
func Isolate(tb testing.TB) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TEMPORAL_") {
			tb.Setenv(name, "") // so that it is restored
			os.Unsetenv(name)
		}
	}
	none := filepath.Join(tb.TempDir(), "none")
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": accessKey, "AWS_SECRET_ACCESS_KEY": secretKey, "AWS_REGION": region, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": none, "AWS_SHARED_CREDENTIALS_FILE": none, "TEMPORAL_CONFIG_FILE": none, "TEMPORAL_VERSION_CHECK_DISABLED": "1",
	} {
		tb.Setenv(name, value)
	}
}

const accessKey, secretKey, region = "test", "test-secret", "us-east-1"

// Process is a program that is killed when the test ends.
type Process struct {
	*exec.Cmd
	log  string
	done chan struct{}
}

// Start shows the end of the program's output if the test fails.
func Start(tb testing.TB, cmd *exec.Cmd) *Process {
	tb.Helper()
	p := &Process{Cmd: cmd, log: filepath.Join(tb.TempDir(), "log"), done: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		tb.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, dieWithParent()
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(p.done)
	}()
	tb.Cleanup(func() {
		if p.Kill(); tb.Failed() {
			output := p.Output()
			tb.Logf("%s wrote:\n%s", cmd.Args[:2], output[max(0, len(output)-2000):])
		}
	})
	return p
}

// Kill ends the program with no chance to tidy up.
func (p *Process) Kill() { p.Stop(os.Kill) }

// Stop sends a signal, and returns the exit status.
func (p *Process) Stop(signal os.Signal) int {
	if p.Process.Signal(signal) != nil {
		_ = p.Process.Kill() // it has ended, or this is Windows
	}
	<-p.done
	return p.ProcessState.ExitCode()
}

// Output returns what the program has written so far.
func (p *Process) Output() string {
	data, _ := os.ReadFile(p.log)
	return string(data)
}

// Until waits for a condition. Its limit only ends a test that hangs.
func Until(tb testing.TB, what string, met func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !met(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("gave up waiting until " + what)
		}
	}
}

func freePorts(tb testing.TB, n int) (ports []string) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			tb.Fatal(err)
		}
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// Temporal is a server that keeps its state in a file.
type Temporal struct {
	*Process
	Address string
	args    []string
}

// NewTemporal starts a server, and calls [Isolate].
func NewTemporal(tb testing.TB) *Temporal {
	tb.Helper()
	path, port := program(tb, "temporal", "temporalio-cli"), freePorts(tb, 1)[0]
	Isolate(tb)
	t := &Temporal{Address: "127.0.0.1:" + port, args: []string{
		path, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--disable-config-env", "--disable-config-file",
		"--db-filename", filepath.Join(tb.TempDir(), "temporal.db"), "--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=NORMAL",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
	}}
	t.Start(tb)
	return t
}

// Start starts the server again after [Process.Kill].
func (t *Temporal) Start(tb testing.TB) {
	tb.Helper()
	t.Process = Start(tb, exec.Command(t.args[0], t.args[1:]...))
	Until(tb, "Temporal is up", func() bool {
		return strings.Contains(t.Output(), "Metrics:")
	})
}

// Bucket is the one bucket of a server from [NewS3].
const Bucket = "argmine"

// NewS3 starts a server, calls [Isolate], and returns the endpoint's URL.
func NewS3(tb testing.TB) string {
	tb.Helper()
	path, dir := program(tb, "weed", "seaweedfs"), tb.TempDir()
	Isolate(tb) // the server takes the credentials from the environment too
	args := []string{
		"server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-dir=" + dir, "-master.telemetry=false", "-master.peers=none",
		"-master.volumeSizeLimitMB=256", "-volume.max=50", "-volume.minFreeSpace=100MiB", "-s3", "-s3.port.iceberg=0",
	}
	ports := freePorts(tb, 8)
	for i, service := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, "-"+service+".port="+ports[2*i], "-"+service+".port.grpc="+ports[2*i+1])
	}
	cmd := exec.Command(path, args...)
	cmd.Dir = dir
	tb.Cleanup(func() { // the server is killed, and leaves these behind
		for _, port := range ports {
			sockets, _ := filepath.Glob("/tmp/seaweedfs-*-" + port + ".sock")
			for _, socket := range sockets {
				os.Remove(socket)
			}
		}
	})
	Start(tb, cmd)
	endpoint := "http://127.0.0.1:" + ports[0]
	Until(tb, "SeaweedFS makes a bucket", func() bool { return makeBucket(tb.Context(), endpoint) })
	return endpoint
}

func makeBucket(ctx context.Context, endpoint string) bool {
	const emptySHA256 = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, endpoint+"/"+Bucket, nil)
	if err != nil {
		return false
	}
	request.Header.Set("X-Amz-Content-Sha256", emptySHA256)
	if v4.NewSigner().SignHTTP(ctx, aws.Credentials{AccessKeyID: accessKey, SecretAccessKey: secretKey}, request, emptySHA256, "s3", region, time.Now()) != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK || response.StatusCode == http.StatusConflict
}

// URL returns the location of a prefix in [Bucket].
func URL(endpoint, prefix string) string {
	return "s3://" + Bucket + "/" + prefix + "?endpoint=" + endpoint + "&use_path_style=true"
}
