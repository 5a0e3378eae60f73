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

// Metrics are the metrics of one process. The help texts in New say what each one measures.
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

	Messages        *prometheus.CounterVec
	MessagesWaiting prometheus.Gauge

	registry *prometheus.Registry
}

// New returns the metrics, all at zero, in a registry of their own that also has those of the Go runtime.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(prometheus.WrapRegistererWithPrefix("pointbot_", registry))

	// The buckets go from 10 ms to about 10 minutes, and each is three times the one before.
	secondsBuckets := prometheus.ExponentialBuckets(0.01, 3, 11)

	return &Metrics{
		Events: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "events_total",
			Help: "Webhooks, by the status that they were answered with.",
		}, []string{"tracker", "status"}),
		Commands: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "commands_total",
			Help: "Slash commands, by their outcome.",
		}, []string{"outcome"}),
		TrackerErrors: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tracker_errors_total",
			Help: "Visits and sweeps that failed, for a passing or a permanent reason.",
		}, []string{"tracker", "kind"}),
		Grams: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "co2_grams_total",
			Help: "Grams of CO2 spent on estimates.",
		}, []string{"method"}),
		Estimates: factory.NewCounter(prometheus.CounterOpts{
			Name: "estimates_total",
			Help: "Estimates made, fallbacks included.",
		}),
		CacheHits: factory.NewCounter(prometheus.CounterOpts{
			Name: "cache_hits_total",
			Help: "Visits that found the story unchanged, and kept its estimate.",
		}),
		Fallbacks: factory.NewCounter(prometheus.CounterOpts{
			Name: "fallbacks_total",
			Help: "Estimates that were only a placeholder.",
		}),
		ModelFailures: factory.NewCounter(prometheus.CounterOpts{
			Name: "model_failures_total",
			Help: "Estimates for which the model gave no answer.",
		}),
		QueueDepth: factory.NewGauge(prometheus.GaugeOpts{
			Name: "queue_depth",
			Help: "Issues that wait for a visit, in all processes.",
		}),
		QueueAge: factory.NewGauge(prometheus.GaugeOpts{
			Name: "queue_age_seconds",
			Help: "How long the oldest issue in the queue has waited.",
		}),
		EstimateTime: factory.NewHistogram(prometheus.HistogramOpts{
			Name:    "estimate_duration_seconds",
			Help:    "Time that an estimate took.",
			Buckets: secondsBuckets,
		}),
		EventTime: factory.NewHistogram(prometheus.HistogramOpts{
			Name:    "event_latency_seconds",
			Help:    "Time from storing an event to the end of its visit.",
			Buckets: secondsBuckets,
		}),
		Messages: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "chat_posts_total",
			Help: "Posts to a chat webhook, by their outcome: posted, failed or refused.",
		}, []string{"outcome"}),
		MessagesWaiting: factory.NewGauge(prometheus.GaugeOpts{
			Name: "chat_messages_waiting",
			Help: "Chat messages that have yet to be posted, in all processes.",
		}),
		registry: registry,
	}
}

// Count records one estimate, with its duration, its cost and whether the model failed.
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

// Spend records the grams of CO2 that a model call cost. Count calls it for an estimate.
func (m *Metrics) Spend(cost estimator.Cost) {
	if cost.GramsMethod != "" {
		m.Grams.WithLabelValues(cost.GramsMethod).Add(cost.Grams)
	}
}

// SetQueue records how many issues are in the queue, and how long the oldest has been there.
func (m *Metrics) SetQueue(depth int, since time.Time) {
	var age time.Duration
	if depth > 0 {
		age = time.Since(since)
	}
	m.QueueDepth.Set(float64(depth))
	m.QueueAge.Set(age.Seconds())
}

// Handler returns the HTTP handler that Prometheus scrapes.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
