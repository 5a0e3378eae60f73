package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
)

const (
	sessionCookie = "pointbot_session"
	sessionLife   = 7 * 24 * time.Hour
	maxLoginForm  = 8 << 10
)

// Auth finds out who sends a request.
type Auth struct {
	// AdminToken guards the API and the dashboard. Without it they are off.
	AdminToken string
	Log        *slog.Logger
}

var loginPages = parsePages(nil, "pages/login.html")

func (a Auth) addTo(r routes) {
	r.public.GET("/login", goHome)
	r.public.POST("/login", a.logIn)
	r.public.POST("/logout", logOut)
}

const viewerKey = "viewer"

// viewerOf returns who sent a request to one of the pages.
func viewerOf(c echo.Context) access.Viewer {
	viewer, _ := c.Get(viewerKey).(access.Viewer)
	return viewer
}

func (a Auth) requireViewer(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !a.hasBearer(c.Request()) && !a.hasSession(c.Request(), time.Now()) {
			return askForToken(c, false)
		}
		c.Set(viewerKey, access.Viewer{Admin: true, ID: "admin", Name: "Admin"})
		return next(c)
	}
}

func (a Auth) requireBearer(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !a.hasBearer(c.Request()) {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
			return echo.NewHTTPError(http.StatusUnauthorized, "send the header Authorization: Bearer and POINTBOT_ADMIN_TOKEN")
		}
		return next(c)
	}
}

// isToken compares digests, so that its time tells nothing of the token, not
// even the length.
func (a Auth) isToken(given string) bool {
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(a.AdminToken))
	return hmac.Equal(got[:], want[:])
}

func (a Auth) hasBearer(request *http.Request) bool {
	scheme, token, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " ")
	return strings.EqualFold(scheme, "Bearer") && a.isToken(token)
}

// session is a time of expiry, signed with the admin token. Nothing is stored,
// so it holds on every replica, and a new token ends all sessions.
func (a Auth) session(expires int64) string {
	until := strconv.FormatInt(expires, 10)
	signature := hmac.New(sha256.New, []byte(a.AdminToken))
	signature.Write([]byte(sessionCookie + " " + until))
	return until + "." + hex.EncodeToString(signature.Sum(nil))
}

func (a Auth) hasSession(request *http.Request, now time.Time) bool {
	cookie, err := request.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	until, _, _ := strings.Cut(cookie.Value, ".")
	expires, err := strconv.ParseInt(until, 10, 64)
	return err == nil && now.Unix() < expires && hmac.Equal([]byte(cookie.Value), []byte(a.session(expires)))
}

func (a Auth) logIn(c echo.Context) error {
	request := c.Request()
	request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, maxLoginForm)
	if !a.isToken(request.PostFormValue("token")) {
		a.Log.Warn("login refused", "from", request.RemoteAddr)
		return askForToken(c, true)
	}
	setSession(c, a.session(time.Now().Add(sessionLife).Unix()), int(sessionLife.Seconds()))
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
	Frame   frame
	Project string
	Refused bool
}

func askForToken(c echo.Context, refused bool) error {
	c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	return render(c, http.StatusUnauthorized, loginPages, "login.html", loginPage{Frame: frame{Title: "Log in"}, Project: c.QueryParam("project"), Refused: refused})
}
