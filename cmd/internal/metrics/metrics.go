// Package metrics shows a training run to Prometheus.
package metrics

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/trashgym/trashgym/training"
)

// lastScrapeWait covers Prometheus's default interval of one minute.
const lastScrapeWait = 65 * time.Second

// Server serves the metrics of one run. It is safe for concurrent use.
type Server struct {
	http     *http.Server
	listener net.Listener

	mu      sync.Mutex
	state   state
	scraped bool
	// told is closed once a scrape has carried the non-finite flag.
	told     chan struct{}
	tellOnce sync.Once
}

// Serve answers /metrics on l, for the run in dir, until Close.
func Serve(l net.Listener, dir string, c training.Config) *Server {
	s := &Server{listener: l, state: state{dir: dir, config: c, started: time.Now(), updated: time.Now()}, told: make(chan struct{})}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 8}))
	s.http = &http.Server{Handler: routes, ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	go s.http.Serve(l) //nolint:errcheck // training goes on without it, and Prometheus reports the target down
	return s
}

// URL returns the address to scrape.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/metrics" }

// Start tells where the run stood when this process took it up. It does nothing on a nil server.
func (s *Server) Start(at training.Summary) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.start, s.state.started = at, time.Now()
}

// Plan shows the steps at which the run now ends.
func (s *Server) Plan(steps int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.config.Steps = steps
}

// Update shows the latest update.
func (s *Server) Update(m training.Metrics) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.latest, s.state.updated = &m, time.Now()
	s.state.updates++
	if m.Evaluation != nil {
		s.state.evaluation = m.Evaluation
	}
}

// WatchWorkers shows the cluster's workers, which each scrape calls count for.
func (s *Server) WatchWorkers(count func() (present, lost int)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.workers = count
}

// ReportNotFinite raises the non-finite flag. The program is about to exit, so if anyone has been
// scraping, it waits for them to see the flag: at most about a minute, or until ctx ends.
func (s *Server) ReportNotFinite(ctx context.Context) {
	s.mu.Lock()
	s.state.notFinite = true
	watched := s.scraped
	s.mu.Unlock()
	if watched {
		select {
		case <-s.told:
		case <-ctx.Done():
		case <-time.After(lastScrapeWait):
		}
	}
}

// Close lets a scrape in progress finish, and stops serving.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
}

// collector reads all the families from one moment of a run.
type collector struct{ *Server }

func (f family) desc() *prometheus.Desc { return prometheus.NewDesc(f.name, f.help, f.labels, nil) }

func (collector) Describe(out chan<- *prometheus.Desc) {
	for _, f := range families {
		out <- f.desc()
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	c.mu.Lock()
	now := c.state
	c.scraped = true
	c.mu.Unlock()
	for _, f := range families {
		kind := prometheus.GaugeValue
		if f.isCounter() {
			kind = prometheus.CounterValue
		}
		f.read(&now, func(value float64, labels ...string) {
			out <- prometheus.MustNewConstMetric(f.desc(), kind, value, labels...)
		})
	}
	if now.notFinite {
		c.tellOnce.Do(func() { close(c.told) })
	}
}
