package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/s3blob" // for s3://
	"golang.org/x/sync/errgroup"
)

// bucket is a store under an S3 prefix.
type bucket struct {
	*blob.Bucket
	location Location
}

func openBucket(ctx context.Context, l Location) (Store, error) {
	u, err := url.Parse(string(l))
	if err != nil {
		return nil, err
	}
	prefix := strings.TrimPrefix(u.Path+"/", "/")
	u.Path, u.RawPath = "", ""
	// Some servers send no checksum, which the SDK would remark on for every file.
	// The manifest has checksums of its own.
	if query := u.Query(); !query.Has("response_checksum_validation") {
		query.Set("response_checksum_validation", "when_required")
		u.RawQuery = query.Encode()
	}
	b, err := blob.OpenBucket(ctx, u.String())
	if err != nil {
		return nil, err
	}
	return bucket{blob.PrefixedBucket(b, prefix), l}, nil
}

// explain names the place, and sorts errors by their HTTP status, on which
// servers agree more than on their codes.
func (b bucket) explain(err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", b.location, err)
	var response interface{ HTTPStatusCode() int }
	if !errors.As(err, &response) {
		return err
	}
	switch response.HTTPStatusCode() {
	case http.StatusNotFound:
		return classified{err, fs.ErrNotExist}
	case http.StatusForbidden:
		return classified{err, fs.ErrPermission}
	case http.StatusPreconditionFailed:
		return classified{err, fs.ErrExist}
	}
	return err
}

func (b bucket) List(ctx context.Context, dir string) (entries []Entry, err error) {
	objects := b.Bucket.List(&blob.ListOptions{Prefix: strings.TrimPrefix(dir+"/", "/")})
	for {
		object, err := objects.Next(ctx)
		if errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, b.explain(err)
		}
		if object.Key != "" && !strings.HasSuffix(object.Key, "/") { // else it only marks a folder
			entries = append(entries, Entry{Name: object.Key, Bytes: object.Size, Modified: object.ModTime.UTC()})
		}
	}
}

func (b bucket) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	r, err := b.NewReader(ctx, name, nil)
	if err != nil {
		return nil, b.explain(err)
	}
	return r, nil
}

func (b bucket) Create(ctx context.Context, name string, data []byte) error {
	return b.explain(b.WriteAll(ctx, name, data, &blob.WriterOptions{IfNotExist: true, ContentType: "application/octet-stream"}))
}

func (b bucket) Remove(ctx context.Context, name string) error {
	if err := b.explain(b.Delete(ctx, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (b bucket) RemoveAll(ctx context.Context, dir string) error {
	entries, err := b.List(ctx, dir)
	if err != nil {
		return err
	}
	return Each(ctx, len(entries), func(ctx context.Context, i int) error { return b.Remove(ctx, entries[i].Name) })
}

// Each makes n small requests, several at a time, and stops at the first error.
func Each(ctx context.Context, n int, request func(ctx context.Context, i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i := 0; i < n && inner.Err() == nil; i++ {
		group.Go(func() error { return request(inner, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
