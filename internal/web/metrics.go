package web

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	mined    prometheus.Counter
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "argmine_mining_requests", Help: "Requests that are being mined or wait to be."},
		func() float64 { return float64(len(s.mining)) })
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "argmine_imports_waiting", Help: "Imports that have not started."},
		func() float64 { return float64(len(s.imports.queue)) })
	return &metrics{
		registry: registry,
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "argmine_http_requests_total", Help: "Requests answered."}, []string{"route", "code"}),
		seconds:  with.NewHistogramVec(prometheus.HistogramOpts{Name: "argmine_http_request_duration_seconds", Help: "Time to answer."}, []string{"route"}),
		mined:    with.NewCounter(prometheus.CounterOpts{Name: "argmine_records_mined_total", Help: "Records mined, for requests and imports."}),
	}
}

// observe counts requests by their route's pattern, of which there are few.
func (m *metrics) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, recorder := time.Now(), &statusRecorder{w, http.StatusOK}
		next.ServeHTTP(recorder, r)
		route := cmp.Or(r.Pattern, "none")
		m.requests.WithLabelValues(route, strconv.Itoa(recorder.status)).Inc()
		m.seconds.WithLabelValues(route).Observe(time.Since(start).Seconds())
	})
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap lets handlers reach the connection's deadlines.
func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
