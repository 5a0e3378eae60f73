package jira

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"pointbot/internal/plumbing/jiramarkup"
	"pointbot/trackers"
)

// user is an account: an accountId on Cloud, a name and a key on Data Center.
type user struct {
	AccountID   string `json:"accountId"`
	Key         string `json:"key"`
	Name        string `json:"name"`
	DisplayName string `json:"displayName"`
}

func (u user) onCloud() bool { return u.AccountID != "" }

func (u user) user() trackers.User {
	return trackers.User{ID: cmp.Or(u.AccountID, u.Key, u.Name), Login: cmp.Or(u.Name, u.DisplayName, u.AccountID)}
}

// id is a string in the API, and a number in what Automation rules send.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		return json.Unmarshal(data, (*string)(i))
	}
	return json.Unmarshal(data, (*json.Number)(i))
}

// compare orders numeric ids.
func (i id) compare(other id) int {
	return cmp.Or(cmp.Compare(len(i), len(other)), cmp.Compare(i, other))
}

// moment is a time in the API, or milliseconds since 1970 in a webhook.
type moment struct{ time.Time }

func (m *moment) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if text == "null" || text == "" {
		return nil
	}
	if millis, err := json.Number(text).Int64(); err == nil {
		m.Time = time.UnixMilli(millis).UTC()
		return nil
	}
	for _, layout := range []string{"2006-01-02T15:04:05Z0700", time.RFC3339} {
		if at, err := time.Parse(layout, text); err == nil {
			m.Time = at.UTC()
			return nil
		}
	}
	return fmt.Errorf("%.40q is not a time", text)
}

// markdown reads a text field, which holds wiki markup, a document or null.
func (t *Tracker) markdown(field json.RawMessage) string {
	var names jiramarkup.Names
	if self := t.self.Load(); self != nil && self.onCloud() {
		// Cloud mentions by id, and a display name may be several words.
		names = jiramarkup.Names{self.AccountID: "pointbot"}
	}
	var wiki string
	if json.Unmarshal(field, &wiki) == nil {
		return jiramarkup.Wiki(wiki, names)
	}
	return jiramarkup.Document(field, names)
}
