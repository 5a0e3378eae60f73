package gitea

import (
	"cmp"
	"context"
	"fmt"

	sdk "code.gitea.io/sdk/gitea"
	"golang.org/x/sync/errgroup"

	"pointbot/trackers"
)

var _ trackers.SignIn = (*Tracker)(nil)

// OAuth names narrow scopes, since the OpenID ones alone grant the whole account.
func (t *Tracker) OAuth() (authorize, token string, scopes []string) {
	return t.api.url + "/login/oauth/authorize", t.api.url + "/login/oauth/access_token", []string{"read:user", "read:repository", "read:issue"}
}

// Person asks Gitea as that person, and keeps nothing.
func (t *Tracker) Person(ctx context.Context, token string, projects []trackers.Project) (trackers.User, map[string]trackers.Access, error) {
	const atOnce = 8
	person := t.api
	person.token = token
	self, _, err := get[sdk.User](ctx, person, "/user")
	if err != nil {
		return trackers.User{}, nil, err
	}
	found := make([]trackers.Access, len(projects))
	group, asking := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, known := range projects {
		group.Go(func() (err error) {
			if found[i], err = accessTo(asking, person, known); denied(err) {
				return nil
			}
			return err
		})
	}
	err = group.Wait()
	access := map[string]trackers.Access{}
	for i, known := range projects {
		access[known.ID] = found[i]
	}
	return user(&self), access, err
}

// accessTo also asks for an issue, since a team may give the code without the issues.
func accessTo(ctx context.Context, person api, known trackers.Project) (trackers.Access, error) {
	repository, _, err := get[sdk.Repository](ctx, person, "/repositories/"+known.ID)
	if err != nil || !known.Created.IsZero() && !known.Created.Equal(repository.Created) {
		return trackers.NoAccess, err
	}
	if _, _, err := get[[]struct{}](ctx, person, repoPath(project(&repository))+"/issues?type=issues&page=1&limit=1"); err != nil {
		return trackers.NoAccess, err
	}
	switch rights := cmp.Or(repository.Permissions, &sdk.Permission{}); {
	case rights.Admin:
		return trackers.Administers, nil
	case rights.Push:
		return trackers.Edits, nil
	default:
		return trackers.Reads, nil
	}
}

// Register needs the scope write:user.
func (t *Tracker) Register(ctx context.Context, redirect string) (id, secret string, err error) {
	made, _, err := t.api.sdk(ctx).CreateOauth2(sdk.CreateOauth2Option{Name: "pointbot", ConfidentialClient: true, RedirectURIs: []string{redirect}})
	if err != nil {
		return "", "", plain(err)
	}
	return made.ClientID, made.ClientSecret, nil
}

// RegisterSteps names the settings too.
func (t *Tracker) RegisterSteps(redirect string) string {
	return fmt.Sprintf("At %s/user/settings/applications, create a confidential OAuth2 application with the redirect URI %s. "+
		"Then set GITEA_OAUTH_CLIENT_ID and GITEA_OAUTH_CLIENT_SECRET.", t.api.url, redirect)
}
