package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var errStalled = errors.New("the connection stalled")

// download fetches f to the path blob. The bytes gather in a file beside it,
// which a later run resumes, and become the blob once their checksum is right.
func (c *client) download(ctx context.Context, f remoteFile, blob string) error {
	if err := os.MkdirAll(filepath.Dir(blob), 0o777); err != nil {
		return err
	}
	partial, err := os.OpenFile(blob+".incomplete", os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer partial.Close()
	err = c.retry(ctx, maxTries, func() error {
		if err := c.resume(ctx, f, partial); err != nil {
			return err
		}
		return verify(f, partial)
	})
	if err != nil {
		return err
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), blob)
}

// resume adds the rest of f to partial.
func (c *client) resume(ctx context.Context, f remoteFile, partial *os.File) error {
	have, err := partial.Seek(0, io.SeekEnd)
	if err != nil || (f.size >= 0 && have >= f.size) {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.patience, func() { cancel(errStalled) })
	defer watchdog.Stop()

	resp, err := c.send(ctx, http.MethodGet, f.url, have)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK: // the whole file, whatever was asked for
		have = 0
	case http.StatusPartialContent:
		if !strings.HasPrefix(resp.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", have)) {
			return discard(partial, "it sent the wrong part of the file")
		}
	case http.StatusRequestedRangeNotSatisfiable:
		return nil // nothing is left to send: the checksum decides
	default:
		return statusError(resp)
	}
	if err := partial.Truncate(have); err != nil {
		return err
	}
	body := io.Reader(watchedReader{resp.Body, watchdog, c.patience})
	if f.size >= 0 {
		body = io.LimitReader(body, f.size-have)
	}
	n, err := io.Copy(io.NewOffsetWriter(partial, have), body)
	if _, local := errors.AsType[*fs.PathError](err); local {
		return err // a full disk is not the hub's fault
	}
	if err == nil && have+n < f.size {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return fmt.Errorf("%w: the download broke off after %d bytes: %w", errUnavailable, have+n, err)
	}
	return nil
}

// watchedReader puts the watchdog off for as long as bytes keep coming.
type watchedReader struct {
	body     io.Reader
	watchdog *time.Timer
	patience time.Duration
}

func (w watchedReader) Read(p []byte) (int, error) {
	w.watchdog.Reset(w.patience)
	return w.body.Read(p)
}

// verify compares partial with f's checksum, and empties it if they differ.
func verify(f remoteFile, partial *os.File) error {
	info, err := partial.Stat()
	if err != nil {
		return err
	}
	sum := sha256.New()
	if len(f.etag) == 2*sha1.Size {
		sum = sha1.New()
		fmt.Fprintf(sum, "blob %d\x00", info.Size())
	}
	if _, err := io.Copy(sum, io.NewSectionReader(partial, 0, info.Size())); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.etag {
		return discard(partial, "the download does not match its checksum")
	}
	return nil
}

// discard empties partial, so that the next try starts afresh.
func discard(partial *os.File, why string) error {
	if err := partial.Truncate(0); err != nil {
		return err
	}
	return fmt.Errorf("%w: %s", errUnavailable, why)
}
