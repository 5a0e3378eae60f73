// Package grouppage makes the address of a group's forecast page, for the dashboard, the comments and the chat
// messages that link to it.
package grouppage

import (
	"net/url"

	"pointbot/internal/planning/workload"
)

// Page names the page of one group.
type Page struct {
	// Subject is the name of a project, or of a team if IsTeam is true.
	Subject string
	IsTeam  bool
	// Kind, ID and Key are those of the workload.Group. An epic needs only its Key, and the other kinds only their ID.
	Kind    workload.Kind
	ID, Key string
}

// Address returns the page's address, relative to the bot's own.
func (p Page) Address() string {
	return "forecast?" + p.Query().Encode()
}

// Query returns the parameters of the page's address.
func (p Page) Query() url.Values {
	query := url.Values{}
	if p.IsTeam {
		query.Set("team", p.Subject)
	} else {
		query.Set("project", p.Subject)
	}
	switch p.Kind {
	case workload.KindMilestone:
		// A link by ID still works after the milestone is renamed.
		query.Set("milestone", "id:"+p.ID)
	case workload.KindEpic:
		query.Set("epic", p.Key)
	case workload.KindLabel:
		query.Set("label", p.ID)
	case workload.KindAll:
		query.Set("all", "true")
	}
	return query
}
