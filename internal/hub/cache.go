package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// cacheDir finds the cache as the Python client does, which is under ~/.cache on every system.
func cacheDir() (string, error) {
	dir := os.Getenv("HF_HUB_CACHE")
	if home := os.Getenv("HF_HOME"); dir == "" && home != "" {
		dir = filepath.Join(home, "hub")
	}
	if dir == "" {
		dir = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache"), "huggingface", "hub")
	}
	rest, ok := strings.CutPrefix(filepath.ToSlash(dir), "~/")
	if !ok {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("nowhere to keep downloads (%w): set HF_HUB_CACHE", err)
	}
	return filepath.Join(home, rest), nil
}

// repo is one repository's corner of the cache:
//
//	models--org--name/blobs/ETAG             a file's content
//	models--org--name/snapshots/COMMIT/FILE  a link to its blob
//	models--org--name/refs/REVISION          the commit last seen there
//	models--org--name/.no_exist/COMMIT/FILE  marks a file that the commit lacks
//	.locks/models--org--name/ETAG.lock
type repo struct{ id, cacheDir string }

func (r repo) folder() string { return "models--" + strings.ReplaceAll(r.id, "/", "--") }

func (r repo) path(parts ...string) string {
	return filepath.Join(r.cacheDir, r.folder(), filepath.Join(parts...))
}

func (r repo) blob(etag string) string                { return r.path("blobs", etag) }
func (r repo) snapshot(commit string) string          { return r.path("snapshots", commit) }
func (r repo) absenceMark(commit, name string) string { return r.path(".no_exist", commit, name) }

// commit returns what revision stood for when it was last fetched, or "".
func (r repo) commit(revision string) string {
	if commitPattern.MatchString(revision) {
		return revision
	}
	ref, _ := os.ReadFile(r.path("refs", revision))
	return commitPattern.FindString(strings.TrimSpace(string(ref)))
}

func (r repo) setRef(revision, commit string) error {
	if r.commit(revision) == commit {
		return nil // so that an up-to-date cache may be read-only
	}
	return writeAtomically(r.path("refs", revision), commit)
}

// cached returns the snapshot of revision, and whether it holds a whole encoder.
func (r repo) cached(revision string) (dir string, complete bool) {
	commit := r.commit(revision)
	if commit == "" {
		return "", false
	}
	dir = r.snapshot(commit)
	missing := func(name string) bool { return !exists(filepath.Join(dir, name)) }
	whole := func(names []string) bool { return !slices.ContainsFunc(names, missing) }
	for _, alternatives := range encoderParts {
		if !slices.ContainsFunc(alternatives, whole) {
			return "", false
		}
	}
	return dir, true
}

// lock keeps other processes, Python's included, from fetching the same blob at once.
func (r repo) lock(ctx context.Context, etag string, log io.Writer) (unlock func(), err error) {
	dir := filepath.Join(r.cacheDir, ".locks", r.folder())
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write to the cache (%w): set HF_HUB_CACHE to another folder", err)
	}
	lock := flock.New(filepath.Join(dir, etag+".lock"), flock.SetPermissions(0o664))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintf(log, "waiting for another download of %s\n", r.id)
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// link makes a blob appear at target, in a snapshot. Where symbolic links are
// not allowed, as is usual on Windows, it moves the blob there, as Python does.
func (r repo) link(etag, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	_ = os.Remove(target) // a link whose blob was deleted
	if os.Symlink(filepath.Join("..", "..", "blobs", etag), target) == nil {
		return nil
	}
	return os.Rename(r.blob(etag), target)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func writeAtomically(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.WriteString(content)
	if err := errors.Join(err, f.Chmod(0o644), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
