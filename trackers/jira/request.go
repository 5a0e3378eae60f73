package jira

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"pointbot/trackers"
)

// maxReplyBytes is how much of a successful response is read at most.
const maxReplyBytes = 64 << 20

// request describes one call of the API.
type request struct {
	method string
	// path is relative to rest/api/2. If it starts with a slash, it is relative to
	// the site's address instead.
	path  string
	query url.Values
	// body is sent as JSON, unless it is nil.
	body any
}

// relativeURL returns the request's path and query, relative to the site's address.
func (r request) relativeURL() string {
	target, fromSiteRoot := strings.CutPrefix(r.path, "/")
	if !fromSiteRoot {
		target = "rest/api/2/" + target
	}
	if len(r.query) > 0 {
		target += "?" + r.query.Encode()
	}
	return target
}

// issuePath returns the path of an issue or of something below it, such as
// "issue/10001/comment/5".
func issuePath(issueID string, below ...string) string {
	segments := []string{"issue", url.PathEscape(issueID)}
	for _, segment := range below {
		segments = append(segments, url.PathEscape(segment))
	}
	return strings.Join(segments, "/")
}

func (t *Tracker) get(ctx context.Context, path string, query url.Values, reply any) error {
	return t.call(ctx, request{method: http.MethodGet, path: path, query: query}, reply)
}

// call sends a request and decodes the response into reply, which may be nil. If
// the refusal could be caused by an expired token, it checks the token, so that the
// bot does not conclude that an issue or a project is gone.
func (t *Tracker) call(ctx context.Context, r request, reply any) error {
	err := t.send(ctx, r, reply)
	if hasStatus(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound) {
		if tokenErr := t.checkToken(ctx); tokenErr != nil {
			return tokenErr
		}
	}
	return err
}

// callWithoutNotifying is like call, but asks Jira not to email the issue's
// watchers. That takes an administrator's rights. Without them some servers ignore
// the parameter and others refuse the edit. After a refusal, the edit is repeated
// without the parameter, and later edits in the project leave it out.
func (t *Tracker) callWithoutNotifying(ctx context.Context, project trackers.Project, r request, reply any) error {
	cacheKey := "must notify " + project.ID
	if mustNotify, _ := cached[bool](t, cacheKey); mustNotify {
		return t.call(ctx, r, reply)
	}
	silent := r
	silent.query = url.Values{"notifyUsers": {"false"}}
	maps.Copy(silent.query, r.query)
	err := t.call(ctx, silent, reply)
	if !hasStatus(err, http.StatusForbidden) {
		return err
	}
	if err := t.call(ctx, r, reply); err != nil {
		return err
	}
	t.cache.SetDefault(cacheKey, true)
	return nil
}

// send makes exactly one request, and decodes the response into reply. Replies
// have types of this package, because go-jira's types lose comment properties,
// the field ids in changelogs, and text in Atlassian Document Format.
func (t *Tracker) send(ctx context.Context, r request, reply any) error {
	httpRequest, err := t.client.NewRequestWithContext(ctx, r.method, r.relativeURL(), r.body)
	if err != nil {
		return fmt.Errorf("%s %s: %w", r.method, r.path, err)
	}
	httpRequest.Header.Set("Accept", "application/json")
	// For an unsuccessful status, go-jira returns both the response and an error.
	response, err := t.client.Do(httpRequest, nil)
	if response == nil {
		return fmt.Errorf("cannot reach Jira at %s: %w", t.siteURL, err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		return t.unauthorizedError(r, response.Body)
	}
	if loginFailed(response.Header) {
		return t.tokenError()
	}
	if err != nil {
		return t.newRefusal(r, response.Response)
	}
	if err := decodeReply(response.Body, reply); err != nil {
		const format = "cannot read the reply of %s to %s %s; check that JIRA_URL is Jira's address: %w"
		return fmt.Errorf(format, t.siteURL, r.method, r.path, err)
	}
	return nil
}

// decodeReply reads a response's body, and decodes it unless it is empty or reply is nil.
func decodeReply(body io.Reader, reply any) error {
	data, err := io.ReadAll(io.LimitReader(body, maxReplyBytes))
	if err != nil {
		return err
	}
	if len(data) == 0 || reply == nil {
		return nil
	}
	return json.Unmarshal(data, reply)
}

// loginFailed reports whether Jira says in a header that it rejected the
// credentials, which it can do even in a successful response.
func loginFailed(header http.Header) bool {
	reason := header.Get("X-Seraph-LoginReason")
	return strings.Contains(reason, "AUTHENTICATED_FAILED") || strings.Contains(reason, "AUTHENTICATION_DENIED")
}
