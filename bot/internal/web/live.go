package web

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
	// liveHeader marks the script's requests, which cannot follow a redirect to the tracker.
	liveHeader = "X-Live"
	// lookEvery is how often a stream looks for a change, which another replica may have made.
	lookEvery = 200 * time.Millisecond
	// checkEvery is how often a stream checks its viewer's rights.
	checkEvery = 5 * time.Second
)

// events streams the room's version whenever it changes, and nothing else. The
// script then asks for the page, so there is one way for a room's content to go out.
func (h roomRoutes) events(v visit) error {
	response := v.Response()
	_ = http.NewResponseController(response.Writer).SetReadDeadline(time.Time{}) // A writer without deadlines needs none lifted.
	response.Header().Set(echo.HeaderContentType, "text/event-stream")
	response.Header().Set(echo.HeaderCacheControl, "no-store")
	response.Header().Set("X-Accel-Buffering", "no")
	send := func(text string) {
		fmt.Fprint(response, text, "\n\n")
		response.Flush()
	}
	look, check := time.NewTicker(lookEvery), time.NewTicker(checkEvery)
	defer look.Stop()
	defer check.Stop()
	sent := v.room.Version
	send(fmt.Sprint("retry: 1000\ndata: ", sent))
	for {
		select {
		case <-v.ctx.Done():
			return nil
		case <-h.Stopping:
			return nil
		case <-check.C:
			if viewer, lapsed, err := h.gate.identify(v); err != nil || lapsed || !viewer.May(access.View, v.room.Project) {
				send("data: ended")
				return nil
			}
			send(": alive")
		case <-look.C:
			if version := h.version(v.ctx, v.room.ID); version > sent {
				sent = version
				send(fmt.Sprint("data: ", sent))
			}
		}
	}
}

// version asks the database once for all of a room's streams. It is 0 while that fails.
func (h roomRoutes) version(ctx context.Context, id string) int64 {
	cached, _ := h.versions.Get(id)
	version, known := cached.(int64)
	if !known {
		version, _ = h.Store.RoomVersion(ctx, id)
		h.versions.SetDefault(id, version)
	}
	return version
}
