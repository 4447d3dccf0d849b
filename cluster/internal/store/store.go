// Package store keeps files in a folder or under an S3 prefix, behind one interface.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

// Store holds files by name: a relative path with slashes. It is safe for
// concurrent use, also by several machines.
type Store interface {
	// List returns the files at any depth below dir, which may be "", in no set order.
	List(ctx context.Context, dir string) ([]Entry, error)
	// Open fails with [fs.ErrNotExist] or [fs.ErrPermission] if that is the reason.
	Open(ctx context.Context, name string) (io.ReadCloser, error)
	// Create writes a file that appears whole or not at all. If there already is
	// one, it stays, and the error is [fs.ErrExist].
	Create(ctx context.Context, name string, data []byte) error
	// Remove succeeds also if the file is not there.
	Remove(ctx context.Context, name string) error
	// RemoveAll removes all below dir.
	RemoveAll(ctx context.Context, dir string) error
	Close() error
}

// Entry is a listed file.
type Entry struct {
	Name     string
	Bytes    int64
	Modified time.Time
}

// Location is an absolute path, or s3://BUCKET/PREFIX with options as a query.
type Location string

// Parse returns the one spelling of a location that a user gave.
func Parse(s string) (Location, error) {
	if s == "" {
		return "", errors.New("a location is empty: give a folder or s3://BUCKET/PREFIX")
	}
	if !strings.Contains(s, "://") {
		path, err := filepath.Abs(s)
		return Location(path), err
	}
	u, err := url.Parse(s)
	switch {
	case err != nil:
		return "", err
	case u.User != nil:
		return "", errors.New("a location must hold no credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	case u.Scheme != "s3" || u.Host == "":
		return "", fmt.Errorf("%s is neither a folder nor s3://BUCKET/PREFIX", s)
	case u.Fragment != "":
		return "", fmt.Errorf("%s has a #: write it as %%23", s)
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return "", fmt.Errorf("%s: %w", s, err)
	}
	u.Path, u.RawPath, u.RawQuery = strings.TrimRight(u.Path, "/"), "", query.Encode()
	return Location(u.String()), nil
}

func (l Location) isBucket() bool { return strings.HasPrefix(string(l), "s3://") }

// String leaves out the options.
func (l Location) String() string {
	if !l.isBucket() {
		return string(l)
	}
	place, _, _ := strings.Cut(string(l), "?")
	return place
}

// Contains reports whether other is l or lies below it.
func (l Location) Contains(other Location) bool {
	slashed := func(l Location) string { return strings.TrimSuffix(filepath.ToSlash(l.String()), "/") + "/" }
	return strings.HasPrefix(slashed(other), slashed(l))
}

// Open does not yet check that the location exists.
func (l Location) Open(ctx context.Context) (Store, error) {
	if l.isBucket() {
		return openBucket(ctx, l)
	}
	return folder(l), nil
}

// Read returns a whole file.
func Read(ctx context.Context, s Store, name string) ([]byte, error) {
	r, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// Exists reports whether a file is there.
func Exists(ctx context.Context, s Store, name string) (bool, error) {
	r, err := s.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, r.Close()
}

// Settle creates a file unless it is there, and returns what it then holds. Of
// several callers that race, all thus go on with the winner's data.
func Settle(ctx context.Context, s Store, name string, data []byte) ([]byte, error) {
	err := s.Create(ctx, name, data)
	if errors.Is(err, fs.ErrExist) {
		return Read(ctx, s, name)
	}
	return data, err
}
