package web

// This file tells a room's script, assets/room.js, when the room has changed.

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
)

const (
	eventsPath = "/room-events"
	// liveHeader is set by the script when it fetches the room's page again.
	liveHeader = "X-Live"
	// pollInterval is how often a stream looks in the database for a change, which another replica may have made.
	pollInterval = 200 * time.Millisecond
	// rightsCheckInterval is how often a stream checks that its viewer may still see the room.
	rightsCheckInterval = 5 * time.Second
)

// isFromScript reports whether a request comes from a room's script, and not from the browser itself.
func isFromScript(c echo.Context) bool {
	return c.Path() == eventsPath || c.Request().Header.Get(liveHeader) != ""
}

// streamEvents sends the room's version number as a server-sent event, at once and after each change. It sends none of
// the room's content. The script fetches the page again, so that only the page decides what a viewer may see.
func (h roomRoutes) streamEvents(r roomRequest) error {
	response := r.Response()
	// The stream outlasts the server's readTimeout. This fails only for a writer that has no deadline to lift.
	_ = http.NewResponseController(response.Writer).SetReadDeadline(time.Time{})
	response.Header().Set(echo.HeaderContentType, "text/event-stream")
	response.Header().Set("X-Accel-Buffering", "no") // This tells nginx to pass on each event at once.

	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	rightsCheck := time.NewTicker(rightsCheckInterval)
	defer rightsCheck.Stop()

	sent := r.room.Version
	// The field "retry" has the browser reconnect 1000 ms after it loses the stream.
	sendEvent(response, fmt.Sprint("retry: 1000\ndata: ", sent))
	for {
		select {
		case <-r.ctx.Done():
			return nil
		case <-h.Stopping:
			return nil
		case <-rightsCheck.C:
			if !h.mayStillView(r) {
				// This differs from any version, so the script fetches the page and learns why the stream ended.
				sendEvent(response, "data: ended")
				return nil
			}
			sendEvent(response, ": alive") // This is a comment, which keeps a proxy from closing an idle stream.
		case <-poll.C:
			if version := h.latestVersion(r.ctx, r.room.ID); version > sent {
				sent = version
				sendEvent(response, fmt.Sprint("data: ", sent))
			}
		}
	}
}

func sendEvent(response *echo.Response, fields string) {
	fmt.Fprint(response, fields, "\n\n")
	response.Flush()
}

// mayStillView reports whether the viewer of a stream is known to still have the right to see its room.
func (h roomRoutes) mayStillView(r roomRequest) bool {
	who, err := h.gate.identify(r)
	if err != nil {
		return false
	}
	return !who.rightsExpired && who.viewer.May(access.View, r.room.Project)
}

// latestVersion returns a room's version, or 0 if the database cannot be read. The answer is cached for pollInterval,
// so that all the streams of a room share one query.
func (h roomRoutes) latestVersion(ctx context.Context, id string) int64 {
	entry, _ := h.versions.Get(id)
	if version, ok := entry.(int64); ok {
		return version
	}
	version, err := h.Store.RoomVersion(ctx, id)
	if err != nil {
		version = 0 // The stream sends nothing, and tries again at its next poll.
	}
	h.versions.SetDefault(id, version)
	return version
}
