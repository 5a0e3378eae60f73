package web

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/trackers"
)

const (
	sessionCookie = "pointbot_session"
	sessionLife   = 7 * 24 * time.Hour
)

// session is what is stored for a browser, as JSON.
type session struct {
	// Voter tells apart those who have no account.
	Voter string `json:"voter,omitempty"`
	// Admin is the adminProof, after a login with the admin token.
	Admin string `json:"admin,omitempty"`

	// User has signed in, and has Roles, by project id, until RightsUntil.
	User        trackers.User          `json:"user,omitzero"`
	Roles       map[string]access.Role `json:"roles,omitempty"`
	RightsUntil time.Time              `json:"rights_until,omitzero"`
	// Ballot is a vote that came just after the rights ran out.
	Ballot *ballot `json:"ballot,omitempty"`

	// Links are the ids of those that were opened. They are looked up for each request, so revoking one works at once.
	Links     []string `json:"links,omitempty"`
	GuestName string   `json:"guest_name,omitempty"`
}

func cookieOf(c echo.Context, name string) string {
	if cookie, err := c.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// session returns the zero session if there is none.
func (g gate) session(c echo.Context) (s session, _ error) {
	cookie := cookieOf(c, sessionCookie)
	if cookie == "" {
		return s, nil
	}
	body, err := g.Store.Session(c.Request().Context(), cookie)
	if err == nil && len(body) > 0 {
		err = json.Unmarshal(body, &s)
	}
	return s, err
}

// startSession always gives a new cookie, so that one which was planted gains nothing.
func (g gate) startSession(c echo.Context, s session) error {
	body, err := json.Marshal(s)
	if err = cmp.Or(err, g.Store.EndSession(c.Request().Context(), cookieOf(c, sessionCookie))); err != nil {
		return err
	}
	cookie, err := g.Store.AddSession(c.Request().Context(), body, sessionLife)
	if err == nil {
		g.setCookie(c, sessionCookie, cookie, sessionLife)
	}
	return err
}

func (g gate) changeSession(c echo.Context, change func(*session)) error {
	s, err := g.session(c)
	change(&s)
	body, failure := json.Marshal(s)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	return g.Store.UpdateSession(c.Request().Context(), cookieOf(c, sessionCookie), body)
}

func (g gate) endSession(c echo.Context) error {
	g.setCookie(c, sessionCookie, "", -time.Second)
	return g.Store.EndSession(c.Request().Context(), cookieOf(c, sessionCookie))
}

// setCookie names no path, so the cookie covers the folder that a proxy serves the bot under.
func (g gate) setCookie(c echo.Context, name, value string, life time.Duration) {
	c.SetCookie(&http.Cookie{ //nolint:gosec // Secure would lock out a team that serves plain HTTP.
		Name: name, Value: value, MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: c.Scheme() == "https" || strings.HasPrefix(g.URL, "https:"),
	})
}
