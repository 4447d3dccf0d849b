package literature

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/argmine/argmine/internal/format/clean"
)

const (
	maxTries     = 5
	longestWait  = 5 * time.Minute // a longer Retry-After is a spent daily allowance
	timeout      = 3 * time.Minute // for one answer
	maxBodyBytes = 128 << 20
	maxURLBytes  = 8190
)

// endpoint is one service's address, key and rate limit.
type endpoint struct {
	service         Service
	base            string
	keySetting, key string
	greeting        sync.Once
	// slots has room for a second's requests. Each holds its slot until a second
	// after its answer began, so no delay on the way can bunch them at the server.
	slots chan struct{}
}

func newEndpoint(service Service, base string, perSecond int, keySetting, key string) *endpoint {
	return &endpoint{
		service: service, base: strings.TrimRight(base, "/"), keySetting: keySetting, key: key,
		slots: make(chan struct{}, perSecond),
	}
}

func (e *endpoint) addressSetting() string {
	return "ARGMINE_" + strings.ToUpper(string(e.service)) + "_URL"
}

// excerpt returns the start of a service's message as one line, without markup or the key.
func (e *endpoint) excerpt(message string) string {
	if e.key != "" {
		message = strings.NewReplacer(e.key, "[key]", url.QueryEscape(e.key), "[key]").Replace(message)
	}
	return fmt.Sprintf("%.200s", clean.Line(message[:min(len(message), 4096)]))
}

// transientError is a failure that is worth another try, after wait if that is not zero.
type transientError struct {
	error
	wait time.Duration
}

func (e transientError) Unwrap() error { return e.error }

func transientf(format string, args ...any) error {
	return transientError{error: fmt.Errorf(format, args...)}
}

// call is one question to a service.
type call struct {
	service Service
	path    string
	params  url.Values
	// postPath takes the parameters as a form, if post is set or they are too long for an address.
	postPath string
	post     bool
	// accept reads an answer with status 200, which may still hold an error.
	accept func(body []byte) error
}

// ask makes a call, and repeats it while it fails in a way that may pass.
func (r *run) ask(c call) error {
	e := r.endpoints[c.service]
	if err := e.checkAddress(); err != nil {
		return err
	}
	if e.key != "" {
		c.params.Set("api_key", e.key)
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = cmp.Or(r.config.RetryPause, time.Second), 2
	for try := 1; ; try++ {
		err := r.try(e, c)
		if err == nil || r.ctx.Err() != nil {
			return r.ctx.Err()
		}
		failure, transient := errors.AsType[transientError](err)
		err = fmt.Errorf("%s: %w", c.service.Title(), err)
		wait := cmp.Or(failure.wait, pauses.NextBackOff())
		switch {
		case !transient:
			return err
		case wait > longestWait:
			return fmt.Errorf("%w: try again in %s", err, wait.Round(time.Minute))
		case try == maxTries:
			return fmt.Errorf("%w; gave up after %d tries: check the connection and %s, or try later", err, try, e.addressSetting())
		}
		r.Note(fmt.Sprintf("%v; trying again in %s", err, wait.Round(100*time.Millisecond)))
		select {
		case <-r.ctx.Done():
			return r.ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (r *run) try(e *endpoint, c call) error {
	ctx, cancel := context.WithTimeout(r.ctx, timeout)
	defer cancel()
	req, err := e.newRequest(ctx, c)
	if err != nil {
		return err
	}
	select {
	case <-r.ctx.Done():
		return r.ctx.Err()
	case e.slots <- struct{}{}:
	}
	resp, err := (&http.Client{Transport: r.config.Transport, CheckRedirect: sameHost}).Do(req)
	time.AfterFunc(time.Second, func() { <-e.slots })
	if err != nil {
		cause := errors.Unwrap(err) // without the address, which holds the key
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](cause); untrusted {
			return cause
		}
		return transientf("no answer: %s", e.excerpt(cause.Error()))
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBodyBytes+1))
	switch {
	case resp.StatusCode != http.StatusOK:
		return e.statusError(resp, body)
	case err != nil:
		return transientf("the answer broke off: %v", err)
	case len(body) > maxBodyBytes:
		return fmt.Errorf("the answer is larger than %d MiB: check %s", maxBodyBytes>>20, e.addressSetting())
	}
	return c.accept(body)
}

func (e *endpoint) newRequest(ctx context.Context, c call) (*http.Request, error) {
	form := c.params.Encode()
	method, address, body := http.MethodGet, e.base+c.path+"?"+form, ""
	if c.post || len(address) > maxURLBytes {
		if c.postPath == "" {
			return nil, fmt.Errorf("the query makes an address of %d bytes, and the most is %d: split it into shorter ones", len(address), maxURLBytes)
		}
		method, address, body = http.MethodPost, e.base+c.postPath, form
	}
	req, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid address", e.addressSetting())
	}
	req.Header.Set("User-Agent", "argmine")
	if body != "" {
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return req, nil
}

// sameHost keeps the key and the query from any other server.
func sameHost(req *http.Request, via []*http.Request) error {
	if first := via[0].URL; req.URL.Host != first.Host || req.URL.Scheme != first.Scheme || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

func (e *endpoint) statusError(resp *http.Response, body []byte) error {
	code := resp.StatusCode
	status := fmt.Sprintf("%d %s", code, http.StatusText(code))
	if message := e.excerpt(string(body)); message != "" {
		status += " (" + message + ")"
	}
	switch {
	case code == http.StatusRequestTimeout || code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return transientError{errors.New(status), retryAfter(resp)}
	case e.keySetting != "" && (code == http.StatusUnauthorized || strings.Contains(strings.ToLower(status), "api key")):
		return fmt.Errorf("%s: check %s", status, e.keySetting)
	case code == http.StatusNotFound || code < http.StatusBadRequest:
		return fmt.Errorf("%s: check %s", status, e.addressSetting())
	}
	return fmt.Errorf("%s: check the query", status)
}

// retryAfter returns how long an answer asks us to wait, or zero.
func retryAfter(resp *http.Response) time.Duration {
	after := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil && seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(after); err == nil && time.Until(date) > 0 {
		return time.Until(date)
	}
	if resp.StatusCode == http.StatusTooManyRequests {
		return time.Second // the limits count by the second
	}
	return 0
}
