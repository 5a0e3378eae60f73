package bot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"pointbot/bot/internal/web"
	"pointbot/trackers"
)

const (
	// deliveryWait is twice the time that Gitea gives a delivery.
	deliveryWait = 10 * time.Second
	pollInterval = 200 * time.Millisecond
	replyTimeout = 5 * time.Second
	maxMetrics   = 1 << 20
)

// listen finds the running bot, or stands in for it so that deliveries can be
// tested before its first start. Events that come meanwhile are stored for it.
func (c checker) listen(ctx context.Context) (listening bool, stop func()) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Addr)
	if err != nil {
		if page, _ := get(ctx, c.local("/metrics")); !strings.Contains(page, "pointbot_") {
			c.Report(trackers.Broken.Of("bot", "No pointbot answers at %s, and none could start there (%v). Change POINTBOT_ADDR.", c.Addr, err))
			return false, func() {}
		}
		c.Report(trackers.OK.Of("bot", "It is running at %s.", c.Addr))
		return true, func() {}
	}
	c.Report(trackers.Warning.Of("bot", "It is not running at %s, so this check listens there in its place. Start it with pointbot serve.", c.Addr))
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() {
		// A server that fails shows as a ping that does.
		_ = web.Serve(ctx, listener, web.New(c.webParts(ctx)), slog.New(slog.DiscardHandler))
	})
	return true, func() { cancel(); serving.Wait() }
}

// local is a route of the bot. Dialling an empty host reaches this machine.
func (c checker) local(route string) string { return "http://" + c.Addr + route }

var eventCounter = regexp.MustCompile(`(?m)^pointbot_events_total\{status="(\d+)",tracker="(\w+)"\} (\S+)$`)

// events returns the bot's count of a tracker's webhooks, by its answer to them.
func (c checker) events(ctx context.Context, tracker trackers.Tracker) (map[string]string, error) {
	page, err := get(ctx, c.local("/metrics"))
	counts := map[string]string{}
	for _, match := range eventCounter.FindAllStringSubmatch(page, -1) {
		if match[2] == tracker.Name() {
			counts[match[1]] = match[3]
		}
	}
	return counts, err
}

// awaitEvent returns the worst status that the bot has answered with since
// before, or "" if no webhook comes.
func (c checker) awaitEvent(ctx context.Context, tracker trackers.Tracker, before map[string]string) (worst string) {
	ctx, cancel := context.WithTimeout(ctx, deliveryWait)
	defer cancel()
	for worst == "" {
		select {
		case <-ctx.Done():
			return ""
		case <-time.After(pollInterval):
		}
		now, _ := c.events(ctx, tracker) // The next poll may succeed.
		for status, count := range now {
			if count != before[status] {
				worst = max(worst, status)
			}
		}
	}
	return worst
}

func get(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	return exchange(request)
}

// exchange asks the bot, past any proxy, and fails unless it says OK.
func exchange(request *http.Request) (string, error) {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: replyTimeout}
	response, err := client.Do(request)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("it answers %s", response.Status)
	}
	page, err := io.ReadAll(io.LimitReader(response.Body, maxMetrics))
	return string(page), err
}
