package gitea

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// payload holds the parts of a webhook's body that the bot uses.
type payload struct {
	Action string `json:"action"`
	Issue  *struct {
		Number      int64     `json:"number"`
		Created     time.Time `json:"created_at"`
		Updated     time.Time `json:"updated_at"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	Comment    *entry `json:"comment"`
	IsPull     bool   `json:"is_pull"`
	Repository struct {
		ID       int64     `json:"id"`
		FullName string    `json:"full_name"`
		Private  bool      `json:"private"`
		Created  time.Time `json:"created_at"`
		Owner    struct {
			Visibility sdk.VisibleType `json:"visibility"`
		} `json:"owner"`
		// Permissions describe the sender's access to the code. That holds for comment
		// events, but not for all others.
		Permissions struct {
			Admin bool `json:"admin"`
			Push  bool `json:"push"`
		} `json:"permissions"`
	} `json:"repository"`
}

// Event checks a webhook's signature and parses its body, which may be JSON or a form.
func (t *Tracker) Event(request *http.Request, body []byte) (trackers.Event, error) {
	if t.secret == "" {
		return trackers.Event{}, trackers.ErrNoWebhooks
	}
	if strings.HasPrefix(request.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		// Gitea signs only the form's payload field. If that field cannot be parsed,
		// the signature check fails, so the error needs no check of its own.
		form, _ := url.ParseQuery(string(body))
		body = []byte(form.Get("payload"))
	}
	if !t.isSigned(body, request.Header.Get("X-Gitea-Signature")) {
		return trackers.Event{}, trackers.ErrUnsigned
	}
	var p payload
	if err := json.Unmarshal(body, &p); err != nil {
		return trackers.Event{}, fmt.Errorf("%w: %w", trackers.ErrMalformed, err)
	}
	eventName := request.Header.Get("X-Gitea-Event")
	if !strings.HasPrefix(eventName, "issue") || p.isAboutPullRequest() {
		return trackers.Event{}, nil
	}
	namesIssue := p.Issue != nil && p.Issue.Number > 0 && p.Repository.ID > 0
	lacksComment := eventName == "issue_comment" && p.Comment == nil
	if !namesIssue || lacksComment {
		return trackers.Event{}, fmt.Errorf("%w: it lacks its issue, repository or comment", trackers.ErrMalformed)
	}
	event := p.toEvent()
	event.Delivery = request.Header.Get("X-Gitea-Delivery")
	return event, nil
}

// sign returns the signature that Gitea would give a webhook with this body.
func (t *Tracker) sign(body []byte) []byte {
	mac := hmac.New(sha256.New, []byte(t.secret))
	mac.Write(body)
	return mac.Sum(nil)
}

func (t *Tracker) isSigned(body []byte, hexSignature string) bool {
	signature, err := hex.DecodeString(hexSignature)
	if err != nil {
		return false
	}
	return hmac.Equal(signature, t.sign(body))
}

// isAboutPullRequest is needed because Gitea sends a comment on a pull request as
// an issue_comment event too.
func (p payload) isAboutPullRequest() bool {
	if p.IsPull {
		return true
	}
	return p.Issue != nil && p.Issue.PullRequest != nil
}

func (p payload) toEvent() trackers.Event {
	project := toProject(&sdk.Repository{
		ID:       p.Repository.ID,
		FullName: p.Repository.FullName,
		Private:  p.Repository.Private,
		Created:  p.Repository.Created,
		Owner:    &sdk.User{Visibility: p.Repository.Owner.Visibility},
	})
	event := trackers.Event{
		Kind:    p.kind(),
		IssueID: issueID(project.ID, p.Issue.Number),
		Project: project,
		At:      cmp.Or(p.Issue.Updated, p.Issue.Created),
	}
	if event.Kind == trackers.Opened {
		event.At = p.Issue.Created
	}
	if event.Kind == trackers.Commented {
		event.At = p.Comment.Updated
		event.Note = p.Comment.toNote()
		event.Note.Edited = p.Action != "created"
		event.Rights = p.senderRights()
	}
	return event
}

// senderRights returns what a comment event says of its sender's rights. A sender who
// cannot push may still be in a team that can edit issues, so their rights stay unknown.
func (p payload) senderRights() trackers.Rights {
	switch {
	case p.Repository.Permissions.Admin:
		return trackers.Editor
	case p.Repository.Permissions.Push:
		return trackers.CodeWriter
	default:
		return trackers.UnknownRights
	}
}

func (p payload) kind() trackers.EventKind {
	if p.Comment != nil {
		if p.Action == "deleted" {
			return trackers.Changed // The comment was deleted, and not the issue.
		}
		return trackers.Commented
	}
	switch p.Action {
	case "opened":
		return trackers.Opened
	case "assigned":
		return trackers.Assigned
	case "deleted":
		return trackers.Deleted
	default:
		return trackers.Changed
	}
}
