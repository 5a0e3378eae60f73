// Package chat posts messages to an incoming webhook of Slack or Mattermost. Whoever has a webhook's address can post
// to its channel, so no error of this package holds any part of it.
package chat

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Timeout limits one post.
const Timeout = 20 * time.Second

// longestAnswer is how many bytes of an answer are read.
const longestAnswer = 4096

// slackErrors are the words that Slack answers a refused post with. Any other answer is not repeated, because
// Mattermost and proxies quote the address in theirs.
var slackErrors = []string{
	"action_prohibited", "channel_is_archived", "channel_not_found", "invalid_payload", "invalid_token",
	"no_active_hooks", "no_service", "no_service_id", "no_team", "no_text", "posting_to_general_channel_denied",
	"team_disabled",
}

// Error says why a post failed.
type Error struct {
	Reason string
	// IsRefusal is true if the same post will fail until a person does something.
	IsRefusal bool
	// RetryAfter is the wait that the server asked for, or 0.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Reason }

// payload is a post's body. Mattermost ignores all but the text.
type payload struct {
	Text string `json:"text"`
	// Slack would otherwise fetch the link, to show a preview.
	UnfurlLinks bool `json:"unfurl_links"`
	UnfurlMedia bool `json:"unfurl_media"`
}

// Post posts a text that Format has made. Its error is an *Error.
func Post(ctx context.Context, address, text string) error {
	body, err := json.Marshal(payload{Text: text})
	if err != nil {
		return &Error{Reason: "the message cannot be encoded", IsRefusal: true}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return &Error{Reason: "the address is malformed", IsRefusal: true}
	}
	request.Header.Set("Content-Type", "application/json")
	// Posts are rare. On a connection that is used again, one could fail only because the server has just closed it.
	request.Close = true
	client := http.Client{
		Timeout:       Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return &Error{Reason: describe(err)}
	}
	defer response.Body.Close()
	return checkAnswer(response)
}

// describe says in its own words why a request got no answer. The error's own text holds the address.
func describe(err error) string {
	if _, isLookup := errors.AsType[*net.DNSError](err); isLookup {
		return "the chat server's name cannot be looked up"
	}
	if _, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err); isUntrusted {
		return "the chat server's certificate is not trusted"
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return "the chat server takes no connections"
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "the chat server did not answer in time"
	}
	return "the connection to the chat server failed"
}

func checkAnswer(response *http.Response) error {
	status := response.StatusCode
	if status >= http.StatusOK && status < http.StatusMultipleChoices {
		return nil
	}
	failure := &Error{
		Reason:     fmt.Sprintf("the chat server answered %d", status),
		IsRefusal:  !isTransient(status),
		RetryAfter: retryAfter(response.Header.Get("Retry-After")),
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, longestAnswer)) // The status says enough without it.
	if word := strings.TrimSpace(string(answer)); slices.Contains(slackErrors, word) {
		failure.Reason += " " + word
	}
	if status >= http.StatusMultipleChoices && status < http.StatusBadRequest {
		failure.Reason += ", a redirect, which is not followed"
	}
	return failure
}

func isTransient(status int) bool {
	// Mattermost answers 501 while incoming webhooks are turned off.
	isServerFault := status >= http.StatusInternalServerError && status != http.StatusNotImplemented
	return isServerFault || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

// retryAfter reads a number of seconds, which is the form that both services use. Anything else gives 0.
func retryAfter(header string) time.Duration {
	seconds, err := strconv.ParseUint(header, 10, 32)
	if err != nil {
		return 0
	}
	return time.Duration(seconds) * time.Second
}
