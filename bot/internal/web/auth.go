package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
)

const maxForm = 8 << 10

// Auth says how people may get in.
type Auth struct {
	// AdminToken opens the API and every page.
	AdminToken string
	// URL is the bot's address, without a slash at its end. Links and signing in need it.
	URL string
	// SignIn is nil unless signing in is on.
	SignIn   *SignIn
	Store    *store.Store
	Projects *projects.Directory
	Log      *slog.Logger
}

// gate finds out who sends a request.
type gate struct {
	Auth
	guesses *throttle
	origins *http.CrossOriginProtection
}

func newGate(auth Auth) gate {
	g := gate{Auth: auth, guesses: newThrottle(), origins: http.NewCrossOriginProtection()}
	_ = g.origins.AddTrustedOrigin(originOf(auth.URL)) // Without a URL there is none to add.
	return g
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

var gatePages = parsePages(nil, "pages/login.html", "pages/problem.html", "pages/links.html")

func (g gate) addTo(r routes) {
	r.open.GET("/login", func(c echo.Context) error { return goTo(c, nextPage(c)) })
	r.open.POST("/login", g.logIn)
	r.open.POST("/logout", g.logOut)
	if g.URL != "" {
		r.open.GET("/link", g.openLink)
	}
	r.pages.GET("/links", g.showLinks)
	r.pages.POST("/links", g.changeLinks)
	if g.SignIn != nil {
		r.open.GET("/sign-in", g.startSignIn)
		r.open.GET(SignInPath, g.finishSignIn)
	}
}

func (g gate) guardForms(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		if g.origins.Check(request) != nil {
			return problem(http.StatusForbidden, "This form came from another site, so nothing was changed. If it did not, POINTBOT_URL must be the address in your browser.")
		}
		request.Body = http.MaxBytesReader(c.Response().Writer, request.Body, maxForm)
		return next(c)
	}
}

const viewerKey = "viewer"

// viewerOf returns who sent a request to one of the pages.
func viewerOf(c echo.Context) access.Viewer {
	viewer, _ := c.Get(viewerKey).(access.Viewer)
	return viewer
}

func (g gate) requireViewer(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		viewer, lapsed, err := g.identify(c)
		switch {
		case err != nil:
			return err
		case lapsed && c.Request().Header.Get(liveHeader) == "" && c.Path() != eventsPath:
			return g.renew(c)
		case lapsed || !viewer.Known():
			return g.askToLogIn(c, "")
		}
		c.Set(viewerKey, viewer)
		return next(c)
	}
}

// identify also reports whether the rights from signing in have run out.
func (g gate) identify(c echo.Context) (viewer access.Viewer, lapsed bool, _ error) {
	if admin, err := g.hasBearer(c); admin || err != nil {
		return access.Viewer{Admin: admin, ID: "admin", Name: "Admin"}, false, err
	}
	s, err := g.session(c)
	if err != nil {
		return viewer, false, err
	}
	viewer = access.Viewer{Admin: g.AdminToken != "" && s.Admin == g.adminProof(s.Voter), Roles: map[store.Key]access.Role{}}
	for _, id := range s.Links {
		link, err := g.Store.Link(c.Request().Context(), id)
		if err != nil {
			return access.Viewer{}, false, err
		}
		if link.ID != "" && g.URL != "" {
			viewer.Roles[link.Project] = max(viewer.Roles[link.Project], access.LinkRole(link.Role))
		}
	}
	switch {
	case s.User.ID != "" && g.SignIn != nil:
		viewer.ID, viewer.Name, lapsed = g.SignIn.Tracker+":"+s.User.ID, s.User.Login, !g.Store.Now().Before(s.RightsUntil)
		for id, role := range s.Roles {
			project := store.Key{Tracker: g.SignIn.Tracker, ID: id}
			viewer.Roles[project] = max(viewer.Roles[project], role)
		}
	case viewer.Admin:
		viewer.ID, viewer.Name = s.Voter, "Admin"
	case len(viewer.Roles) > 0:
		viewer.ID, viewer.Name, viewer.Guest = s.Voter, s.GuestName, true
	}
	return viewer, lapsed, nil
}

func (g gate) requireBearer(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if admin, err := g.hasBearer(c); err != nil {
			return err
		} else if !admin {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
			return echo.NewHTTPError(http.StatusUnauthorized, "send the header Authorization: Bearer and POINTBOT_ADMIN_TOKEN")
		}
		return next(c)
	}
}

func (g gate) hasBearer(c echo.Context) (bool, error) {
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return false, nil
	}
	return g.isToken(c, token)
}

// isToken compares digests, so that its time tells nothing of the token, not even the length.
func (g gate) isToken(c echo.Context, given string) (bool, error) {
	return g.guesses.try(c.Request(), func() bool {
		got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(g.AdminToken))
		return g.AdminToken != "" && hmac.Equal(got[:], want[:])
	})
}

// adminProof ties a session to the admin token, so that a new token ends it.
func (g gate) adminProof(voter string) string {
	signature := hmac.New(sha256.New, []byte(g.AdminToken))
	signature.Write([]byte(voter))
	return hex.EncodeToString(signature.Sum(nil))
}

func (g gate) logIn(c echo.Context) error {
	if right, err := g.isToken(c, c.Request().PostFormValue("token")); err != nil {
		return err
	} else if !right {
		g.Log.Warn("login refused", "from", c.Request().RemoteAddr)
		return g.askToLogIn(c, "That is not the admin token.")
	}
	s := session{Voter: rand.Text()}
	s.Admin = g.adminProof(s.Voter)
	if err := g.startSession(c, s); err != nil {
		return err
	}
	return goTo(c, nextPage(c))
}

func (g gate) logOut(c echo.Context) error {
	if err := g.endSession(c); err != nil {
		return err
	}
	return goTo(c, "")
}

// goTo redirects to one of the pages. Like all their links it is relative, so
// that a proxy can serve the bot under any path.
func goTo(c echo.Context, page string) error { return c.Redirect(http.StatusSeeOther, "./"+page) }

var ownPage = regexp.MustCompile(`^(|room|rooms|issues|milestones|links)(\?[\w%&=.+~*:/-]*)?$`)

// nextPage returns the page that was asked for before logging in, if that is one of ours.
func nextPage(c echo.Context) string {
	if project := c.QueryParam("project"); project != "" && c.Path() == "/login" {
		return "?project=" + url.QueryEscape(project)
	}
	next := c.QueryParam("next")
	if next == "" {
		// A room's forms are sent to addresses such as room-vote, with the query of their page.
		page, _, _ := strings.Cut(c.Path()[1:], "-")
		next = strings.TrimSuffix(page+"?"+c.QueryString(), "?")
	}
	return ownPage.FindString(next)
}

type loginPage struct {
	Frame         frame
	Next, Refusal string
	Token, SignIn bool
}

func (g gate) askToLogIn(c echo.Context, refusal string) error {
	c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	return render(c, http.StatusUnauthorized, gatePages, "login.html", loginPage{
		Frame: frame{Title: "Log in"}, Next: nextPage(c), Refusal: refusal, Token: g.AdminToken != "", SignIn: g.SignIn != nil,
	})
}
