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

// payload is the little that the bot takes from a webhook.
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
		// Permissions are the sender's, on comment events only.
		Permissions struct {
			Admin bool `json:"admin"`
			Push  bool `json:"push"`
		} `json:"permissions"`
	} `json:"repository"`
}

// Event checks a delivery's signature and reads it.
func (t *Tracker) Event(request *http.Request, body []byte) (trackers.Event, error) {
	if t.secret == "" {
		return trackers.Event{}, trackers.ErrNoWebhooks
	}
	if strings.HasPrefix(request.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		// What cannot be read of the form is missing from the signed text.
		form, _ := url.ParseQuery(string(body))
		body = []byte(form.Get("payload"))
	}
	if !t.signed(body, request.Header.Get("X-Gitea-Signature")) {
		return trackers.Event{}, trackers.ErrUnsigned
	}
	var hook payload
	if err := json.Unmarshal(body, &hook); err != nil {
		return trackers.Event{}, fmt.Errorf("%w: %w", trackers.ErrMalformed, err)
	}
	name := request.Header.Get("X-Gitea-Event")
	if !strings.HasPrefix(name, "issue") || hook.IsPull || hook.Issue != nil && hook.Issue.PullRequest != nil {
		return trackers.Event{}, nil
	}
	if hook.Issue == nil || hook.Issue.Number <= 0 || hook.Repository.ID <= 0 || name == "issue_comment" && hook.Comment == nil {
		return trackers.Event{}, fmt.Errorf("%w: it lacks its issue, repository or comment", trackers.ErrMalformed)
	}
	event := hook.event()
	event.Delivery = request.Header.Get("X-Gitea-Delivery")
	return event, nil
}

func (t *Tracker) signed(body []byte, signature string) bool {
	mac := hmac.New(sha256.New, []byte(t.secret))
	mac.Write(body)
	given, err := hex.DecodeString(signature)
	return err == nil && hmac.Equal(given, mac.Sum(nil))
}

func (p payload) event() trackers.Event {
	from := p.Repository
	project := project(&sdk.Repository{
		ID: from.ID, FullName: from.FullName, Private: from.Private, Created: from.Created, Owner: &sdk.User{Visibility: from.Owner.Visibility},
	})
	event := trackers.Event{
		Kind: trackers.Changed, IssueID: issueID(project.ID, p.Issue.Number), Project: project,
		At: cmp.Or(p.Issue.Updated, p.Issue.Created),
	}
	switch {
	case p.Comment != nil && p.Action == "deleted":
	case p.Comment != nil:
		event.Kind, event.Note, event.At = trackers.Commented, p.Comment.note(), p.Comment.Updated
		event.Note.Edited = p.Action != "created"
		// No right to push leaves it open: a team may write issues and not code.
		if p.Repository.Permissions.Push || p.Repository.Permissions.Admin {
			event.Rights = trackers.Editor
		}
	case p.Action == "opened":
		event.Kind, event.At = trackers.Opened, p.Issue.Created
	case p.Action == "assigned":
		event.Kind = trackers.Assigned
	case p.Action == "deleted":
		event.Kind = trackers.Deleted
	}
	return event
}
