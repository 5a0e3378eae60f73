package trackers

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
)

// Inspector is a Tracker that can tell whether a project is fit for the bot.
type Inspector interface {
	// Inspect checks the account's rights and the project's configuration,
	// and changes nothing.
	Inspect(ctx context.Context, project Project, needs Needs) []Finding
}

// Needs are what the bot will do in a project besides reading it.
type Needs struct {
	Writes bool
	// Labels and Field are where it will put estimates.
	Labels []Slot
	Field  bool
}

// Finding is the outcome of one check.
type Finding struct {
	Verdict Verdict
	// Subject is what was checked: "labels".
	Subject string
	// Text says what was found and, unless all is well, what to do.
	Text string
}

// Verdict says how a check ended.
type Verdict string

// The verdicts.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Broken  Verdict = "broken"
)

// Of returns a Finding with this verdict.
func (v Verdict) Of(subject, format string, args ...any) Finding {
	return Finding{Verdict: v, Subject: subject, Text: fmt.Sprintf(format, args...)}
}

// LabelAdmin is a Tracker whose labels exist apart from the issues that carry them.
type LabelAdmin interface {
	// LabelNames lists the labels that the project can use.
	LabelNames(ctx context.Context, project Project) ([]string, error)
	// CreateLabels creates the missing labels of the slots, and counts them.
	CreateLabels(ctx context.Context, project Project, slots []Slot) (int, error)
}

// WebhookAdmin is a Tracker that can manage the bot's webhooks. Webhook and
// SetWebhook need an administrator's token.
type WebhookAdmin interface {
	// Webhook finds the project's webhook to a bot, or returns the zero Webhook.
	Webhook(ctx context.Context, project Project) (Webhook, error)
	// SetWebhook sees to it that the project's events go to url, signed with
	// the secret. A wide webhook also serves the projects beside it. It
	// replaces only webhooks with the same url or the same secret.
	SetWebhook(ctx context.Context, project Project, url string, wide bool) (changed bool, err error)
	// WebhookSteps tells a person how to do the same.
	WebhookSteps(url string) string
	// WebhookBlock names what is most likely to keep the tracker from
	// delivering to url, which is empty if unknown, and how to fix it.
	WebhookBlock(url string) string
	// Ping returns a signed delivery of no interest, as the tracker would send
	// it. Without a secret it fails with ErrNoWebhooks.
	Ping(ctx context.Context, url string) (*http.Request, error)
}

// WebhookTester is a Tracker that can be made to send a project's webhook.
type WebhookTester interface {
	// TestWebhook causes a delivery, and changes nothing. It does not learn
	// what became of it.
	TestWebhook(ctx context.Context, project Project) error
}

// Webhook is a tracker's order to send events to a bot.
type Webhook struct {
	URL string
	// Tagged says that SetWebhook made it, with whichever secret.
	Tagged bool
	// Fault completes "The webhook …" for one that cannot work.
	Fault string
}

// WebhookTagPrefix starts every WebhookTag.
const WebhookTagPrefix = "pointbot-"

// WebhookTag is stored with a webhook to tell which secret it was given, since
// no tracker hands a secret back.
func WebhookTag(secret string) string {
	sum := sha256.Sum256([]byte(WebhookTagPrefix + secret))
	return fmt.Sprintf("%s%x", WebhookTagPrefix, sum[:4])
}
