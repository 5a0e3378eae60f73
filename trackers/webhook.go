package trackers

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
)

// WebhookAdmin is a Tracker that can manage the bot's webhooks. The methods
// Webhook and SetWebhook need an administrator's token.
type WebhookAdmin interface {
	// Webhook finds the webhook that sends the project's events to a pointbot. If
	// there is none, it returns the zero Webhook.
	Webhook(ctx context.Context, project Project) (Webhook, error)
	// SetWebhook makes sure that the project's events are sent to url, signed with
	// the webhook secret. If wide is true, the webhook covers the project's whole
	// organisation or site. An existing webhook is replaced only if it has the same
	// url or the same secret.
	SetWebhook(ctx context.Context, project Project, url string, wide bool) (changed bool, err error)
	// WebhookSteps returns instructions for creating the webhook by hand.
	WebhookSteps(url string) string
	// WebhookBlock describes the most likely reason why the tracker cannot deliver
	// to url, and how to fix it. The caller passes an empty url if it is unknown.
	WebhookBlock(url string) string
	// Ping builds a request to url that is signed as the tracker would sign it, and
	// that the bot accepts and ignores. Without a secret it fails with ErrNoWebhooks.
	Ping(ctx context.Context, url string) (*http.Request, error)
}

// WebhookTester is a Tracker that can send a project's webhook on request.
type WebhookTester interface {
	// TestWebhook makes the tracker send a webhook, without changing the project.
	// It cannot tell whether the webhook arrived.
	TestWebhook(ctx context.Context, project Project) error
}

// Webhook describes a webhook that is configured on a tracker.
type Webhook struct {
	URL string
	// Tagged is true if SetWebhook created the webhook, with this secret or another.
	Tagged bool
	// Fault says why the webhook cannot work, and is empty if it can. It completes
	// the sentence "The webhook …", as in "is not active".
	Fault string
}

// WebhookTagPrefix is the start of every tag that WebhookTag returns.
const WebhookTagPrefix = "pointbot-"

// WebhookTag returns a short fingerprint of a secret. No tracker reveals a
// webhook's secret, so SetWebhook stores this tag in the webhook to show later
// which secret it was created with.
func WebhookTag(secret string) string {
	const fingerprintBytes = 4
	sum := sha256.Sum256([]byte(WebhookTagPrefix + secret))
	return fmt.Sprintf("%s%x", WebhookTagPrefix, sum[:fingerprintBytes])
}
