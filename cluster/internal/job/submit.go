package job

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/results"
)

// Request asks for a job.
type Request struct {
	results.Settings
	Output store.Location
	// Include, unless empty, keeps the files whose base name or whole name matches a pattern.
	Include []string
	// After leaves out the files that these finished jobs have read.
	After []store.Location
	// Warn is told what is left out.
	Warn func(string)
}

// ErrNothingNew means that [Request.After] leaves no file to read.
var ErrNothingNew = errors.New("the earlier jobs have read every file")

// Submit writes a job to its output location. If the same job is there already,
// it returns that one, and isNew is false. The caller closes the job.
func Submit(ctx context.Context, r Request) (j *Job, isNew bool, err error) {
	if input := store.Location(r.Input); input.Contains(r.Output) {
		return nil, false, fmt.Errorf("the output %s lies within the input %s: write somewhere else", r.Output, input)
	}
	files, err := r.list(ctx)
	if err != nil {
		return nil, false, err
	}
	id := "argmine-" + strings.ToLower(rand.Text()[:12])
	if j, err = Open(ctx, r.Output); errors.Is(err, ErrNoJob) {
		if err = r.create(ctx, id, files); err == nil {
			j, err = Open(ctx, r.Output)
		}
	}
	if err != nil {
		return nil, false, err
	}
	if j.ID != id {
		if err := j.compare(ctx, r, files); err != nil {
			j.Close()
			return nil, false, err
		}
	}
	return j, j.ID == id, nil
}

// create loses quietly to another submission that is quicker.
func (r Request) create(ctx context.Context, id string, files []results.Input) error {
	out, err := r.Output.Open(ctx)
	if err != nil {
		return err
	}
	defer out.Close()
	entries, err := out.List(ctx, "")
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, func(e store.Entry) bool { return e.Name == results.JobFile }) {
		return nil
	}
	for _, e := range entries {
		// An interrupted submission may have left its plan. Other work would be taken for this job's.
		if !strings.HasPrefix(e.Name, ".") || strings.HasPrefix(path.Dir(e.Name), workDir+"/") {
			return fmt.Errorf("the output %s is not empty (it holds %s): name a new folder or prefix", r.Output, e.Name)
		}
	}
	j := &Job{Output: r.Output, out: out}
	if _, err := j.put(ctx, planName(id), group(files)); err != nil {
		return err
	}
	_, err = j.put(ctx, results.JobFile, results.Job{Version: results.Version, ID: id, Submitted: now(), Settings: r.Settings})
	return err
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// list returns the files that argmine mine would read, in its order.
func (r Request) list(ctx context.Context) ([]results.Input, error) {
	input := store.Location(r.Input)
	if info, err := os.Stat(r.Input); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the input %s is a file: name its folder, and choose the file with --include", input)
	}
	in, err := input.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	entries, err := in.List(ctx, "")
	if err != nil {
		return nil, err
	}
	order := func(e store.Entry) string { return strings.ReplaceAll(e.Name, "/", "\x00") }
	slices.SortFunc(entries, func(a, b store.Entry) int { return strings.Compare(order(a), order(b)) })
	listed := map[string]bool{}
	for _, e := range entries {
		listed[e.Name] = true
	}
	var files []results.Input
	checksums := 0
	for _, e := range entries {
		ext := path.Ext(e.Name)
		switch stem := strings.TrimSuffix(e.Name, ext); {
		case ext == ".ann" && listed[stem+".txt"]: // it is fetched with its text
		case !r.includes(e.Name) || r.skips(e.Name):
		case ext == ".md5" && listed[stem]: // PubMed has one beside each file
			checksums++
		default:
			files = append(files, results.Input{Name: e.Name, Bytes: e.Bytes, Modified: e.Modified})
		}
	}
	if checksums > 0 {
		r.Warn("left out " + outline.Plural(checksums, ".md5 checksum file"))
	}
	switch {
	case len(entries) == 0:
		return nil, fmt.Errorf("the input %s does not exist or is empty", input)
	case len(files) == 0:
		return nil, fmt.Errorf("the input %s has %s, but all are hidden or left out, or do not match --include", input, outline.Plural(len(entries), "file"))
	}
	return r.onlyNew(ctx, files)
}

