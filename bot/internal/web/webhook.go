package web

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

// staleEvent is the age past which an event, being a redelivery, no longer
// dates the bot's arrival in its project.
const staleEvent = 2 * time.Minute

// webhook stores an event, and leaves all else to the queue.
func (s server) webhook(c echo.Context) error {
	tracker, ok := s.Trackers[c.Param("tracker")]
	if !ok {
		return echo.ErrNotFound
	}
	status, message := s.receive(c, tracker)
	s.Metrics.Events.WithLabelValues(tracker.Name(), strconv.Itoa(status)).Inc()
	if status >= http.StatusBadRequest {
		s.Log.Warn("webhook turned away", "tracker", tracker.Name(), "status", status, "reason", message)
	}
	return c.String(status, message+"\n")
}

func (s server) receive(c echo.Context, tracker trackers.Tracker) (status int, message string) {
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
	case event.Project.Name != "" && !s.Policy.Projects.Allow(event.Project.Name):
		s.Log.Info("left alone", "delivery", event.Delivery, "project", event.Project.Name, "reason", "it is not in POINTBOT_PROJECTS")
		return http.StatusOK, "ignored: the project is not in POINTBOT_PROJECTS"
	}
	hint := hintFor(tracker.Name(), event, time.Now())
	if err := s.Add(c.Request().Context(), hint); err != nil {
		s.Log.Error("cannot store an event", "delivery", event.Delivery, "error", err)
		return http.StatusServiceUnavailable, "the event could not be stored"
	}
	s.Log.Info("stored event", "delivery", event.Delivery, "kind", event.Kind, "issue", hint.Issue)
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

func hintFor(tracker string, event trackers.Event, now time.Time) store.Hint {
	hint := store.Hint{
		Issue: store.Key{Tracker: tracker, ID: event.IssueID}, Lane: store.IssueLane, Project: event.Project,
		Due:      event.Kind == trackers.Opened || event.Kind == trackers.Assigned,
		Assigned: event.Kind == trackers.Assigned, Delivery: event.Delivery, Arrived: event.At,
	}
	if event.Kind != trackers.Opened {
		// An issue that was created within the same second is still an old one.
		hint.Arrived = event.At.Add(time.Nanosecond)
	}
	if now.Sub(event.At) > staleEvent {
		hint.Arrived = now
	}
	if order, ok := reconcile.OrderIn(event.Note); ok {
		order.Rights = event.Rights
		hint.Order, hint.Edited, hint.Lane = &order, event.Note.Edited, store.CommandLane
	}
	return hint
}
