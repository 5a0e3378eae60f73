package jira_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/jira"
)

// The example in Atlassian's documentation of signed webhooks.
const (
	hookSecret     = "It's a Secret to Everybody"
	helloSignature = "sha256=a4771c39fbe90f317c7824e83ddef3caae9cb3d976c214ace1f2937e133263c9"
)

func receiver(tb testing.TB) *jira.Tracker {
	tracker, err := jira.New(jira.Options{URL: "http://127.0.0.1:1", Token: "unused", WebhookSecret: hookSecret})
	testbed.Check(tb, err)
	return tracker
}

func receive(tracker *jira.Tracker, body []byte) (trackers.Event, error) {
	request := httptest.NewRequest(http.MethodPost, "/webhooks/jira", nil)
	request.Header.Set("X-Webhook-Secret", hookSecret)
	return tracker.Event(request, body)
}

func TestProofsOfOrigin(t *testing.T) {
	const inURL = "?secret=It%27s+a+Secret+to+Everybody"
	for _, c := range []struct {
		query, header, value string
		accepted             bool
	}{
		{"", "X-Hub-Signature", helloSignature, true},
		{"", "X-Webhook-Secret", hookSecret, true},
		{"", "Authorization", "Bearer " + hookSecret, true},
		{inURL, "Accept", "", true},
		{"?secret=", "Accept", "", false},
		{"?secret=It", "X-Webhook-Secret", hookSecret + "!", false},
		{"", "X-Hub-Signature", helloSignature[:21], false},
		{"", "X-Hub-Signature", "sha256=", false},
		{inURL, "X-Hub-Signature", helloSignature + "00", false},
	} {
		request := httptest.NewRequest(http.MethodPost, "/webhooks/jira"+c.query, nil)
		request.Header.Set(c.header, c.value)
		want := trackers.ErrUnsigned
		if c.accepted {
			want = trackers.ErrMalformed
		}
		if _, err := receiver(t).Event(request, []byte("Hello World!")); !errors.Is(err, want) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

type eventCase struct {
	name, body string
	kind       trackers.EventKind
	note       string
}

func eventCases() []eventCase {
	const (
		updated = `{"webhookEvent": "jira:issue_updated", "issue": {"id": "7"}, `
		comment = `"comment": {"id": "9", "self": "https://example.com/rest/api/2/issue/7/comment/9", "body": "*go*"}}`
	)
	return []eventCase{
		{"a comment without its issue", `{"webhookEvent": "comment_created", ` + comment, trackers.Commented, "**go**"},
		{
			"the same inside an update",
			updated + `"issue_event_type_name": "issue_commented", ` + comment,
			trackers.Commented,
			"**go**",
		},
		{
			"a comment on closing",
			updated + `"issue_event_type_name": "issue_closed", ` + comment,
			trackers.Commented,
			"**go**",
		},
		{"an edited comment", `{"webhookEvent": "comment_updated", ` + comment, trackers.Changed, ""},
		{
			"the same inside an update",
			updated + `"issue_event_type_name": "issue_comment_edited", ` + comment,
			trackers.Changed,
			"",
		},
		{"assigned", updated + `"changelog": {"items": [{"field": "assignee", "to": "a"}]}}`, trackers.Assigned, ""},
		{
			"unassigned",
			updated + `"issue_event_type_name": "issue_assigned", ` +
				`"changelog": {"items": [{"field": "assignee", "to": null}]}}`,
			trackers.Changed,
			"",
		},
		{"moved", updated + `"issue_event_type_name": "issue_moved"}`, trackers.Changed, ""},
		{"a rule's issue", `{"id": 7, "fields": {"project": {"id": 1, "key": "SHOP"}}}`, trackers.Changed, ""},
		{
			"a rule's comment as a document",
			`{"issue": {"id": 7}, "comment": {"id": 9, "body": {"type": "doc", "content":
				[{"type": "paragraph", "content": [{"type": "text", "text": "/estimate"}]}]}}}`,
			trackers.Commented,
			"/estimate",
		},
		{"a sprint", `{"webhookEvent": "sprint_started", "sprint": {"id": 3}}`, "", ""},
		{"nothing", `{}`, "", ""},
	}
}

func TestEvents(t *testing.T) {
	for _, c := range eventCases() {
		event, err := receive(receiver(t), []byte(c.body))
		if err != nil || event.Kind != c.kind || event.Note.Body != c.note || (event.IssueID == "7") != (c.kind != "") {
			t.Errorf("%s gives %+v, %v", c.name, event, err)
		}
	}
	for _, body := range []string{
		"", "null", "[]", `{"webhookEvent": "jira:issue_created"`, `{"webhookEvent": "jira:issue_created"}`,
		`{"webhookEvent": "jira:issue_deleted", "issue": {"id": "../myself"}}`,
	} {
		if _, err := receive(receiver(t), []byte(body)); !errors.Is(err, trackers.ErrMalformed) {
			t.Errorf("%s gives %v", body, err)
		}
	}
}

func FuzzEvent(f *testing.F) {
	for _, c := range eventCases() {
		f.Add([]byte(c.body))
	}
	tracker := receiver(f)
	f.Fuzz(func(t *testing.T, body []byte) {
		event, err := receive(tracker, body)
		wrongIssue := (event.Kind == "") != (event.IssueID == "")
		wrongNote := (event.Kind == trackers.Commented) != (event.Note.ID != "")
		unexpectedError := err != nil && !errors.Is(err, trackers.ErrMalformed)
		if wrongIssue || wrongNote || unexpectedError {
			t.Errorf("got %+v, %v", event, err)
		}
	})
}
