// Package metrics holds the bot's Prometheus metrics. No label carries a
// project's name or an issue's text.
package metrics

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"pointbot/estimator"
)

// Metrics are the metrics of one process.
type Metrics struct {
	Events        *prometheus.CounterVec
	Commands      *prometheus.CounterVec
	TrackerErrors *prometheus.CounterVec
	Grams         *prometheus.CounterVec
	Estimates     prometheus.Counter
	CacheHits     prometheus.Counter
	Fallbacks     prometheus.Counter
	ModelFailures prometheus.Counter
	QueueDepth    prometheus.Gauge
	QueueAge      prometheus.Gauge
	EstimateTime  prometheus.Histogram
	EventTime     prometheus.Histogram

	registry *prometheus.Registry
}

// New returns metrics that start at zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	auto := promauto.With(prometheus.WrapRegistererWithPrefix("pointbot_", registry))
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	seconds := func(name, help string) prometheus.Histogram {
		return auto.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.01, 3, 11)})
	}
	return &Metrics{
		Events:        counters("events_total", "Webhooks, by the status that they were answered with.", "tracker", "status"),
		Commands:      counters("commands_total", "Slash commands, by what became of them.", "outcome"),
		TrackerErrors: counters("tracker_errors_total", "Visits and sweeps that failed, for a passing or a permanent reason.", "tracker", "kind"),
		Grams:         counters("co2_grams_total", "Grams of CO2 spent on estimates.", "method"),
		Estimates:     counters("estimates_total", "Estimates made, fallbacks included.").WithLabelValues(),
		CacheHits:     counters("cache_hits_total", "Visits that found the story unchanged, and kept its estimate.").WithLabelValues(),
		Fallbacks:     counters("fallbacks_total", "Estimates that were only a placeholder.").WithLabelValues(),
		ModelFailures: counters("model_failures_total", "Estimates for which the model gave no answer.").WithLabelValues(),
		QueueDepth:    auto.NewGauge(prometheus.GaugeOpts{Name: "queue_depth", Help: "Issues that wait for a visit, in all processes."}),
		QueueAge:      auto.NewGauge(prometheus.GaugeOpts{Name: "queue_age_seconds", Help: "How long the oldest of them has waited."}),
		EstimateTime:  seconds("estimate_duration_seconds", "Time that an estimate took."),
		EventTime:     seconds("event_latency_seconds", "Time from storing an event to the end of its visit."),
		registry:      registry,
	}
}

// Count accounts for an estimate.
func (m *Metrics) Count(result estimator.Estimate) {
	m.Estimates.Inc()
	m.EstimateTime.Observe(result.Seconds)
	m.Spend(result.Cost())
	if result.Fallback {
		m.Fallbacks.Inc()
	}
	if result.Failure.Cause != "" {
		m.ModelFailures.Inc()
	}
}

// Spend accounts for the grams of any model call.
func (m *Metrics) Spend(cost estimator.Cost) {
	if cost.GramsMethod != "" {
		m.Grams.WithLabelValues(cost.GramsMethod).Add(cost.Grams)
	}
}

// SetQueue records how many issues wait, and since when.
func (m *Metrics) SetQueue(depth int, since time.Time) {
	var age time.Duration
	if depth > 0 {
		age = time.Since(since)
	}
	m.QueueDepth.Set(float64(depth))
	m.QueueAge.Set(age.Seconds())
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