func (r Request) includes(name string) bool {
	return len(r.Include) == 0 || slices.ContainsFunc(r.Include, func(pattern string) bool {
		base, _ := path.Match(pattern, path.Base(name))
		whole, _ := path.Match(pattern, name)
		return base || whole
	})
}

func (r Request) skips(name string) bool {
	warn := func(string) { r.Warn(name + ": left out, as a note about the folder") }
	return slices.ContainsFunc(strings.Split(name, "/"), func(element string) bool { return element != "" && format.Skip(element, name, warn) })
}

// onlyNew takes a file as read if its name and size are the same, unless it was
// damaged and has since been replaced, or could not be fetched.
func (r Request) onlyNew(ctx context.Context, files []results.Input) ([]results.Input, error) {
	for _, location := range r.After {
		earlier, err := Open(ctx, location)
		if err != nil {
			return nil, err
		}
		m, err := earlier.Manifest(ctx)
		if earlier.Close(); err != nil {
			return nil, err
		} else if m == nil {
			return nil, fmt.Errorf("the job in %s has not finished, so what it has read is not known yet", location)
		}
		read := byName(m.Inputs)
		files = slices.DeleteFunc(files, func(f results.Input) bool {
			old := read[f.Name]
			return old.SHA256 != "" && old.Bytes == f.Bytes && (old.Unreadable == 0 || old.Modified.Equal(f.Modified))
		})
	}
	if len(files) == 0 {
		return nil, ErrNothingNew
	}
	return files, nil
}

func byName(files []results.Input) map[string]results.Input {
	named := make(map[string]results.Input, len(files))
	for _, f := range files {
		named[f.Name] = f
	}
	return named
}

// A part takes files until it reaches either of these, so that small files share shards.
const (
	partBytes = 4 << 20
	partFiles = 200
)

func group(files []results.Input) (parts plan) {
	start, size := 0, int64(0)
	for i, f := range files {
		if size += f.Bytes; size >= partBytes || i+1-start == partFiles || i+1 == len(files) {
			parts, start, size = append(parts, files[start:i+1]), i+1, 0
		}
	}
	return parts
}

// compare fails unless j is the job that r asks for.
func (j *Job) compare(ctx context.Context, r Request, files []results.Input) error {
	differs := func(format string, args ...any) error {
		return fmt.Errorf("%s holds another job (%s): %s; name a new output location", j.Output, j.ID, fmt.Sprintf(format, args...))
	}
	was, is := reflect.ValueOf(j.Settings), reflect.ValueOf(r.Settings)
	for i := range was.NumField() {
		if !was.Field(i).Equal(is.Field(i)) {
			name, _, _ := strings.Cut(was.Type().Field(i).Tag.Get("json"), ",")
			return differs("its %s is %#v, not %#v", name, was.Field(i), is.Field(i))
		}
	}
	var planned []results.Input
	if m, err := j.Manifest(ctx); err != nil {
		return err
	} else if m != nil {
		planned = m.Inputs
	} else if parts, err := j.loadPlan(ctx); err != nil {
		return err
	} else {
		planned = slices.Concat(parts...)
	}
	old, touched := byName(planned), 0
	for _, f := range files {
		switch was, ok := old[f.Name]; {
		case !ok:
			return differs("its input did not include %s (--after mines only such new files)", f.Name)
		case was.Bytes != f.Bytes:
			return differs("its %s had %d bytes, not %d (--after mines only such changed files)", f.Name, was.Bytes, f.Bytes)
		case !was.Modified.Equal(f.Modified):
			touched++
		}
		delete(old, f.Name)
	}
	for _, f := range planned {
		if _, gone := old[f.Name]; gone {
			return differs("its input also included %s", f.Name)
		}
	}
	if touched > 0 {
		r.Warn(outline.Plural(touched, "input file") + " changed in date but not in size since the job was submitted; what it has read is not read again")
	}
	return nil
}
