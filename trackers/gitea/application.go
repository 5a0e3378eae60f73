package gitea

// This file creates, checks and corrects the OAuth2 application with which people sign in.

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"
	"golang.org/x/oauth2"

	"pointbot/trackers"
)

var _ trackers.ApplicationAdmin = (*Tracker)(nil)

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

// CheckApplication asks for a token with a code that Gitea never gave out. Gitea checks the
// client id, the secret and the redirect URI before the code, and says which was wrong.
func (t *Tracker) CheckApplication(ctx context.Context, application trackers.Application) error {
	_, tokenURL, _ := t.OAuth()
	config := oauth2.Config{
		ClientID:     application.ID,
		ClientSecret: application.Secret,
		RedirectURL:  application.Redirect,
		Endpoint:     oauth2.Endpoint{TokenURL: tokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
	// This client does not add the bot's token.
	client := &http.Client{Transport: t.api.transport, Timeout: requestTimeout}
	_, err := config.Exchange(context.WithValue(ctx, oauth2.HTTPClient, client), "pointbot-check")
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return err
	}
	switch {
	case refusal.ErrorCode == "":
		return fmt.Errorf("%s answered %s: OAuth2 may be turned off in Gitea", tokenURL, refusal.Response.Status)
	case strings.Contains(refusal.ErrorDescription, "client secret"):
		return trackers.ErrApplicationSecret
	case strings.Contains(refusal.ErrorDescription, "redirect URI"):
		return trackers.ErrWrongRedirect
	case refusal.ErrorCode == "invalid_client":
		return trackers.ErrUnknownApplication
	default:
		return nil // Only the code was refused.
	}
}

// UpdateApplication changes the application's redirect URI. Gitea's API makes a new secret
// with every change. The token needs the scope write:user.
func (t *Tracker) UpdateApplication(ctx context.Context, application trackers.Application) (string, error) {
	stored, err := t.ownApplication(ctx, application.ID)
	if err != nil {
		return "", err
	}
	// The bot's earlier address is removed, because someone else may come to own it.
	isTheBots := func(uri string) bool { return path.Base(uri) == path.Base(application.Redirect) }
	otherURIs := slices.DeleteFunc(stored.RedirectURIs, isTheBots)
	updated, _, err := t.api.sdk(ctx).UpdateOauth2(stored.ID, sdk.CreateOauth2Option{
		Name:               stored.Name,
		ConfidentialClient: stored.ConfidentialClient,
		RedirectURIs:       append(otherURIs, application.Redirect),
	})
	if err != nil {
		return "", unwrapRefusal(err)
	}
	return updated.ClientSecret, nil
}

// ownApplication finds an application among those of the token's account.
func (t *Tracker) ownApplication(ctx context.Context, clientID string) (*sdk.Oauth2, error) {
	applications := list[*sdk.Oauth2]{
		path: "/user/applications/oauth2",
		id:   func(application *sdk.Oauth2) int64 { return application.ID },
	}
	for application, err := range applications.each(ctx, t.api) {
		if err != nil {
			return nil, err
		}
		if application.ClientID == clientID {
			return application, nil
		}
	}
	return nil, &trackers.Error{Status: http.StatusNotFound, Message: "it belongs to another account"}
}

// UpdateSteps says how to correct the application in Gitea's form, which keeps the secret.
func (t *Tracker) UpdateSteps(application trackers.Application) string {
	const format = "As the owner of the OAuth2 application %s, edit it at %s. Its redirect URI must be %s. " +
		"If you regenerate its secret, set GITEA_OAUTH_CLIENT_SECRET to that."
	return fmt.Sprintf(format, application.ID, t.api.applicationsURL(), application.Redirect)
}
