package gitea

import (
	"context"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var _ trackers.WebhookTester = (*Tracker)(nil)

// Ping builds a signed push event with an empty body, which the bot accepts and ignores.
func (t *Tracker) Ping(ctx context.Context, address string) (*http.Request, error) {
	if t.secret == "" {
		return nil, trackers.ErrNoWebhooks
	}
	const body = "{}"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("X-Gitea-Event", "push")
	request.Header.Set("X-Gitea-Signature", hex.EncodeToString(t.sign([]byte(body))))
	return request, nil
}

// TestWebhook makes Gitea send a webhook for the repository. It first tries
// Gitea's own test delivery. If that is not available, it adds an empty list of
// labels to the newest issue, which changes nothing but still triggers a webhook.
func (t *Tracker) TestWebhook(ctx context.Context, project trackers.Project) error {
	if t.tryTestDelivery(ctx, project) {
		return nil
	}
	for issue, err := range t.Issues(ctx, project, trackers.Query{}) {
		if err != nil {
			return err
		}
		at := addressOf(issue)
		noLabels := sdk.IssueLabelsOption{Labels: []int64{}}
		_, _, err = t.api.sdk(ctx).AddIssueLabels(at.owner, at.repo, at.number, noLabels)
		return unwrapRefusal(err)
	}
	return fmt.Errorf("%s has no issue to announce: open one, and check again", project.Name)
}

// tryTestDelivery asks Gitea for a test delivery, and reports whether Gitea agreed.
// It does so only if the webhook belongs to the repository itself, the account
// administers the repository, and the repository has commits. Errors are ignored,
// because the caller has another way to trigger a webhook.
func (t *Tracker) tryTestDelivery(ctx context.Context, project trackers.Project) bool {
	hooks, _ := t.hooks(ctx, project)
	tag := trackers.WebhookTag(t.secret)
	for _, h := range hooks {
		if h.wide || h.tag() != tag {
			continue
		}
		// A test delivery is a push, so its branch must pass the webhook's branch filter.
		path := fmt.Sprintf("%s/hooks/%d/tests?ref=refs/heads/%s", repoPath(project), h.ID, h.BranchFilter)
		if err := t.api.postEmpty(ctx, path); err == nil {
			return true
		}
	}
	return false
}
