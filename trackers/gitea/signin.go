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

// maxParallelChecks is how many repositories Person checks at the same time.
const maxParallelChecks = 8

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
// in each project. It does not keep the token.
func (t *Tracker) Person(
	ctx context.Context,
	token string,
	projects []trackers.Project,
) (trackers.User, map[string]trackers.Access, error) {
	asPerson := t.api
	asPerson.token = token
	account, _, err := get[sdk.User](ctx, asPerson, "/user")
	if err != nil {
		return trackers.User{}, nil, err
	}

	levels := make([]trackers.Access, len(projects))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(maxParallelChecks)
	for i, project := range projects {
		group.Go(func() error {
			level, err := accessTo(groupCtx, asPerson, project)
			if isPermanent(err) {
				return nil // The level stays NoAccess.
			}
			if err != nil {
				return err
			}
			levels[i] = level
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return trackers.User{}, nil, err
	}

	access := map[string]trackers.Access{}
	for i, project := range projects {
		access[project.ID] = levels[i]
	}
	return toUser(&account), access, nil
}

// accessTo returns the access that the owner of asPerson's token has to a project's issues.
func accessTo(ctx context.Context, asPerson api, project trackers.Project) (trackers.Access, error) {
	repository, _, err := get[sdk.Repository](ctx, asPerson, "/repositories/"+project.ID)
	if err != nil {
		return trackers.NoAccess, err
	}
	// After a restore from a backup, Gitea may have given the id to another repository.
	if !project.Created.IsZero() && !project.Created.Equal(repository.Created) {
		return trackers.NoAccess, nil
	}
	// A team can have access to the code but not to the issues, so try to list one.
	oneIssue := repoPath(toProject(&repository)) + "/issues?type=issues&page=1&limit=1"
	if _, _, err := get[[]struct{}](ctx, asPerson, oneIssue); err != nil {
		return trackers.NoAccess, err
	}
	permissions := cmp.Or(repository.Permissions, &sdk.Permission{})
	switch {
	case permissions.Admin:
		return trackers.Administers, nil
	case permissions.Push:
		return trackers.Edits, nil
	default:
		return trackers.Reads, nil
	}
}

// Register creates an OAuth2 application. The token needs the scope write:user for that.
func (t *Tracker) Register(ctx context.Context, redirect string) (id, secret string, err error) {
	application, _, err := t.api.sdk(ctx).CreateOauth2(sdk.CreateOauth2Option{
		Name:               "pointbot",
		ConfidentialClient: true,
		RedirectURIs:       []string{redirect},
	})
	if err != nil {
		return "", "", unwrapRefusal(err)
	}
	return application.ClientID, application.ClientSecret, nil
}

// RegisterSteps says how to create the OAuth2 application by hand, and which
// settings take its id and secret.
func (t *Tracker) RegisterSteps(redirect string) string {
	const format = "At %s, create a confidential OAuth2 application with the redirect URI %s. " +
		"Then set GITEA_OAUTH_CLIENT_ID and GITEA_OAUTH_CLIENT_SECRET."
	return fmt.Sprintf(format, t.api.applicationsURL(), redirect)
}
