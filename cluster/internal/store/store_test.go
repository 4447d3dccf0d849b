package store

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/cluster/internal/servertest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, typed string) Store {
	location, err := Parse(typed)
	check(t, err)
	s, err := location.Open(t.Context())
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func names(t *testing.T, s Store, dir string) string {
	entries, err := s.List(t.Context(), dir)
	check(t, err)
	var found []string
	for _, e := range entries {
		found = append(found, e.Name)
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

func TestFolder(t *testing.T) { testStore(t, open(t, filepath.Join(t.TempDir(), "new"))) }

func TestBucket(t *testing.T) {
	endpoint := servertest.NewS3(t)
	check(t, open(t, servertest.URL(endpoint, "out-2")).Create(t.Context(), "neighbour", nil))
	testStore(t, open(t, servertest.URL(endpoint, "out/")))

	t.Setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
	if _, err := open(t, servertest.URL(endpoint, "out")).Open(t.Context(), "ab"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("with a wrong key: %v", err)
	}
}

func testStore(t *testing.T, s Store) {
	ctx := t.Context()
	if _, err := Read(ctx, s, "a/b"); !errors.Is(err, fs.ErrNotExist) || names(t, s, "") != "" {
		t.Errorf("an empty store: %v, and %s", err, names(t, s, ""))
	}
	// The larger size is sent to S3 in several parts.
	for name, size := range map[string]int{"a/b": 1000, "a/c/d é+.txt": 20 << 20} {
		settled := make([][]byte, 3)
		check(t, Each(ctx, len(settled), func(ctx context.Context, i int) (err error) {
			settled[i], err = Settle(ctx, s, name, bytes.Repeat([]byte{byte(i)}, size))
			return err
		}))
		stored, err := Read(ctx, s, name)
		check(t, err)
		if len(stored) != size || slices.ContainsFunc(settled, func(data []byte) bool { return !bytes.Equal(data, stored) }) {
			t.Errorf("writers that raced for %s do not agree on the winner", name)
		}
	}
	check(t, s.Create(ctx, "ab", nil))
	if err := s.Create(ctx, "ab", []byte("later")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second write: %v", err)
	}
	if data, err := Read(ctx, s, "ab"); err != nil || len(data) != 0 {
		t.Errorf("an empty file: %q, %v", data, err)
	}
	if got := names(t, s, "a"); got != "a/b, a/c/d é+.txt" {
		t.Errorf("below a: %s", got)
	}
	check(t, errors.Join(s.Remove(ctx, "a/b"), s.Remove(ctx, "a/b"), s.RemoveAll(ctx, "a")))
	if got := names(t, s, ""); got != "ab" {
		t.Errorf("after removing a: %s", got)
	}
}

func TestFolderFollowsLinksButNoLoop(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	check(t, os.WriteFile(filepath.Join(other, "a"), nil, 0o600))
	for name, target := range map[string]string{"linked": other, "loop": dir, "broken": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip("cannot make links: ", err)
		}
	}
	if got := names(t, open(t, dir), ""); got != "broken, linked/a" {
		t.Errorf("listed %s", got)
	}
}

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{
		"s3://b/p/":                 "s3://b/p",
		"s3://b/?region=r&fips=yes": "s3://b?fips=yes&region=r",
		"s3://key:secret@b/p":       "a location must hold no credentials",
		"gs://b/p":                  "gs://b/p is neither a folder nor",
		"s3:///p":                   "s3:///p is neither",
		"":                          "a location is empty",
	} {
		got, err := Parse(typed)
		if err == nil && string(got) != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %q, %v", typed, string(got), err)
		}
	}
	if l := Location("s3://b/p?region=r"); !l.Contains("s3://b/p/q") || !l.Contains("s3://b/p") || l.Contains("s3://b/pq") {
		t.Error("Contains must compare whole names")
	}
}
