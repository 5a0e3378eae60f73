package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/oauth2"

	"pointbot/bot/internal/access"
	"pointbot/trackers"
)

const (
	// SignInPath is where the tracker sends people back to.
	SignInPath = "/signed-in"
	// rightsLife is how long the rights that the tracker gave are believed.
	rightsLife = 10 * time.Minute
	// attemptCookie starts the name of a cookie that holds one attempt's verifier and page. Each tab has its own.
	attemptCookie = "pointbot_sign_in_"
	attemptLife   = 15 * time.Minute
)

// SignIn is an OAuth2 application on a tracker.
type SignIn struct {
	With       trackers.SignIn
	Tracker    string
	ID, Secret string
}

func (g gate) oauth() *oauth2.Config {
	authorize, token, scopes := g.SignIn.With.OAuth()
	return &oauth2.Config{
		ClientID: g.SignIn.ID, ClientSecret: g.SignIn.Secret, Scopes: scopes, RedirectURL: g.URL + SignInPath,
		Endpoint: oauth2.Endpoint{AuthURL: authorize, TokenURL: token, AuthStyle: oauth2.AuthStyleInParams},
	}
}

// signInOrigin ends the content policy.
func (g gate) signInOrigin() string {
	if g.SignIn == nil {
		return ""
	}
	return " " + originOf(g.oauth().Endpoint.AuthURL)
}

func (g gate) startSignIn(c echo.Context) error {
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	g.setCookie(c, attemptCookie+state, verifier+":"+url.QueryEscape(nextPage(c)), attemptLife)
	return c.Redirect(http.StatusSeeOther, g.oauth().AuthCodeURL(state, oauth2.S256ChallengeOption(verifier)))
}

// renew has the tracker confirm someone's rights, which takes no click. A vote waits in the session meanwhile.
func (g gate) renew(c echo.Context) error {
	if c.Path() == votePath {
		if err := g.changeSession(c, func(s *session) { s.Ballot = new(ballotOf(c)) }); err != nil {
			return err
		}
	}
	return g.startSignIn(c)
}

func (g gate) finishSignIn(c echo.Context) error {
	name := attemptCookie + c.QueryParam("state")
	verifier, escaped, started := strings.Cut(cookieOf(c, name), ":")
	if !started {
		return g.askToLogIn(c, "That sign-in was not started in this browser, or took too long. Try again.")
	}
	g.setCookie(c, name, "", -time.Second)
	fresh, err := g.signedIn(c.Request().Context(), c.QueryParam("code"), verifier)
	if err != nil {
		// The tracker's own words may repeat the code, so only its name for the error is logged.
		if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
			err = fmt.Errorf("the tracker answered %s (%s): check GITEA_OAUTH_CLIENT_ID and its secret", refusal.Response.Status, refusal.ErrorCode)
		}
		g.Log.Warn("sign-in failed", "error", err)
		return cmp.Or(g.changeSession(c, func(s *session) { s.User, s.Roles = trackers.User{}, nil }),
			g.askToLogIn(c, "Signing in was declined, or failed. The bot's log has the cause."))
	}
	before, err := g.session(c)
	if fresh.Voter, fresh.Links = before.Voter, before.Links; err == nil && before.User.ID == fresh.User.ID {
		fresh.Ballot = before.Ballot
		err = g.changeSession(c, func(s *session) { *s = fresh })
	} else if err == nil {
		err = g.startSession(c, fresh)
	}
	if err != nil {
		return err
	}
	next, _ := url.QueryUnescape(escaped) // A damaged one leads to the first page.
	return goTo(c, ownPage.FindString(next))
}

// signedIn reads a person's rights with their token, and does not keep it.
func (g gate) signedIn(ctx context.Context, code, verifier string) (session, error) {
	const patience = time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	token, err := g.oauth().Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return session{}, err
	}
	all, err := g.Projects.Refresh(ctx)
	if err != nil {
		return session{}, err
	}
	var there []trackers.Project
	for _, project := range all {
		if project.Tracker == g.SignIn.Tracker {
			there = append(there, project.Project.Project)
		}
	}
	user, rights, err := g.SignIn.With.Person(ctx, token.AccessToken, there)
	s := session{User: user, Roles: map[string]access.Role{}, RightsUntil: g.Store.Now().Add(rightsLife)}
	for id, right := range rights {
		if right != trackers.NoAccess {
			s.Roles[id] = map[trackers.Access]access.Role{trackers.Reads: access.View, trackers.Edits: access.Lead, trackers.Administers: access.Manage}[right]
		}
	}
	return s, err
}
