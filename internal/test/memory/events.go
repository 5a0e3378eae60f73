package memory

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"time"

	"pointbot/internal/test/scene"
	"pointbot/trackers"
)

const signatureHeader = "X-Memory-Signature"

// OnEvent calls listen with each later event of the site, before the step or
// the call that caused it returns. It holds no lock meanwhile.
func (s *Scene) OnEvent(listen func(trackers.Event)) {
	s.locked(func() { s.listeners = append(s.listeners, listen) })
}

// Hook sends each later event of the site as a webhook, with one attempt.
func (s *Scene) Hook(botURL string) {
	client := &http.Client{Timeout: 10 * time.Second}
	s.OnEvent(func(event trackers.Event) {
		if response, err := client.Do(s.Delivery(botURL, event)); err == nil {
			_ = response.Body.Close()
		}
	})
}

// Delivered always returns true, because each action sends its webhook before it returns.
func (s *Scene) Delivered() bool { return true }

// Delivery returns the signed webhook that tells the bot at an address of an event.
func (s *Scene) Delivery(botURL string, event trackers.Event) *http.Request {
	body, err := json.Marshal(event)
	if err != nil {
		panic(err)
	}
	request, err := http.NewRequest(http.MethodPost, botURL+"/webhooks/"+s.name(), bytes.NewReader(body))
	if err != nil {
		panic(err)
	}
	request.Header.Set(signatureHeader, sign(body))
	return request
}

func sign(body []byte) string {
	mac := hmac.New(sha256.New, []byte(scene.Secret))
	mac.Write(body)
	return hex.EncodeToString(mac.Sum(nil))
}

func (t *tracker) Event(request *http.Request, body []byte) (trackers.Event, error) {
	if t.Revoked {
		return trackers.Event{}, trackers.ErrNoWebhooks
	}
	if request.Header.Get(signatureHeader) != sign(body) {
		return trackers.Event{}, trackers.ErrUnsigned
	}
	var event trackers.Event
	if err := json.Unmarshal(body, &event); err != nil {
		return trackers.Event{}, trackers.ErrMalformed
	}
	return event, nil
}
