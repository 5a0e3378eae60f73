package web

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/metrics"
	"pointbot/trackers"
)

// Webhooks takes the trackers' webhooks.
type Webhooks struct {
	Trackers map[string]trackers.Tracker
	Events   interface {
		// Receive returns once the event is on disk. It reports false for an
		// event of a project that is not in POINTBOT_PROJECTS.
		Receive(ctx context.Context, tracker string, event trackers.Event) (stored bool, err error)
	}
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

func (w Webhooks) addTo(r routes) { r.public.POST("/webhooks/:tracker", w.webhook) }

// webhook stores an event, and leaves all else to the queue.
func (w Webhooks) webhook(c echo.Context) error {
	tracker, ok := w.Trackers[c.Param("tracker")]
	if !ok {
		return echo.ErrNotFound
	}
	status, message := w.receive(c, tracker)
	w.Metrics.Events.WithLabelValues(tracker.Name(), strconv.Itoa(status)).Inc()
	if status >= http.StatusBadRequest {
		w.Log.Warn("webhook turned away", "tracker", tracker.Name(), "status", status, "reason", message)
	}
	return c.String(status, message+"\n")
}

func (w Webhooks) receive(c echo.Context, tracker trackers.Tracker) (status int, message string) {
	body, status := readBody(c)
	if status != 0 {
		return status, http.StatusText(status)
	}
	event, err := tracker.Event(c.Request(), body)
	switch {
	case errors.Is(err, trackers.ErrNoWebhooks):
		return http.StatusNotFound, err.Error()
	case errors.Is(err, trackers.ErrUnsigned):
		return http.StatusUnauthorized, err.Error()
	case err != nil:
		return http.StatusBadRequest, err.Error()
	case event.IssueID == "":
		return http.StatusOK, "ignored: not about an issue"
	}
	stored, err := w.Events.Receive(c.Request().Context(), tracker.Name(), event)
	if err != nil {
		w.Log.Error("cannot store an event", "delivery", event.Delivery, "error", err)
		return http.StatusServiceUnavailable, "the event could not be stored"
	}
	if !stored {
		return http.StatusOK, "ignored: the project is not in POINTBOT_PROJECTS"
	}
	return http.StatusAccepted, "accepted"
}

// readBody returns a request's body, or the status that refuses it.
func readBody(c echo.Context) ([]byte, int) {
	if c.Request().ContentLength > maxBody {
		return nil, http.StatusRequestEntityTooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, http.StatusRequestEntityTooLarge
	}
	if err != nil {
		return nil, http.StatusBadRequest
	}
	return body, 0
}
