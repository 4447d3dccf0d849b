package web

import (
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// gate admits as many requests as it has room for.
type gate chan struct{}

func (g gate) enter() bool {
	select {
	case g <- struct{}{}:
		return true
	default:
		return false
	}
}

func (g gate) leave() { <-g }

const busy = "the server is busy: try again in a moment"

// admit refuses a request that finds the gate full, before its body is read.
func (g gate) admit(api huma.API) huma.Middlewares {
	return huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		if !g.enter() {
			ctx.SetHeader("Retry-After", "1")
			_ = huma.WriteErr(api, ctx, http.StatusTooManyRequests, busy) // fails only if the client has gone
			return
		}
		defer g.leave()
		next(ctx)
	}}
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// knownHost reports whether a Host header names this server. A page on another site
// can point that site's name at this machine, but cannot change the name it sends.
func (c Config) knownHost(header string) bool {
	bare := func(s string) string {
		if host, _, err := net.SplitHostPort(s); err == nil {
			s = host
		}
		return strings.ToLower(strings.Trim(s, "[]."))
	}
	host := bare(header)
	if isLoopback(host) || slices.ContainsFunc(c.Hosts, func(name string) bool { return bare(name) == host }) {
		return true
	}
	if isLoopback(bare(c.Addr)) || host == "" {
		return false
	}
	own, _ := os.Hostname()
	return net.ParseIP(host) != nil || host == bare(c.Addr) || host == bare(own)
}

func (c Config) authorized(r *http.Request) bool {
	if c.Token == "" || !strings.HasPrefix(r.URL.Path, "/v1/") && r.URL.Path != "/metrics" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(token), []byte(c.Token)) == 1
}

// contentPolicy lets a page run only the server's own scripts.
const contentPolicy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// answerTime is the longest that a client can hold a place by not reading its answer.
const answerTime = 30 * time.Minute

// guard refuses what must not reach a handler.
func (s *Server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		limit := s.MaxBody
		if r.URL.Path == uploadPath {
			limit = s.MaxUpload
		}
		switch {
		case !s.knownHost(r.Host):
			refuse(w, http.StatusForbidden, "the Host header does not name this server: start it with --allow-host to add a name")
		case origins.Check(r) != nil:
			refuse(w, http.StatusForbidden, "a page on another site may not write to this server")
		case !s.authorized(r):
			header.Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "send the server's token in the header Authorization: Bearer TOKEN")
		case r.ContentLength > limit:
			refuse(w, http.StatusRequestEntityTooLarge, tooLarge(limit))
		case r.URL.Path == "/healthz", r.URL.Path == "/metrics": // most wanted when the server is full
			next.ServeHTTP(w, r)
		case !s.requests.enter():
			header.Set("Retry-After", "1")
			refuse(w, http.StatusTooManyRequests, busy)
		default:
			defer s.requests.leave()
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(answerTime)) // every TCP connection has deadlines
			next.ServeHTTP(w, r)
		}
	})
}

func tooLarge(limit int64) string {
	return fmt.Sprintf("the request is larger than the limit of %d bytes: send it in parts", limit)
}

// refuse answers with an error in the API's form, RFC 9457.
func refuse(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail)) // fails only if the client has gone
}
