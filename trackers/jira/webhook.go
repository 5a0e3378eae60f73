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

// payload holds the parts of a webhook's body that the bot uses.
type payload struct {
	// Event is a name such as "jira:issue_updated". It is empty if an Automation rule
	// sent the webhook.
	Event string `json:"webhookEvent"`
	// Detail says what kind of update it was, such as "issue_commented".
	Detail    string        `json:"issue_event_type_name"`
	Timestamp timestamp     `json:"timestamp"`
	Issue     *payloadIssue `json:"issue"`
	Comment   *rawComment   `json:"comment"`
	Changelog struct {
		Items []fieldEdit `json:"items"`
	} `json:"changelog"`
	// An Automation rule may send just the issue, whose fields are then at the top level.
	payloadIssue
}

// payloadIssue identifies the issue in a webhook. The rest of what a webhook says
// about the issue may be incomplete or out of date, and is ignored.
type payloadIssue struct {
	ID     id `json:"id"`
	Fields struct {
		Project rawProject `json:"project"`
	} `json:"fields"`
}

var (
	// numericID matches a valid issue id, such as "10001".
	numericID = regexp.MustCompile(`^\d{1,19}$`)
	// issueInCommentURL captures the issue's id in a URL such as "…/issue/10001/comment/5".
	issueInCommentURL = regexp.MustCompile(`/issue/(\d+)/comment/`)
)

var errNotAnObject = fmt.Errorf(
	`%w: it is not a JSON object from Jira; turn off "Exclude body" in the webhook's settings`,
	trackers.ErrMalformed,
)

// Event checks that a webhook comes from Jira, and parses its body. The webhook must
// be signed with the secret, or else carry the secret itself: in the header
// X-Webhook-Secret, as a bearer token, or in the URL as ?secret=.
func (t *Tracker) Event(request *http.Request, body []byte) (trackers.Event, error) {
	if t.secret == "" {
		return trackers.Event{}, trackers.ErrNoWebhooks
	}
	if !t.isAuthentic(request, body) {
		return trackers.Event{}, trackers.ErrUnsigned
	}
	var p *payload
	if err := json.Unmarshal(body, &p); err != nil {
		return trackers.Event{}, errNotAnObject
	}
	if p == nil {
		return trackers.Event{}, errNotAnObject // The body was "null".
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
		Kind:     kind,
		IssueID:  string(issue.ID),
		At:       p.Timestamp.Time,
		Delivery: request.Header.Get("X-Atlassian-Webhook-Identifier"),
	}
	if project := issue.Fields.Project; project.ID != "" && project.Key != "" {
		event.Project = project.toProject()
	}
	if kind == trackers.Commented {
		event.Note = t.toNote(*p.Comment)
	}
	return event, nil
}

// sign returns the signature that Jira would give a webhook with this body.
func (t *Tracker) sign(body []byte) []byte {
	mac := hmac.New(sha256.New, []byte(t.secret))
	mac.Write(body)
	return mac.Sum(nil)
}

// isAuthentic checks a webhook's signature if it has one. Older servers and Automation
// rules cannot sign, so without a signature it looks for the secret itself.
func (t *Tracker) isAuthentic(request *http.Request, body []byte) bool {
	if hexSignature, ok := strings.CutPrefix(request.Header.Get("X-Hub-Signature"), "sha256="); ok {
		signature, err := hex.DecodeString(hexSignature)
		if err != nil {
			return false
		}
		return hmac.Equal(signature, t.sign(body))
	}
	candidates := []string{
		request.Header.Get("X-Webhook-Secret"),
		strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "),
		request.URL.Query().Get("secret"),
	}
	return slices.ContainsFunc(candidates, t.isSecret)
}

// isSecret reports whether candidate is the webhook secret. It compares hashes, so
// that the time it takes does not reveal the secret's length.
func (t *Tracker) isSecret(candidate string) bool {
	got := sha256.Sum256([]byte(candidate))
	want := sha256.Sum256([]byte(t.secret))
	return hmac.Equal(got[:], want[:])
}

// kind says what happened to the issue, or returns "" if the event does not concern the bot.
func (p payload) kind() trackers.EventKind {
	switch p.Event {
	case "jira:issue_created":
		return trackers.Opened
	case "jira:issue_deleted":
		return trackers.Deleted
	case "comment_updated", "comment_deleted":
		return trackers.Changed
	case "comment_created", "jira:issue_updated":
		return p.kindOfUpdate()
	case "":
		// An Automation rule names no event. Its webhook counts if it contains an issue.
		if p.Issue == nil && p.Fields.Project.ID == "" {
			return ""
		}
		return p.kindOfUpdate()
	default:
		return ""
	}
}

// kindOfUpdate works out the kind from what the webhook contains. An assignment
// shows reliably only in the changelog, and Data Center also sends comments inside
// "jira:issue_updated" events.
func (p payload) kindOfUpdate() trackers.EventKind {
	if slices.ContainsFunc(p.Changelog.Items, fieldEdit.assigns) {
		return trackers.Assigned
	}
	hasComment := p.Comment != nil && p.Comment.ID != ""
	// This prefix fits "issue_comment_edited" and "issue_comment_deleted", but not "issue_commented".
	isOldComment := strings.HasPrefix(p.Detail, "issue_comment_")
	if hasComment && !isOldComment {
		return trackers.Commented
	}
	return trackers.Changed
}

// issue returns the issue that the webhook is about.
func (p payload) issue() payloadIssue {
	if p.Issue != nil {
		return *p.Issue
	}
	// Data Center's comment events name the issue only in the comment's URL.
	if p.Comment != nil {
		if match := issueInCommentURL.FindStringSubmatch(p.Comment.Self); match != nil {
			return payloadIssue{ID: id(match[1])}
		}
	}
	return p.payloadIssue
}
