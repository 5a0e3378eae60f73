package gitea

import (
	"strings"

	"pointbot/trackers"
)

// Kind describes Gitea to the commands that set a tracker up and connect to it.
func Kind() trackers.Kind {
	return trackers.Kind{
		Name:           "gitea",
		ProjectExample: "acme/shop or acme/*",
		Names:          func(project string) bool { return strings.Contains(project, "/") },
		Connect: func(c trackers.Connection) (trackers.Tracker, error) {
			return New(Options{
				URL:           c.URL,
				PublicURL:     c.PublicURL,
				Token:         c.Token,
				WebhookSecret: c.WebhookSecret,
				PointsLabel:   c.PointsLabel,
			})
		},
	}
}
