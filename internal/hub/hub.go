// Package hub fetches pretrained encoders from the Hugging Face Hub into the
// cache that it shares with Hugging Face's Python client.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// An encoder needs one of each part's alternatives; the first that the
// repository has in full is taken. The empty alternative makes a part optional.
var encoderParts = [][][]string{
	{{"config.json"}},
	{{"tokenizer_config.json"}, {}},
	{{"tokenizer.json"}, {"vocab.txt"}, {"vocab.json", "merges.txt"}},
	{{"tokenizer.json"}, {"added_tokens.json"}, {}},
	{{"model.safetensors"}, {"pytorch_model.bin"}},
}

// Encoder returns a folder with an encoder's configuration, tokenizer and
// weights. nameOrDir is a local folder, which is returned as it is, or a name
// on the hub: "org/name", or "org/name@revision" for a branch, tag or commit.
// Large downloads and retries are reported to log, which may be nil.
//
// It honours HF_ENDPOINT, HF_HUB_CACHE, HF_HOME, HF_TOKEN and HF_HUB_OFFLINE,
// and uses the cached copy, with a warning, when the hub cannot be reached.
func Encoder(ctx context.Context, nameOrDir string, log io.Writer) (dir string, err error) {
	if info, err := os.Stat(nameOrDir); err == nil {
		if !info.IsDir() {
			return "", fmt.Errorf("encoder %s is a file: give the folder that holds config.json", nameOrDir)
		}
		return nameOrDir, nil
	}
	c, err := newClient(log)
	if err == nil {
		dir, err = c.encoder(ctx, nameOrDir)
	}
	if err != nil {
		return "", fmt.Errorf("encoder %s: %w", nameOrDir, err)
	}
	return dir, nil
}

// Local returns the folder that [Encoder] would, if that needs no download, or else "".
func Local(nameOrDir string) string {
	if exists(nameOrDir) {
		return nameOrDir
	}
	id, revision, _ := strings.Cut(nameOrDir, "@")
	revision = cmp.Or(revision, "main")
	cache, err := cacheDir()
	if err != nil || !repoPattern.MatchString(id) || !revisionPattern.MatchString(revision) {
		return ""
	}
	if dir, complete := (repo{id: id, cacheDir: cache}).cached(revision); complete {
		return dir
	}
	return ""
}

type client struct {
	endpoint string
	token    string
	cacheDir string
	offline  bool
	log      io.Writer
	pause    time.Duration // before the first retry
	patience time.Duration // the longest wait for an answer, or for its next bytes
}

func newClient(log io.Writer) (*client, error) {
	c := &client{
		endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		token:    strings.TrimSpace(os.Getenv("HF_TOKEN")),
		offline:  slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))),
		log:      cmp.Or(log, io.Discard),
		pause:    time.Second,
		patience: time.Minute,
	}
	var err error
	c.cacheDir, err = cacheDir()
	return c, err
}

var (
	repoPattern     = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)
	revisionPattern = regexp.MustCompile(`^\w[\w.+-]*(/\w[\w.+-]*)*$`)
	commitPattern   = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

func (c *client) encoder(ctx context.Context, name string) (string, error) {
	id, revision, pinned := strings.Cut(name, "@")
	if !pinned {
		revision = "main"
	}
	if !repoPattern.MatchString(id) || strings.Contains(id, "--") || !revisionPattern.MatchString(revision) {
		return "", errors.New("no such folder, and not a hub name such as sentence-transformers/all-MiniLM-L6-v2")
	}
	r := repo{id: id, cacheDir: c.cacheDir}
	cached, complete := r.cached(revision)
	if c.offline {
		if !complete {
			return "", fmt.Errorf("not in the cache at %s, and HF_HUB_OFFLINE is set: unset it, or give a folder", c.cacheDir)
		}
		return cached, nil
	}
	dir, err := c.fetch(ctx, r, revision, complete)
	if complete && errors.Is(err, errUnavailable) && ctx.Err() == nil {
		fmt.Fprintf(c.log, "warning: using the cached copy of %s: %v\n", name, err)
		return cached, nil
	}
	return dir, err
}

// fetch brings the cache up to date with the hub, and returns the snapshot's folder.
func (c *client) fetch(ctx context.Context, r repo, revision string, haveCopy bool) (string, error) {
	tries := uint(maxTries)
	if haveCopy {
		tries = 1 // nobody should wait out retries for a copy that they already have
	}
	config, err := c.describe(ctx, r, revision, "config.json", tries)
	if errors.Is(err, errNotFound) || errors.Is(err, errRefused) {
		return "", fmt.Errorf("no such folder, and the hub does not offer it (%w): check the name, and set HF_TOKEN if the model is private or gated", err)
	}
	if err != nil {
		return "", err
	}
	// Asking by commit from here on keeps the files consistent if the branch moves.
	commit := config.commit
	if !commitPattern.MatchString(commit) {
		return "", fmt.Errorf("%w: %s gave no valid X-Repo-Commit: check HF_ENDPOINT and any proxy", errUnavailable, c.endpoint)
	}
	for _, part := range encoderParts {
		if err := c.fetchPart(ctx, r, commit, part); err != nil {
			return "", err
		}
	}
	return r.snapshot(commit), r.setRef(revision, commit)
}

func (c *client) fetchPart(ctx context.Context, r repo, commit string, alternatives [][]string) error {
	var tried []string
	for _, names := range alternatives {
		var err error
		for _, name := range names {
			if err = c.fetchFile(ctx, r, commit, name); err != nil {
				break
			}
		}
		if !errors.Is(err, errNotFound) {
			return err
		}
		tried = append(tried, strings.Join(names, " with "))
	}
	return fmt.Errorf("the repository has no %s: choose a BERT or RoBERTa model", strings.Join(tried, " or "))
}

func (c *client) fetchFile(ctx context.Context, r repo, commit, name string) error {
	target := filepath.Join(r.snapshot(commit), name)
	if exists(target) {
		return nil
	}
	if exists(r.absenceMark(commit, name)) {
		return errNotFound
	}
	f, err := c.describe(ctx, r, commit, name, maxTries)
	if errors.Is(err, errNotFound) && f.commit == commit {
		// The mark only saves a request, so failing to leave it is no error.
		_ = writeAtomically(r.absenceMark(commit, name), "")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	unlock, err := r.lock(ctx, f.etag, c.log)
	if err != nil {
		return err
	}
	defer unlock()
	if exists(target) {
		return nil
	}
	if !exists(r.blob(f.etag)) {
		if f.size >= 1e6 {
			fmt.Fprintf(c.log, "downloading %s of %s (%d MB)\n", name, r.id, f.size/1e6)
		}
		if err := c.download(ctx, f, r.blob(f.etag)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return r.link(f.etag, target)
}
