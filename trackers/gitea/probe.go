package gitea

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var _ trackers.WebhookTester = (*Tracker)(nil)

// Ping is an empty push.
func (t *Tracker) Ping(ctx context.Context, address string) (*http.Request, error) {
	if t.secret == "" {
		return nil, trackers.ErrNoWebhooks
	}
	const body = "{}"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, []byte(t.secret))
	mac.Write([]byte(body))
	request.Header.Set("X-Gitea-Event", "push")
	request.Header.Set("X-Gitea-Signature", hex.EncodeToString(mac.Sum(nil)))
	return request, nil
}

// TestWebhook uses Gitea's test delivery where there is one: for a repository's
// own webhook, its administrator, and a repository with commits. Elsewhere it
// adds no labels to the newest issue, which changes nothing and is announced.
func (t *Tracker) TestWebhook(ctx context.Context, project trackers.Project) error {
	// Webhooks that cannot be listed leave the other way.
	hooks, _ := t.hooks(ctx, project)
	for _, h := range hooks {
		if !h.wide && h.BranchFilter == trackers.WebhookTag(t.secret) &&
			t.post(ctx, project, fmt.Sprintf("/hooks/%d/tests?ref=refs/heads/%s", h.ID, h.BranchFilter)) == nil {
			return nil
		}
	}
	for issue, err := range t.Issues(ctx, project, trackers.Query{}) {
		if err != nil {
			return err
		}
		at := locate(issue)
		_, _, err = t.api.sdk(ctx).AddIssueLabels(at.owner, at.repo, at.number, sdk.IssueLabelsOption{Labels: []int64{}})
		return plain(err)
	}
	return fmt.Errorf("%s has no issue to announce: open one, and check again", project.Name)
}

// post sends an empty object to a path below a repository, which the SDK will not.
func (t *Tracker) post(ctx context.Context, project trackers.Project, path string) error {
	address := t.api.url + "/api/v1" + repoPath(project) + path
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader("{}"))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := t.api.client().Do(request)
	if err != nil {
		return plain(err)
	}
	return response.Body.Close()
}
