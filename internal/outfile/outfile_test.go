package outfile

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestCommitKeepsLinkAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and permission bits")
	}
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("real", []byte("old"), 0o600), os.Symlink("real", "link")); err != nil {
		t.Fatal(err)
	}
	f, err := Create("link")
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(f, "new")
	before, _ := os.ReadFile("real")
	err = errors.Join(err, f.Commit(), f.Close())
	after, _ := os.ReadFile("real")
	info, _ := os.Stat("real")
	if entries, _ := os.ReadDir("."); err != nil || string(before) != "old" || string(after) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 2 {
		t.Errorf("%v; %q then %q; %v; %v", err, before, after, info.Mode(), entries)
	}
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, want := range map[string]string{"no/out.csv": "cannot write no/out.csv: its folder does not exist", ".": "cannot write .: it is a folder"} {
		if _, err := Create(path); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTwoRunsDoNotMix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let the second run replace an open file")
	}
	t.Chdir(t.TempDir())
	var runs [2]*Journal
	for i, model := range []string{"first", "second"} {
		j, err := CreateJournal("out", Run{Model: model}, false)
		if err != nil || j.Keep() != nil {
			t.Fatal(err)
		}
		defer j.Close()
		_, _ = io.WriteString(j, model)
		runs[i] = j
	}
	first, second := runs[0].Commit(), runs[1].Commit()
	if got, _ := os.ReadFile("out"); first == nil || !strings.Contains(first.Error(), "another run") || second != nil || string(got) != "second" {
		t.Errorf("%v, %v, %q", first, second, got)
	}
}
