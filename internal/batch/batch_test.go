package batch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format"
)

const records = 300

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func readFile(path string) string {
	data, _ := os.ReadFile(path) // "" for a missing file
	return string(data)
}

// inFolder moves to a new folder with in.csv.
func inFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	table := "n,abstract\n"
	for i := range records {
		table += fmt.Sprintf("%d,Text %d.\n", i, i)
	}
	writeFile(t, "in.csv", table)
}

// newJob mines in.csv with a stand-in whose records take unequal time.
func newJob(t *testing.T, path string) (job *Job, mined *atomic.Int32) {
	t.Helper()
	reader, err1 := format.NewReader([]string{"in.csv"}, format.ReadOptions{})
	output, err2 := format.OutputFor("", path)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	mined = new(atomic.Int32)
	job = &Job{Reader: reader, Output: output, Path: path, Threads: 4, Model: "m@1", Log: func(string) {}}
	job.Mine = func(_ context.Context, doc argument.Document) (argument.Document, error) {
		for range doc.Source.Index % 7 {
			runtime.Gosched()
		}
		mined.Add(1)
		doc.Model, doc.Components = job.Model, []argument.Component{{ID: "T1", Type: argument.Claim, End: 4, Text: "Text", Score: 1.0 / 3}}
		return doc, nil
	}
	return job, mined
}

var errFailed = errors.New("failed")

// failAt makes a job fail at a record.
func failAt(job *Job, index int) *Job {
	mine := job.Mine
	job.Mine = func(ctx context.Context, doc argument.Document) (argument.Document, error) {
		if doc.Source.Index == index {
			return doc, errFailed
		}
		return mine(ctx, doc)
	}
	return job
}

func mustRun(t *testing.T, job *Job) string {
	t.Helper()
	if summary, err := job.Run(t.Context()); err != nil || summary.Read != records || summary.Claims != records {
		t.Fatalf("%+v, %v", summary, err)
	}
	return readFile(job.Path)
}

func filesHere() string {
	names, _ := filepath.Glob("*")
	return strings.Join(names, " ")
}

func TestOrderDoesNotDependOnThreads(t *testing.T) {
	inFolder(t)
	job, _ := newJob(t, "out.jsonl")
	job.Threads = 9
	n := 0
	for doc, err := range argument.ReadLines(strings.NewReader(mustRun(t, job))) {
		if err != nil || doc.Source.Index != n {
			t.Fatalf("line %d has record %d, %v", n, doc.Source.Index, err)
		}
		n++
	}
	if n != records {
		t.Errorf("got %d records", n)
	}
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	for _, path := range []string{"out.xlsx", "out.ris"} {
		inFolder(t)
		writeFile(t, path, "good")
		job, _ := newJob(t, path)
		_, err := failAt(job, 200).Run(t.Context())
		if !errors.Is(err, errFailed) || !strings.HasPrefix(err.Error(), "in.csv:202: ") || readFile(path) != "good" || filesHere() != "in.csv "+path {
			t.Errorf("%v; files %s", err, filesHere())
		}
	}
}

func TestResume(t *testing.T) {
	inFolder(t)
	job, _ := newJob(t, "want.jsonl")
	want := mustRun(t, job)
	writeFile(t, "out.jsonl", "good")
	for _, stop := range []int{100, 250} {
		job, _ = newJob(t, "out.jsonl")
		job.Resume = stop > 100
		if _, err := failAt(job, stop).Run(t.Context()); !errors.Is(err, errFailed) || readFile("out.jsonl") != "good" {
			t.Fatal(err)
		}
		// A kill can come in the middle of a line.
		partial := readFile("out.jsonl.partial")
		writeFile(t, "out.jsonl.partial", partial[:len(partial)-10])
	}
	for _, left := range []int32{records - 249, 0} {
		job, mined := newJob(t, "out.jsonl")
		job.Resume = true
		if mustRun(t, job) != want || mined.Load() != left || filesHere() != "in.csv out.jsonl want.jsonl" {
			t.Errorf("mined %d, want %d; files %s", mined.Load(), left, filesHere())
		}
	}
}

func TestResumeRefusesAnotherRun(t *testing.T) {
	for want, change := range map[string]func(*testing.T, *Job){
		"the model has changed from m@1 to m@2": func(_ *testing.T, job *Job) { job.Model = "m@2" },
		"the input has changed": func(t *testing.T, _ *Job) {
			writeFile(t, "in.csv", strings.Replace(readFile("in.csv"), "Text 5.", "Text x.", 1))
		},
		"the options have changed": func(_ *testing.T, job *Job) { job.Options = "other" },
	} {
		for _, finished := range []bool{false, true} {
			if finished && strings.Contains(want, "options") { // a finished file does not record them
				continue
			}
			inFolder(t)
			job, _ := newJob(t, "out.jsonl")
			if !finished {
				failAt(job, 3)
			}
			_, _ = job.Run(t.Context())
			state := func() string { return filesHere() + readFile("out.jsonl") + readFile("out.jsonl.partial") }
			before := state()
			job, _ = newJob(t, "out.jsonl")
			job.Resume = true
			change(t, job)
			if _, err := job.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) || state() != before {
				t.Errorf("finished %t: got %v and files %s, want %q", finished, err, filesHere(), want)
			}
		}
	}
}

// A program that feeds one record and waits for its result must get it, and
// Ctrl-C must work while the pipe is silent.
func TestAnswersWhileInputIsOpen(t *testing.T) {
	inFolder(t)
	stdin, feed := io.Pipe()
	results, stdout := io.Pipe()
	defer feed.Close()
	job, _ := newJob(t, "out.jsonl")
	job.Path, job.Stdout = "", stdout
	job.Reader, _ = format.NewReader([]string{format.Stdin}, format.ReadOptions{Stdin: stdin})
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := job.Run(ctx)
		done <- err
	}()
	lines := bufio.NewReader(results)
	for _, text := range []string{"Text one.", "Text two."} {
		fmt.Fprintf(feed, "{\"text\":%q}\n", text)
		if line, err := lines.ReadString('\n'); err != nil || !strings.Contains(line, text) {
			t.Fatalf("got %q, %v", line, err)
		}
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReadingStaysCloseToWriting(t *testing.T) {
	var sent atomic.Int32
	written := int32(0)
	produce := func(_ context.Context, send func(*item) error) (err error) {
		for ; err == nil; sent.Add(1) {
			err = send(new(item))
		}
		return err
	}
	err := inOrder(t.Context(), 1, produce, nil, func(*item) error {
		runtime.Gosched()
		if written++; sent.Load() > written+lookAhead {
			return fmt.Errorf("%d read, %d written", sent.Load(), written)
		} else if written == 10*lookAhead {
			return errFailed
		}
		return nil
	})
	if !errors.Is(err, errFailed) {
		t.Error(err)
	}
}
