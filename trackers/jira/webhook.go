package jira

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"pointbot/trackers"
)

// payload is a webhook's body. An Automation rule sends no event name, and may
// send the issue alone.
type payload struct {
	Event     string     `json:"webhookEvent"`
	Detail    string     `json:"issue_event_type_name"`
	Timestamp moment     `json:"timestamp"`
	Issue     *thinIssue `json:"issue"`
	Comment   *comment   `json:"comment"`
	Changelog struct {
		Items []item `json:"items"`
	} `json:"changelog"`
	thinIssue
}

// thinIssue is all that is believed of the issue in a webhook.
type thinIssue struct {
	ID     id `json:"id"`
	Fields struct {
		Project project `json:"project"`
	} `json:"fields"`
}

var (
	numericID = regexp.MustCompile(`^\d{1,19}$`)
	// commentURL gives the issue of Data Center's comment events, which name
	// it nowhere else.
	commentURL = regexp.MustCompile(`/issue/(\d+)/comment/`)
)

// Event reads a webhook that is signed with the secret, or that carries the
// secret itself: as X-Webhook-Secret, as a bearer token or as ?secret=.
func (t *Tracker) Event(request *http.Request, body []byte) (trackers.Event, error) {
	if t.secret == "" {
		return trackers.Event{}, trackers.ErrNoWebhooks
	}
	if !t.authentic(request, body) {
		return trackers.Event{}, trackers.ErrUnsigned
	}
	var p *payload
	if err := json.Unmarshal(body, &p); err != nil || p == nil {
		return trackers.Event{}, fmt.Errorf("%w: it is not one of Jira's JSON objects; leave \"Exclude body\" off", trackers.ErrMalformed)
	}
	kind := p.kind()
	if kind == "" {
		return trackers.Event{}, nil
	}
	issue := p.issue()
	if !numericID.MatchString(string(issue.ID)) {
		return trackers.Event{}, fmt.Errorf("%w: it names no issue id", trackers.ErrMalformed)
	}
	event := trackers.Event{
		Kind: kind, IssueID: string(issue.ID), At: p.Timestamp.Time,
		Delivery: request.Header.Get("X-Atlassian-Webhook-Identifier"),
	}
	if home := issue.Fields.Project; home.ID != "" && home.Key != "" {
		event.Project = home.project()
	}
	if kind == trackers.Commented {
		event.Note = t.note(*p.Comment)
	}
	return event, nil
}

func (t *Tracker) sign(body []byte) []byte {
	mac := hmac.New(sha256.New, []byte(t.secret))
	mac.Write(body)
	return mac.Sum(nil)
}

func (t *Tracker) authentic(request *http.Request, body []byte) bool {
	if signature, ok := strings.CutPrefix(request.Header.Get("X-Hub-Signature"), "sha256="); ok {
		given, err := hex.DecodeString(signature)
		return err == nil && hmac.Equal(given, t.sign(body))
	}
	// Digests are compared so that the time does not tell the secret's length.
	want := sha256.Sum256([]byte(t.secret))
	return slices.ContainsFunc([]string{
		request.Header.Get("X-Webhook-Secret"),
		strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "),
		request.URL.Query().Get("secret"),
	}, func(secret string) bool {
		given := sha256.Sum256([]byte(secret))
		return hmac.Equal(given[:], want[:])
	})
}

// kind is empty for an event of no interest.
func (p payload) kind() trackers.EventKind {
	switch p.Event {
	case "jira:issue_created":
		return trackers.Opened
	case "jira:issue_deleted":
		return trackers.Deleted
	case "comment_updated", "comment_deleted":
		return trackers.Changed
	case "comment_created", "jira:issue_updated":
	case "":
		if p.Issue == nil && p.Fields.Project.ID == "" {
			return ""
		}
	default:
		return ""
	}
	switch {
	case slices.ContainsFunc(p.Changelog.Items, item.assigns):
		return trackers.Assigned
	case p.Comment != nil && p.Comment.ID != "" && !strings.HasPrefix(p.Detail, "issue_comment_"):
		return trackers.Commented
	default:
		return trackers.Changed
	}
}

func (p payload) issue() thinIssue {
	if p.Issue != nil {
		return *p.Issue
	}
	if p.Comment != nil {
		if match := commentURL.FindStringSubmatch(p.Comment.Self); match != nil {
			return thinIssue{ID: id(match[1])}
		}
	}
	return p.thinIssue
}
