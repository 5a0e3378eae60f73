package web

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/metrics"
)

// healthTimeout is how long a health check or a scrape of the metrics waits for the database.
const healthTimeout = 3 * time.Second

// Health serves the routes for monitoring: /healthz, /readyz and /metrics.
type Health struct {
	Database interface {
		// Ready fails if the database does not accept writes.
		Ready(ctx context.Context) error
	}
	Queue interface {
		// Backlog returns how many issues wait for a visit, and since when the oldest has waited.
		Backlog(ctx context.Context) (depth int, since time.Time, err error)
	}
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

func (h Health) addTo(r routes) {
	r.public.GET("/healthz", alive)
	r.public.GET("/readyz", h.ready)
	r.public.GET("/metrics", h.metrics)
}

func alive(c echo.Context) error {
	return c.String(http.StatusOK, "ok\n")
}

func (h Health) ready(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), healthTimeout)
	defer cancel()
	if err := h.Database.Ready(ctx); err != nil {
		h.Log.Error("not ready", "error", err)
		return c.String(http.StatusServiceUnavailable, "the database does not accept writes\n")
	}
	return c.String(http.StatusOK, "ready\n")
}

// metrics updates the queue's gauges and serves all the metrics. If the database cannot be read, those gauges keep
// their last values.
func (h Health) metrics(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), healthTimeout)
	defer cancel()
	depth, since, err := h.Queue.Backlog(ctx)
	if err == nil {
		h.Metrics.SetQueue(depth, since)
	}
	h.Metrics.Handler().ServeHTTP(c.Response(), c.Request())
	return nil
}
