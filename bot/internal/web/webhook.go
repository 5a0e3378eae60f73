package web

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/metrics"
	"pointbot/trackers"
)

// Webhooks receives the trackers' webhooks.
type Webhooks struct {
	// Trackers are keyed by name, which is also the last part of each one's route.
	Trackers map[string]trackers.Tracker
	Events   interface {
		// Receive stores an event, and returns once it is on disk. It stores nothing if the event's project is not in
		// POINTBOT_PROJECTS.
		Receive(ctx context.Context, tracker string, event trackers.Event) (stored bool, err error)
	}
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

func (w Webhooks) addTo(r routes) {
	r.public.POST("/webhooks/:tracker", w.webhook)
}

// webhook answers as soon as the event is stored. The queue does the work on the issue later.
func (w Webhooks) webhook(c echo.Context) error {
	tracker, ok := w.Trackers[c.Param("tracker")]
	if !ok {
		return echo.ErrNotFound
	}
	status, message := w.receive(c, tracker)
	w.Metrics.Events.WithLabelValues(tracker.Name(), strconv.Itoa(status)).Inc()
	if status >= http.StatusBadRequest {
		w.Log.Warn("webhook turned away",
			"tracker", tracker.Name(),
			"status", status,
			"reason", message,
		)
	}
	return c.String(status, message+"\n")
}

// receive checks a webhook's signature and stores its event. It returns the answer for the tracker.
func (w Webhooks) receive(c echo.Context, tracker trackers.Tracker) (status int, message string) {
	body, err := readBody(c)
	if err != nil {
		status = bodyErrorStatus(err)
		return status, http.StatusText(status)
	}
	event, err := tracker.Event(c.Request(), body)
	if err != nil {
		return eventErrorStatus(err), err.Error()
	}
	if event.IssueID == "" {
		return http.StatusOK, "ignored: not about an issue"
	}
	stored, err := w.Events.Receive(c.Request().Context(), tracker.Name(), event)
	if err != nil {
		w.Log.Error("cannot store an event",
			"delivery", event.Delivery,
			"error", err,
		)
		return http.StatusServiceUnavailable, "the event could not be stored"
	}
	if !stored {
		return http.StatusOK, "ignored: the project is not in POINTBOT_PROJECTS"
	}
	return http.StatusAccepted, "accepted"
}

// eventErrorStatus returns the HTTP status for a webhook that the tracker's adapter refused.
func eventErrorStatus(err error) int {
	switch {
	case errors.Is(err, trackers.ErrNoWebhooks):
		return http.StatusNotFound
	case errors.Is(err, trackers.ErrUnsigned):
		return http.StatusUnauthorized
	default:
		return http.StatusBadRequest
	}
}
