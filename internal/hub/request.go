package hub

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxTries     = 5
	maxRedirects = 10
	longestWait  = 5 * time.Minute // the hub's rate limits reset within this
)

var (
	errNotFound    = errors.New("404 Not Found")
	errRefused     = errors.New("access refused")
	errUnavailable = errors.New("the hub is unavailable") // worth another try
)

// remoteFile is what the hub says of a file.
type remoteFile struct {
	url    string
	commit string
	etag   string // SHA-256 of a large file, Git's SHA-1 of a small one
	size   int64  // bytes; negative if not stated
}

var etagPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// describe asks about a file. With errNotFound, the commit is still set if the hub gave it.
func (c *client) describe(ctx context.Context, r repo, revision, name string, tries uint) (remoteFile, error) {
	f := remoteFile{url: fmt.Sprintf("%s/%s/resolve/%s/%s", c.endpoint, r.id, url.PathEscape(revision), name)}
	err := c.retry(ctx, tries, func() error {
		ctx, cancel := context.WithTimeoutCause(ctx, c.patience, errStalled)
		defer cancel()
		resp, err := c.send(ctx, http.MethodHead, f.url, 0)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		f.commit = resp.Header.Get("X-Repo-Commit")
		if resp.StatusCode >= http.StatusBadRequest {
			return statusError(resp)
		}
		etag := cmp.Or(resp.Header.Get("X-Linked-Etag"), resp.Header.Get("ETag"))
		if f.etag = strings.Trim(strings.TrimPrefix(etag, "W/"), `"`); !etagPattern.MatchString(f.etag) {
			return fmt.Errorf("%w: %s gave no checksum as ETag: check HF_ENDPOINT and any proxy", errUnavailable, c.endpoint)
		}
		if f.size, err = strconv.ParseInt(resp.Header.Get("X-Linked-Size"), 10, 64); err != nil {
			f.size = -1
			if resp.StatusCode == http.StatusOK {
				f.size = resp.ContentLength
			}
		}
		return nil
	})
	return f, err
}

// send makes one request, for the bytes from offset on.
func (c *client) send(ctx context.Context, method, address string, offset int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil || (req.URL.Scheme != "http" && req.URL.Scheme != "https") {
		return nil, fmt.Errorf("HF_ENDPOINT is %q, which is not an http or https address", c.endpoint)
	}
	req.Header.Set("User-Agent", "argmine")
	req.Header.Set("Accept-Encoding", "identity") // sizes and ranges count the file's own bytes
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	resp, err := (&http.Client{CheckRedirect: checkRedirect}).Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The address is left out: after a redirect it carries a signature.
		return nil, fmt.Errorf("%w: %w", errUnavailable, failure.Err)
	}
	return resp, err
}

// checkRedirect keeps the token from any other server; net/http alone would pass it to subdomains and other ports.
func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if req.Method == http.MethodHead && req.Response.Header.Get("X-Linked-Etag") != "" {
		return http.ErrUseLastResponse // the redirect to a file's store is what describes it
	}
	if req.URL.Host != via[0].URL.Host || req.URL.Scheme != via[0].URL.Scheme {
		req.Header.Del("Authorization")
	}
	return nil
}

// busyError is an answer that says when to come back.
type busyError struct {
	error
	wait time.Duration
}

func (e busyError) Unwrap() error { return e.error }

func statusError(resp *http.Response) error {
	code := resp.StatusCode
	status := fmt.Sprintf("%d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusNotFound:
		return errNotFound
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("%w: %s", errRefused, status)
	case code != http.StatusRequestTimeout && code != http.StatusTooManyRequests && code < http.StatusInternalServerError:
		return fmt.Errorf("the hub answered %s", status)
	}
	err := fmt.Errorf("%w: %s", errUnavailable, status)
	after := resp.Header.Get("Retry-After")
	if seconds, bad := strconv.ParseUint(after, 10, 31); bad == nil {
		return busyError{err, time.Duration(seconds) * time.Second}
	}
	if date, bad := http.ParseTime(after); bad == nil {
		return busyError{err, max(time.Until(date), 0)}
	}
	return err
}

// retry calls attempt until it gives something other than errUnavailable, at most tries times.
func (c *client) retry(ctx context.Context, tries uint, attempt func() error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = c.pause, 2
	for ; ; tries-- {
		err := attempt()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		if !errors.Is(err, errUnavailable) || untrusted || tries <= 1 {
			return err
		}
		wait := pauses.NextBackOff()
		if busy, ok := errors.AsType[busyError](err); ok {
			wait = busy.wait
		}
		if wait > longestWait {
			return fmt.Errorf("%w: try again in %s", err, wait.Round(time.Second))
		}
		fmt.Fprintf(c.log, "%v; trying again in %s\n", err, wait.Round(100*time.Millisecond))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}
