package trackers

import "strings"

// Kind describes a kind of tracker to whoever sets one up.
type Kind struct {
	// Name is that of its Tracker. In capitals it starts the names of its settings.
	Name string
	// ProjectExample shows how its projects are named, and Names tells such a name.
	ProjectExample string
	Names          func(project string) bool
	// HostedAt is part of the address of its maker's own service, or empty.
	HostedAt string
	// UserQuestion asks for the user that goes with a token. It is empty if a token is enough.
	UserQuestion string
	Connect      func(Connection) (Tracker, error)
}

// Variable returns the name of one of its settings: "GITEA_URL" for "URL".
func (k Kind) Variable(suffix string) string { return strings.ToUpper(k.Name) + "_" + suffix }

// Connection holds a tracker's settings. Each kind uses those that it knows.
type Connection struct {
	URL, User, Token, WebhookSecret string
	CloudID, PointsField            string
	PointsLabel                     string
}
