package web

// This file checks bearer tokens, and the admin token in the login form.

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
)

// requireBearer is middleware that lets a request through only if it carries the admin token as a bearer token.
func (g gate) requireBearer(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		isAdmin, err := g.hasAdminBearer(c)
		if err != nil {
			return err
		}
		if !isAdmin {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
			return problem(http.StatusUnauthorized, "send POINTBOT_ADMIN_TOKEN as the bearer token")
		}
		c.Set(viewerKey, access.Viewer{Admin: true})
		return next(c)
	}
}

// requireBearerOrLink is like requireBearer, but also takes the key of a link. It ignores a browser's session.
func (g gate) requireBearerOrLink(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		// The link is tried first, so that its key does not count as a wrong guess of the admin token.
		ctx := c.Request().Context()
		key, _ := bearerToken(c)
		link, err := g.Store.LinkBySecret(ctx, key)
		if err != nil {
			return err
		}
		roles, err := g.rolesFromLinks(ctx, []string{link.ID})
		if err != nil {
			return err
		}
		if len(roles) == 0 {
			return g.requireBearer(next)(c)
		}
		c.Set(viewerKey, access.Viewer{Roles: roles})
		return next(c)
	}
}

// bearerToken returns the token in a request's Authorization header, and reports whether that has the scheme Bearer.
func bearerToken(c echo.Context) (string, bool) {
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return strings.TrimSpace(token), true
}

// hasAdminBearer reports whether a request's Authorization header holds the admin token.
func (g gate) hasAdminBearer(c echo.Context) (bool, error) {
	token, isBearer := bearerToken(c)
	if !isBearer {
		return false, nil
	}
	return g.isAdminToken(c, token)
}

// isAdminToken reports whether the given text is the admin token. It fails if the request's address has sent too many
// wrong ones.
func (g gate) isAdminToken(c echo.Context, given string) (bool, error) {
	return g.throttle.try(c.Request(), func() bool {
		// Comparing hashes takes the same time for any input, so the time does not even give away the token's length.
		got := sha256.Sum256([]byte(strings.TrimSpace(given)))
		want := sha256.Sum256([]byte(g.AdminToken))
		return g.AdminToken != "" && hmac.Equal(got[:], want[:])
	})
}

// adminProof signs a session's voter id with the admin token. A session stores this in place of the token, so changing
// the token logs out everyone who gave the old one.
func (g gate) adminProof(voter string) string {
	signature := hmac.New(sha256.New, []byte(g.AdminToken))
	signature.Write([]byte(voter))
	return hex.EncodeToString(signature.Sum(nil))
}

// isAdminSession reports whether a session was started with the admin token that is in force now.
func (g gate) isAdminSession(s session) bool {
	return g.AdminToken != "" && s.Admin == g.adminProof(s.Voter)
}

// logIn takes the login form, and starts a session if it holds the admin token.
func (g gate) logIn(c echo.Context) error {
	isAdmin, err := g.isAdminToken(c, c.Request().PostFormValue("token"))
	if err != nil {
		return err
	}
	if !isAdmin {
		g.Log.Warn("login refused", "from", c.Request().RemoteAddr)
		return g.askToLogIn(c, "That is not the admin token.")
	}
	voter := rand.Text()
	if err := g.startSession(c, session{Voter: voter, Admin: g.adminProof(voter)}); err != nil {
		return err
	}
	return g.answerForm(c, outcome{Page: nextPage(c), Notice: success("You have logged in with the admin token.")})
}
