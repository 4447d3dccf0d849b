package job

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/results"
)

func TestSubmittingTwiceGivesOneJob(t *testing.T) {
	f := newFixture(t, map[string]string{"a.jsonl": lines(3)})
	ids, isNew := make([]string, 4), make([]bool, 4)
	check(t, store.Each(t.Context(), len(ids), func(ctx context.Context, i int) error {
		j, fresh, err := Submit(ctx, f.Request)
		if err != nil {
			return err
		}
		ids[i], isNew[i] = j.ID, fresh
		return j.Close()
	}))
	if len(slices.Compact(ids)) != 1 || len(slices.DeleteFunc(isNew, func(b bool) bool { return !b })) != 1 {
		t.Fatalf("four submissions at once gave %q", ids)
	}
	j := f.submit()
	f.complete(j)
	check(t, os.Chtimes(f.input("a.jsonl"), time.Time{}, time.Unix(1e9, 0)))
	if f.submit().ID != ids[0] || !strings.Contains(strings.Join(f.warnings, ""), "changed in date") {
		t.Errorf("after the job finished and its input was touched: %q", f.warnings)
	}

	check(t, os.RemoveAll(string(f.Output)))
	f.submit()
	if err := j.Confirm(t.Context(), j.ID); !errors.As(err, new(Fatal)) {
		t.Errorf("the old job may write among the new one's files: %v", err)
	}
}

func TestSubmitRefuses(t *testing.T) {
	for want, change := range map[string]func(*fixture){
		`its format is "jsonl", not "parquet"`: func(f *fixture) { f.Format = results.Parquet },
		`its model is "fake@1", not "b@2"`:     func(f *fixture) { f.Model = "b@2" },
		"did not include c.txt":                func(f *fixture) { f.write("c.txt", "New.") },
		"its a.txt had 4 bytes, not 5":         func(f *fixture) { f.write("a.txt", "Once.") },
		"also included b.txt":                  func(f *fixture) { f.Include = []string{"a*"} },
		"do not match --include":               func(f *fixture) { f.Include = []string{"*.gz"} },
		"is not empty (it holds x.txt)":        func(f *fixture) { f.Output = store.Location(newFixture(t, map[string]string{"x.txt": ""}).Input) },
		"lies within the input":                func(f *fixture) { f.Output = store.Location(f.input("out")) },
		"does not exist or is empty":           func(f *fixture) { f.Input = f.input("none") },
		"is a file":                            func(f *fixture) { f.Input = f.input("a.txt") },
		"has not finished":                     func(f *fixture) { f.After = []store.Location{f.Output} },
	} {
		f := newFixture(t, map[string]string{"a.txt": "One.", "b.txt": "Two."})
		f.submit()
		change(f)
		_, _, err := Submit(t.Context(), f.Request)
		wantError(t, err, want)
	}
}

func TestAfterTakesNewAndMendedFiles(t *testing.T) {
	good := pubmed("", 2)
	f := newFixture(t, map[string]string{"1.xml": pubmed("", 1), "1.xml.md5": "MD5(1.xml)= 0", "2.xml": strings.Replace(good, "</PMID>", "</PMIX", 1) + " "})
	if m := f.complete(f.submit()); len(m.Inputs) != 2 || m.Inputs[1].Unreadable == 0 {
		t.Fatalf("the inputs are %+v", m.Inputs)
	}
	f.After, f.Output = []store.Location{f.Output}, store.Location(t.TempDir())
	if _, _, err := Submit(t.Context(), f.Request); !errors.Is(err, ErrNothingNew) {
		t.Errorf("with nothing new: %v", err)
	}
	f.write("2.xml", good)
	f.write("3.xml", pubmed("1", 3))
	check(t, os.Chtimes(f.input("2.xml"), time.Time{}, time.Unix(1e9, 0)))
	if m := f.complete(f.submit()); len(m.Inputs) != 2 || m.Inputs[0].Name != "2.xml" || m.Totals.Records != 2 {
		t.Errorf("the inputs are %+v", m.Inputs)
	}
}
