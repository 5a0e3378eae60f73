package web

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/metrics"
)

const readyTimeout = 3 * time.Second

// Health serves the routes that monitoring asks.
type Health struct {
	Database interface {
		// Ready fails if the database takes no writes.
		Ready(ctx context.Context) error
	}
	Queue interface {
		// Backlog says how many issues wait for a visit, and since when.
		Backlog(ctx context.Context) (depth int, since time.Time, err error)
	}
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

func (h Health) addTo(r routes) {
	r.public.GET("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	r.public.GET("/readyz", h.ready)
	r.public.GET("/metrics", h.metrics)
}

func (h Health) ready(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
	defer cancel()
	if err := h.Database.Ready(ctx); err != nil {
		h.Log.Error("not ready", "error", err)
		return c.String(http.StatusServiceUnavailable, "the database takes no writes\n")
	}
	return c.String(http.StatusOK, "ready\n")
}

// metrics serves the other metrics even when the queue's cannot be read.
func (h Health) metrics(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
	defer cancel()
	if depth, since, err := h.Queue.Backlog(ctx); err == nil {
		h.Metrics.SetQueue(depth, since)
	}
	return echo.WrapHandler(h.Metrics.Handler())(c)
}
