package jira

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	gojira "github.com/andygrunwald/go-jira"

	"pointbot/trackers"
)

const (
	maxReply   = 64 << 20
	maxRefusal = 64 << 10
	pageSize   = "100"
)

// request is one call of the API. Its path is below rest/api/2, or below the
// site if it starts with a slash.
type request struct {
	method string
	path   string
	query  url.Values
	body   any
}

// refusal is a trackers.Error with Jira's complaints about single fields.
type refusal struct {
	cause  *trackers.Error
	fields map[string]string
}

func (r *refusal) Error() string { return r.cause.Error() }
func (r *refusal) Unwrap() error { return r.cause }

// hasStatus reports whether err is a refusal with one of the statuses.
func hasStatus(err error, statuses ...int) bool {
	refused, ok := errors.AsType[*trackers.Error](err)
	return ok && slices.Contains(statuses, refused.Status)
}

// isMissing reports whether err says that the server has no such operation or
// no such thing.
func isMissing(err error) bool {
	return hasStatus(err, http.StatusNotFound, http.StatusGone, http.StatusMethodNotAllowed, http.StatusNotImplemented)
}

func issuePath(id string, below ...string) string {
	segments := []string{"issue", url.PathEscape(id)}
	for _, segment := range below {
		segments = append(segments, url.PathEscape(segment))
	}
	return strings.Join(segments, "/")
}

func (t *Tracker) get(ctx context.Context, path string, query url.Values, reply any) error {
	return t.call(ctx, request{method: http.MethodGet, path: path, query: query}, reply)
}

// call sends a request, and believes a refusal only if the token still works:
// Jira serves an expired token as an anonymous visitor, for whom every issue
// and project is missing.
func (t *Tracker) call(ctx context.Context, r request, reply any) error {
	err := t.send(ctx, r, reply)
	if hasStatus(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound) {
		if _, selfErr := t.Self(ctx); selfErr != nil {
			return selfErr
		}
	}
	return err
}

// callQuietly makes an edit without mailing the watchers, where the account
// may. Some servers ignore the wish of an account that may not; others refuse
// the edit.
func (t *Tracker) callQuietly(ctx context.Context, project trackers.Project, r request, reply any) error {
	key := "must notify " + project.ID
	if _, mustNotify := t.known.Get(key); mustNotify {
		return t.call(ctx, r, reply)
	}
	quiet := r
	quiet.query = url.Values{"notifyUsers": {"false"}}
	maps.Copy(quiet.query, r.query)
	err := t.call(ctx, quiet, reply)
	if hasStatus(err, http.StatusForbidden) {
		if err = t.call(ctx, r, reply); err == nil {
			t.known.SetDefault(key, true)
		}
	}
	return err
}

// send makes one request. It decodes into our own types, since go-jira's drop
// comment properties, field ids in changelogs and documents in text fields.
func (t *Tracker) send(ctx context.Context, r request, reply any) error {
	target, belowSite := strings.CutPrefix(r.path, "/")
	if !belowSite {
		target = "rest/api/2/" + target
	}
	if len(r.query) > 0 {
		target += "?" + r.query.Encode()
	}
	httpRequest, err := t.client.NewRequestWithContext(ctx, r.method, target, r.body)
	if err != nil {
		return fmt.Errorf("%s %s: %w", r.method, r.path, err)
	}
	httpRequest.Header.Set("Accept", "application/json")
	response, err := t.client.Do(httpRequest, nil)
	if response == nil {
		return fmt.Errorf("cannot reach Jira at %s: %w", t.siteURL, err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized || loginFailed(response.Header) {
		return t.tokenError()
	}
	if err != nil {
		return t.refusal(r, response.Response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err == nil && len(body) > 0 && reply != nil {
		err = json.Unmarshal(body, reply)
	}
	if err != nil {
		return fmt.Errorf("cannot read the reply of %s to %s %s; check that JIRA_URL is Jira's address: %w", t.siteURL, r.method, r.path, err)
	}
	return nil
}

func loginFailed(header http.Header) bool {
	reason := header.Get("X-Seraph-LoginReason")
	return strings.Contains(reason, "AUTHENTICATED_FAILED") || strings.Contains(reason, "AUTHENTICATION_DENIED")
}

func (t *Tracker) tokenError() error {
	return &trackers.Error{Status: http.StatusUnauthorized, Message: "JIRA_TOKEN was refused by " + t.siteURL +
		" (401), and may have expired. Cloud needs an API token with its account's email address in JIRA_USER," +
		" and JIRA_CLOUD_ID if the token is scoped. Data Center needs a personal access token and no JIRA_USER."}
}

func (t *Tracker) refusal(r request, response *http.Response) error {
	var said gojira.Error
	// A proxy's error page has no reasons to give, and the status says enough.
	_ = json.NewDecoder(io.LimitReader(response.Body, maxRefusal)).Decode(&said)
	reasons := slices.Concat(said.ErrorMessages, slices.Sorted(maps.Values(said.Errors)))
	switch {
	case response.StatusCode < http.StatusBadRequest:
		reasons = append(reasons, "It redirects: set JIRA_URL to the site's own address, and exempt /rest from single sign-on.")
	case response.StatusCode == http.StatusForbidden:
		reasons = append(reasons, "Give the bot's account the permissions that docs/jira.md lists.")
	}
	message := fmt.Sprintf("%s answered %d to %s %s. %.500s", t.siteURL, response.StatusCode, r.method, r.path, strings.Join(reasons, " "))
	return &refusal{cause: trackers.NewError(response, strings.TrimSpace(message)), fields: said.Errors}
}

// isPermanent reports whether asking again would not help.
func isPermanent(err error) bool { return isMissing(err) || errors.Is(err, trackers.ErrRefused) }
