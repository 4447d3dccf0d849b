package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts the command on PATH, for the scripts and for the tests below.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"argmine": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS ARGS... runs argmine and checks its exit status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "0"
				if err := ts.Exec("argmine", args[1:]...); err != nil {
					got = strings.TrimPrefix(err.Error(), "exit status ")
				}
				if got != args[0] {
					ts.Fatalf("exit status %s, want %s", got, args[0])
				}
			},
		},
	})
}

// endlessRecords is JSON Lines that never ends.
type endlessRecords struct{}

func (endlessRecords) Read(p []byte) (int, error) { return copy(p, `{"text":"Ferns help."}`+"\n"), nil }

func TestStoppingEarly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	for _, interrupt := range []bool{false, true} {
		cmd := exec.CommandContext(t.Context(), "argmine", "convert", "--format", "jsonl")
		var log strings.Builder
		cmd.Stdin, cmd.Stderr = endlessRecords{}, &log
		out, err := cmd.StdoutPipe()
		if err := errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(out)
		lines.Scan()
		wantStatus, wantLog := 0, ""
		if interrupt {
			wantStatus, wantLog = exitInterrupted, "0 unreadable.\nargmine: interrupted\n"
			err = cmd.Process.Signal(os.Interrupt)
			for lines.Scan() {
				if !strings.HasSuffix(lines.Text(), "}") {
					t.Errorf("half a record: %s", lines.Text())
				}
			}
		} else {
			err = out.Close() // as head does
		}
		_ = cmd.Wait() // its status is checked below
		if status := cmd.ProcessState.ExitCode(); err != nil || status != wantStatus || !strings.HasSuffix(log.String(), wantLog) || !interrupt && log.Len() > 0 {
			t.Errorf("interrupt %t: status %d, log %q, %v", interrupt, status, log.String(), err)
		}
	}
}
