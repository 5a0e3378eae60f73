package gitea

import (
	"context"

	"pointbot/trackers"
)

var _ trackers.SignIn = (*Tracker)(nil)

// OAuth returns Gitea's OAuth2 endpoints and three read-only scopes. A request
// for the OpenID scopes alone would give the bot full access to the person's account.
// The person's browser goes to the first endpoint, and the bot calls the second.
func (t *Tracker) OAuth() (authorize, token string, scopes []string) {
	authorize = t.api.publicURL + "/login/oauth/authorize"
	token = t.api.url + "/login/oauth/access_token"
	scopes = []string{"read:user", "read:repository", "read:issue"}
	return authorize, token, scopes
}

// Person uses a person's own token to find out who they are and what they may do
// with each project's issues. It does not keep the token.
func (t *Tracker) Person(
	ctx context.Context,
	token string,
	projects []trackers.Project,
) (trackers.User, map[string]trackers.Access, error) {
	asPerson := t.api
	asPerson.token = token
	who, err := readPerson(ctx, asPerson)
	if err != nil {
		return trackers.User{}, nil, err
	}
	access, err := who.access(ctx, projects)
	if err != nil {
		return trackers.User{}, nil, err
	}
	return toUser(who.account), access, nil
}
