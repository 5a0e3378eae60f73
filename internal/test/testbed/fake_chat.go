package testbed

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// ChatSecret is the secret part of every FakeChat's address.
const ChatSecret = "xq7hushhushhush"

// FakeChat stands in for one incoming webhook of Slack or Mattermost. As their documents say, it takes a POST of JSON
// with a text, and answers "ok". It refuses anything else with Slack's words.
type FakeChat struct {
	// URL is the webhook's address.
	URL string

	mu       sync.Mutex
	messages []string
	requests int
	trouble  http.HandlerFunc
}

// NewFakeChat starts a webhook that stops when the test ends.
func NewFakeChat(tb testing.TB) *FakeChat {
	tb.Helper()
	chat := &FakeChat{}
	server := httptest.NewServer(http.HandlerFunc(chat.serve))
	tb.Cleanup(server.Close)
	chat.URL = server.URL + "/hooks/" + ChatSecret
	return chat
}

func (c *FakeChat) serve(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	c.requests++
	trouble := c.trouble
	c.mu.Unlock()

	var payload struct{ Text string }
	err := json.NewDecoder(r.Body).Decode(&payload)
	switch {
	case trouble != nil:
		trouble(w, r)
	case r.URL.Path != "/hooks/"+ChatSecret:
		http.Error(w, "no_service", http.StatusNotFound)
	case err != nil || r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json":
		http.Error(w, "invalid_payload", http.StatusBadRequest)
	case payload.Text == "":
		http.Error(w, "no_text", http.StatusBadRequest)
	default:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.messages = append(c.messages, payload.Text)
		fmt.Fprint(w, "ok")
	}
}

// SetTrouble has a handler answer every request, so that no message arrives. nil ends that.
func (c *FakeChat) SetTrouble(trouble http.HandlerFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trouble = trouble
}

// Messages returns the texts that have arrived, in order.
func (c *FakeChat) Messages() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.messages)
}

// Requests counts all requests, those that failed too.
func (c *FakeChat) Requests() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.requests
}

// ChatAnswer returns a trouble that gives a status and a body. headers are pairs of a name and a value.
func ChatAnswer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		http.Error(w, body, status)
	}
}
