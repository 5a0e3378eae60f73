package trackers

import "strings"

// Kind describes a kind of tracker, such as Gitea, to the commands that set one up
// and connect to it.
type Kind struct {
	// Name is what its Tracker's Name method returns, such as "gitea". In capitals it
	// is the prefix of its settings.
	Name string
	// ProjectExample shows a user how its projects are named, such as "SHOP".
	ProjectExample string
	// Names reports whether a project's name has the form that this kind uses.
	Names func(project string) bool
	// HostedAt is a part of the address of every site that the vendor hosts, such as
	// ".atlassian.net". It is empty if there is no such service.
	HostedAt string
	// UserQuestion is the prompt with which setup asks for the user that a token
	// belongs to. It is empty if a token alone is enough.
	UserQuestion string
	// Connect returns an adapter for one server of this kind.
	Connect func(Connection) (Tracker, error)
}

// Variable returns the name of one of the kind's settings: "GITEA_URL" for "URL".
func (k Kind) Variable(suffix string) string { return strings.ToUpper(k.Name) + "_" + suffix }

// Connection holds a tracker's settings. A kind ignores the fields that it has no use for.
type Connection struct {
	URL string
	// PublicURL is the address in a browser, if that is not URL.
	PublicURL     string
	User          string
	Token         string
	WebhookSecret string
	// CloudID identifies a Jira Cloud site. A token with scopes needs it.
	CloudID string
	// PointsField names the Jira field that holds story points.
	PointsField string
	// PointsLabel is the default pattern of the points label, such as "points/{n}".
	PointsLabel string
}
