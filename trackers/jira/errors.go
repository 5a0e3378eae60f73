package jira

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	gojira "github.com/andygrunwald/go-jira"

	"pointbot/trackers"
)

// maxRefusalBytes is how much of an error response is read for its messages.
const maxRefusalBytes = 64 << 10

// refusal is a trackers.Error together with Jira's messages about single fields.
type refusal struct {
	cause *trackers.Error
	// fields maps a field's id to the reason why Jira did not accept its value.
	fields map[string]string
}

func (r *refusal) Error() string { return r.cause.Error() }
func (r *refusal) Unwrap() error { return r.cause }

// newRefusal returns the error for a redirect or an error response.
func (t *Tracker) newRefusal(r request, response *http.Response) error {
	var body gojira.Error
	// A proxy's error page is not JSON. The error then gives only the status.
	_ = json.NewDecoder(io.LimitReader(response.Body, maxRefusalBytes)).Decode(&body)
	reasons := slices.Concat(body.ErrorMessages, slices.Sorted(maps.Values(body.Errors)))
	switch {
	case response.StatusCode < http.StatusBadRequest:
		const fix = "The server redirects: set JIRA_URL to the site's own address, " +
			"and exempt /rest from single sign-on."
		reasons = append(reasons, fix)
	case response.StatusCode == http.StatusForbidden:
		reasons = append(reasons, "Give the bot's account the permissions that docs/admin/jira.md lists.")
	}
	const format = "%s answered %d to %s %s. %.500s"
	message := fmt.Sprintf(format, t.siteURL, response.StatusCode, r.method, r.path, strings.Join(reasons, " "))
	return &refusal{cause: trackers.NewError(response, strings.TrimSpace(message)), fields: body.Errors}
}

// unauthorizedError returns the error for a 401 with a body.
func (t *Tracker) unauthorizedError(r request, body io.Reader) error {
	// A body that cannot be read names no scope, so the token itself is blamed.
	text, _ := io.ReadAll(io.LimitReader(body, maxRefusalBytes))
	if strings.Contains(string(text), scopeMismatch) {
		return scopeError(r)
	}
	return t.tokenError()
}

// tokenError returns the error for a token that Jira does not accept.
func (t *Tracker) tokenError() error {
	const format = "JIRA_TOKEN was refused by %s (401), and may have expired. " +
		"Cloud needs an API token with its account's email address in JIRA_USER, " +
		"and JIRA_CLOUD_ID if the token is scoped. " +
		"Data Center needs a personal access token and no JIRA_USER."
	return &trackers.Error{Status: http.StatusUnauthorized, Message: fmt.Sprintf(format, t.siteURL)}
}

// hasStatus reports whether err is a refusal with one of these HTTP statuses.
func hasStatus(err error, statuses ...int) bool {
	refused, ok := errors.AsType[*trackers.Error](err)
	return ok && slices.Contains(statuses, refused.Status)
}

// isMissing reports whether err says that the requested thing does not exist, or
// that this version of Jira does not have the endpoint.
func isMissing(err error) bool {
	return hasStatus(err, http.StatusNotFound, http.StatusGone, http.StatusMethodNotAllowed, http.StatusNotImplemented)
}

// isPermanent reports whether err is a refusal that retrying would not change.
func isPermanent(err error) bool { return isMissing(err) || errors.Is(err, trackers.ErrRefused) }
