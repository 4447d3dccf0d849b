package outfile

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/argmine/argmine/argument"
)

// Run is what a run's output depends on. Only the same run can be resumed.
type Run struct {
	Input   string `json:"input"` // a hash
	Model   string `json:"model"`
	Options string `json:"options"`
}

// runVersion is the version of the file that describes an unfinished run.
const runVersion = 1

type runFile struct {
	Version int `json:"version"`
	Run
}

// Journal is JSON Lines output that can be resumed. It grows as PATH.partial,
// with the run described in PATH.run.partial, and becomes PATH when it is whole.
//
// A resumed run copies the earlier records into a new file, which replaces the
// old one only at [Journal.Keep]. So a refusal, or a second kill, loses nothing.
type Journal struct {
	*File
	run     Run
	earlier *os.File      // nil if there is nothing to resume
	lines   *bufio.Reader // of earlier, until its records end
	kept    bool
}

// PartialPath returns where the unfinished output for a path is.
func PartialPath(path string) string { return resolve(path) + ".partial" }

func runPath(path string) string { return path + ".run.partial" }

// CreateJournal starts the output. With resume, [Journal.Earlier] gives the
// records of the unfinished run or, if there is none, of the file at path.
func CreateJournal(path string, run Run, resume bool) (*Journal, error) {
	j := &Journal{run: run}
	var err error
	if resume {
		if j.earlier, err = openEarlier(resolve(path), run); err != nil {
			return nil, err
		}
	}
	if j.earlier != nil {
		j.lines = bufio.NewReader(j.earlier)
	}
	if j.File, err = Create(path); err != nil {
		j.closeEarlier()
		return nil, err
	}
	return j, nil
}

func openEarlier(path string, run Run) (*os.File, error) {
	file, err := os.Open(PartialPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		if file, err = os.Open(path); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return file, err
	}
	if err != nil {
		return nil, err
	}
	var was runFile
	data, err := os.ReadFile(runPath(path))
	var why string
	switch {
	case err != nil || json.Unmarshal(data, &was) != nil:
		why = runPath(path) + " is missing or damaged"
	case was.Version != runVersion:
		why = "another version of argmine started it"
	case was.Model != run.Model:
		why = fmt.Sprintf("the model has changed from %s to %s", cmp.Or(was.Model, "none"), cmp.Or(run.Model, "none"))
	case was.Input != run.Input:
		why = "the input has changed"
	case was.Options != run.Options:
		why = fmt.Sprintf("the options have changed from %q to %q", was.Options, run.Options)
	default:
		return file, nil
	}
	file.Close()
	return nil, Refusal(path, why)
}

// Refusal is the error for a run that cannot be resumed.
func Refusal(path, why string) error {
	return fmt.Errorf("cannot resume %s: %s; leave out --resume to start again", path, why)
}

// Earlier returns the next record that is already done. The first line that a
// kill cut short ends them. One goroutine may call it while another writes.
func (j *Journal) Earlier() (doc argument.Document, ok bool) {
	if j.lines == nil {
		return doc, false
	}
	if line, err := j.lines.ReadBytes('\n'); err == nil && json.Unmarshal(line, &doc) == nil {
		return doc, true
	}
	j.lines = nil
	j.closeEarlier()
	return argument.Document{}, false
}

func (j *Journal) closeEarlier() {
	if j.earlier != nil {
		j.earlier.Close()
	}
}

// Kept reports whether [Journal.Keep] has been called.
func (j *Journal) Kept() bool { return j.kept }

// Keep makes what has been written, and all that follows, outlive the process.
// Call it once all earlier records are written again.
func (j *Journal) Keep() error {
	state, _ := json.Marshal(runFile{runVersion, j.run}) // plain strings
	partial := PartialPath(j.path)
	// Another run's records must never be left under this run's description.
	if old, err := os.ReadFile(runPath(j.path)); err != nil || string(old) != string(state) {
		if err := os.Remove(partial); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return cannotWrite(partial, err)
		}
		if err := os.WriteFile(runPath(j.path), state, 0o666); err != nil {
			return cannotWrite(runPath(j.path), err)
		}
	}
	// Windows cannot rename a file that is open.
	if err := cmp.Or(j.file.Sync(), j.file.Close()); err != nil {
		return cannotWrite(partial, err)
	}
	if err := os.Rename(j.temp, partial); err != nil {
		return cannotWrite(partial, err)
	}
	j.temp, j.kept = partial, true
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		j.file = file
	}
	return cannotWrite(partial, err)
}

// Commit puts the file in place, and removes the traces of the unfinished run.
func (j *Journal) Commit() error {
	if j.kept {
		ours, err1 := j.file.Stat()
		there, err2 := os.Stat(j.temp)
		if err1 != nil || err2 != nil || !os.SameFile(ours, there) {
			return fmt.Errorf("cannot write %s: another run is writing it too", j.path)
		}
	}
	if err := j.File.Commit(); err != nil {
		return err
	}
	_ = os.Remove(PartialPath(j.path)) // neither need be there
	_ = os.Remove(runPath(j.path))
	return nil
}

// Close discards the file unless it was kept or committed.
func (j *Journal) Close() error {
	if j.closeEarlier(); j.kept {
		j.temp = ""
	}
	return j.File.Close()
}
