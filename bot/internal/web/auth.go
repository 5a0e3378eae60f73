package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

const (
	sessionCookie = "pointbot_session"
	sessionLife   = 7 * 24 * time.Hour
	maxLoginForm  = 8 << 10
)

// isToken compares digests, so that its time tells nothing of the token, not
// even the length.
func (o Options) isToken(given string) bool {
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(o.AdminToken))
	return hmac.Equal(got[:], want[:])
}

func (o Options) hasBearer(request *http.Request) bool {
	scheme, token, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " ")
	return strings.EqualFold(scheme, "Bearer") && o.isToken(token)
}

// session is a time of expiry, signed with the admin token. Nothing is stored,
// so it holds on every replica, and a new token ends all sessions.
func (o Options) session(expires int64) string {
	until := strconv.FormatInt(expires, 10)
	signature := hmac.New(sha256.New, []byte(o.AdminToken))
	signature.Write([]byte(sessionCookie + " " + until))
	return until + "." + hex.EncodeToString(signature.Sum(nil))
}

func (o Options) hasSession(request *http.Request, now time.Time) bool {
	cookie, err := request.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	until, _, _ := strings.Cut(cookie.Value, ".")
	expires, err := strconv.ParseInt(until, 10, 64)
	return err == nil && now.Unix() < expires && hmac.Equal([]byte(cookie.Value), []byte(o.session(expires)))
}

func (s server) logIn(c echo.Context) error {
	request := c.Request()
	request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, maxLoginForm)
	if !s.isToken(request.PostFormValue("token")) {
		s.Log.Warn("login refused", "from", request.RemoteAddr)
		return askForToken(c, true)
	}
	setSession(c, s.session(time.Now().Add(sessionLife).Unix()), int(sessionLife.Seconds()))
	return goHome(c)
}

func logOut(c echo.Context) error {
	setSession(c, "", -1)
	return goHome(c)
}

// setSession names no path, so the cookie covers the folder that a proxy
// serves the bot under.
func setSession(c echo.Context, value string, seconds int) {
	c.SetCookie(&http.Cookie{ //nolint:gosec // Secure would lock out a team that serves plain HTTP.
		Name: sessionCookie, Value: value, MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: c.Scheme() == "https",
	})
}

// goHome redirects to the project that was asked for. Like all the pages'
// links it is relative, for the sake of such a proxy.
func goHome(c echo.Context) error {
	home := "./"
	if project := c.QueryParam("project"); project != "" {
		home += "?project=" + url.QueryEscape(project)
	}
	return c.Redirect(http.StatusSeeOther, home)
}

type loginPage struct {
	Project string
	Refused bool
}

func askForToken(c echo.Context, refused bool) error {
	c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	return render(c, http.StatusUnauthorized, "login.html", loginPage{Project: c.QueryParam("project"), Refused: refused})
}
