package jira

import (
	"strings"

	"pointbot/trackers"
)

// Kind describes Jira to the commands that set a tracker up and connect to it.
func Kind() trackers.Kind {
	return trackers.Kind{
		Name:           "jira",
		ProjectExample: "SHOP",
		Names:          func(project string) bool { return !strings.Contains(project, "/") },
		HostedAt:       ".atlassian.net",
		UserQuestion:   "The bot account's email address (Cloud only)",
		Connect: func(c trackers.Connection) (trackers.Tracker, error) {
			return New(Options{
				URL:           c.URL,
				User:          c.User,
				Token:         c.Token,
				WebhookSecret: c.WebhookSecret,
				PointsField:   c.PointsField,
				CloudID:       c.CloudID,
				PointsLabel:   c.PointsLabel,
			})
		},
	}
}
