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

	"pointbot/trackers"
)

const (
	// deliveryWait is how long to wait for a test webhook: twice Gitea's time-out for one.
	deliveryWait = 10 * time.Second
	// pollInterval is how often the bot's metrics are read during that wait.
	pollInterval = 200 * time.Millisecond
	// replyTimeout and maxReplyBytes limit each request to the bot.
	replyTimeout  = 5 * time.Second
	maxReplyBytes = 1 << 20
)

// listen makes sure that a bot answers at Addr, and reports whether one does. If
// none is running, it serves the bot's routes itself until stop is called, so that
// webhooks can be tested before the first start. Events that arrive meanwhile are
// stored for the real bot.
func (c checker) listen(ctx context.Context) (listening bool, stop func()) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Addr)
	if err != nil {
		if !c.botIsRunning(ctx) {
			c.broken("bot", "No pointbot answers at %s, and none could start there (%v). Change POINTBOT_ADDR.",
				c.Addr, err)
			return false, func() {}
		}
		c.ok("bot", "It is running at %s.", c.Addr)
		return true, func() {}
	}
	c.warn("bot", "It is not running at %s, so this check listens there in its place. "+
		"Start it with pointbot serve.", c.Addr)
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() {
		// If the server fails, so does the test of the webhook secret, which reports it.
		_ = c.serveWeb(ctx, listener, slog.New(slog.DiscardHandler))
	})
	stop = func() {
		cancel()
		serving.Wait()
	}
	return true, stop
}

// botIsRunning reports whether the program that listens at Addr is a pointbot.
func (c checker) botIsRunning(ctx context.Context) bool {
	metrics, _ := get(ctx, c.localURL("/metrics")) // After an error there are no metrics to find.
	return strings.Contains(metrics, "pointbot_")
}

// localURL returns the URL of one of the bot's routes. Addr may have no host, as in
// ":8080", and such a URL reaches this machine.
func (c checker) localURL(route string) string { return "http://" + c.Addr + route }

// eventCounter matches a line of the bot's metrics, and captures its status,
// tracker and count: pointbot_events_total{status="202",tracker="gitea"} 7
var eventCounter = regexp.MustCompile(`(?m)^pointbot_events_total\{status="(\d+)",tracker="(\w+)"\} (\S+)$`)

// eventCounts maps an HTTP status, such as "202", to the number of webhooks that the
// bot has answered with it. The numbers are only compared, so they stay text.
type eventCounts map[string]string

// countEvents reads from the bot's metrics how it has answered a tracker's webhooks.
func (c checker) countEvents(ctx context.Context, tracker trackers.Tracker) (eventCounts, error) {
	metrics, err := get(ctx, c.localURL("/metrics"))
	if err != nil {
		return nil, err
	}
	counts := eventCounts{}
	for _, match := range eventCounter.FindAllStringSubmatch(metrics, -1) {
		status := match[1]
		if match[2] == tracker.Name() {
			counts[status] = match[3]
		}
	}
	return counts, nil
}

// awaitEvent waits until the counts differ from before, and returns the highest
// status whose count has changed. It returns "" if no webhook arrives in time.
func (c checker) awaitEvent(ctx context.Context, tracker trackers.Tracker, before eventCounts) string {
	ctx, cancel := context.WithTimeout(ctx, deliveryWait)
	defer cancel()
	highest := ""
	for highest == "" {
		select {
		case <-ctx.Done():
			return ""
		case <-time.After(pollInterval):
		}
		now, err := c.countEvents(ctx, tracker)
		if err != nil {
			continue // The next poll may succeed.
		}
		for status, count := range now {
			if count != before[status] {
				highest = max(highest, status)
			}
		}
	}
	return highest
}

// get returns the body of a GET request to the bot.
func get(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	return exchange(request)
}

// exchange sends a request to the bot without using a proxy, and returns the body
// of the response. Any status other than 200 is an error.
func exchange(request *http.Request) (string, error) {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: replyTimeout}
	response, err := client.Do(request)
	if err != nil {
		// The outer error only repeats the method and the URL.
		return "", errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("it answers %s", response.Status)
	}
	page, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return string(page), err
}
