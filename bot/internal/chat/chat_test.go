package chat_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/chat"
	"pointbot/internal/test/testbed"
)

func TestAPostArrives(t *testing.T) {
	channel := testbed.NewFakeChat(t)
	testbed.Check(t, chat.Post(t.Context(), channel.URL, "R&amp;D “slipped”\nagain"))
	if got := channel.Messages(); !slices.Equal(got, []string{"R&amp;D “slipped”\nagain"}) {
		t.Errorf("the channel has %q", got)
	}
}

func wantFailure(t *testing.T, err error, want chat.Error) {
	t.Helper()
	failure, isFailure := errors.AsType[*chat.Error](err)
	if !isFailure || *failure != want {
		t.Errorf("got %#v, want %#v", err, want)
	}
}

func TestAFailedPostSaysWhetherToTryAgainAndNeverHoldsTheAddress(t *testing.T) {
	elsewhere := testbed.NewFakeChat(t)
	mattermostError := fmt.Sprintf(
		`{"id":"web.incoming_webhook.general.app_error","message":"Failed for incoming webhook %s."}`,
		testbed.ChatSecret,
	)
	for name, test := range map[string]struct {
		trouble http.HandlerFunc
		want    chat.Error
	}{
		"a rate limit": {
			testbed.ChatAnswer(http.StatusTooManyRequests, "rate_limited", "Retry-After", "30"),
			chat.Error{Reason: "the chat server answered 429", RetryAfter: 30 * time.Second},
		},
		"a wait that is no number": {
			testbed.ChatAnswer(http.StatusServiceUnavailable, "", "Retry-After", "-99999999999999999999"),
			chat.Error{Reason: "the chat server answered 503"},
		},
		"an archived channel in Slack": {
			testbed.ChatAnswer(http.StatusGone, "channel_is_archived"),
			chat.Error{Reason: "the chat server answered 410 channel_is_archived", IsRefusal: true},
		},
		"an unknown webhook in Mattermost": {
			testbed.ChatAnswer(http.StatusBadRequest, mattermostError),
			chat.Error{Reason: "the chat server answered 400", IsRefusal: true},
		},
		"webhooks turned off in Mattermost": {
			testbed.ChatAnswer(http.StatusNotImplemented, mattermostError),
			chat.Error{Reason: "the chat server answered 501", IsRefusal: true},
		},
		"a redirect": {
			testbed.ChatAnswer(http.StatusTemporaryRedirect, "", "Location", elsewhere.URL),
			chat.Error{Reason: "the chat server answered 307, a redirect, which is not followed", IsRefusal: true},
		},
		"a dropped connection": {
			func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			chat.Error{Reason: "the connection to the chat server failed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			channel := testbed.NewFakeChat(t)
			channel.SetTrouble(test.trouble)
			wantFailure(t, chat.Post(t.Context(), channel.URL, "Hello"), test.want)
		})
	}
	if elsewhere.Requests() > 0 {
		t.Error("a redirect was followed")
	}
}

func TestAServerThatCannotBeUsedIsDescribedWithoutItsAddress(t *testing.T) {
	hanging := testbed.NewFakeChat(t)
	hanging.SetTrouble(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantFailure(t, chat.Post(brief, hanging.URL, "Hello"), chat.Error{Reason: "the chat server did not answer in time"})

	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	err := chat.Post(t.Context(), untrusted.URL, "Hello")
	wantFailure(t, err, chat.Error{Reason: "the chat server's certificate is not trusted"})

	err = chat.Post(t.Context(), strings.Replace(hanging.URL, "/hooks", "/%hooks", 1), "Hello")
	wantFailure(t, err, chat.Error{Reason: "the address is malformed", IsRefusal: true})
}
