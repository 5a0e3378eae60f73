package jira

import (
	"strings"

	"pointbot/trackers"
)

// Kind describes Jira.
func Kind() trackers.Kind {
	return trackers.Kind{
		Name: "jira", ProjectExample: "SHOP", HostedAt: ".atlassian.net", UserQuestion: "The bot account's email address (Cloud only)",
		Names: func(project string) bool { return !strings.Contains(project, "/") },
		Connect: func(c trackers.Connection) (trackers.Tracker, error) {
			return New(Options{
				URL: c.URL, User: c.User, Token: c.Token, WebhookSecret: c.WebhookSecret,
				PointsField: c.PointsField, CloudID: c.CloudID, PointsLabel: c.PointsLabel,
			})
		},
	}
}
