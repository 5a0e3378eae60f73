package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
)

const (
	mostLinkDays = 366
	// mostLinks is how many opened links a session remembers.
	mostLinks = 20
)

var errLink = fmt.Errorf("a link has the role view, vote or lead, and works for 1 to %d days", mostLinkDays)

// AddLink stores a link, and returns its address below the bot's.
func AddLink(ctx context.Context, db *store.Store, botURL string, project store.Key, role string, days int) (string, error) {
	if access.LinkRole(role) == access.None || days < 1 || days > mostLinkDays {
		return "", errLink
	}
	_, secret, err := db.AddLink(ctx, project, role, time.Duration(days)*24*time.Hour)
	return botURL + "/link?key=" + secret, err
}

// openLink redirects at once, so that the secret is the address of no page, and so no referrer.
func (g gate) openLink(c echo.Context) error {
	ctx := c.Request().Context()
	c.Response().Header().Set(echo.HeaderReferrerPolicy, "no-referrer")
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	link, err := g.Store.LinkBySecret(ctx, c.QueryParam("key"))
	if err != nil || link.ID == "" {
		return cmp.Or(err, problem(http.StatusNotFound, "This link has expired, or was revoked. Ask for a new one."))
	}
	s, err := g.session(c)
	if err != nil {
		return err
	}
	s.Voter, s.Links = cmp.Or(s.Voter, rand.Text()), append(slices.DeleteFunc(s.Links, func(id string) bool { return id == link.ID }), link.ID)
	s.Links = s.Links[max(0, len(s.Links)-mostLinks):]
	if _, err := g.Projects.Refresh(ctx); err != nil {
		return err
	}
	if err := g.startSession(c, s); err != nil {
		return err
	}
	page := "?project=" + url.QueryEscape(g.Projects.Get(link.Project).Name)
	if access.LinkRole(link.Role) >= access.Vote {
		page = "rooms" + page
	}
	return goTo(c, page)
}

type linksPage struct {
	Frame frame
	Links []store.Link
	// Made is the address of a new link, which is shown this once.
	Made string
	On   bool
}

func (g gate) showLinks(c echo.Context) error {
	project, err := projectOf(c, g.Projects, access.Manage)
	if err != nil {
		return err
	}
	return g.renderLinks(c, project, "")
}

func (g gate) renderLinks(c echo.Context, project projects.Project, made string) error {
	links, err := g.Store.Links(c.Request().Context())
	if err != nil {
		return err
	}
	links = slices.DeleteFunc(links, func(link store.Link) bool { return link.Project != project.Key() })
	return render(c, http.StatusOK, gatePages, "links.html", linksPage{Frame: frameOf(c, "Links", project), Links: links, Made: made, On: g.URL != ""})
}

func (g gate) changeLinks(c echo.Context) error {
	ctx := c.Request().Context()
	project, err := projectOf(c, g.Projects, access.Manage)
	if err != nil {
		return err
	}
	if id := c.FormValue("revoke"); id != "" || g.URL == "" {
		link, err := g.Store.Link(ctx, id)
		if err == nil && link.Project == project.Key() {
			_, err = g.Store.RevokeLink(ctx, id)
		}
		if err != nil {
			return err
		}
		return goTo(c, nextPage(c))
	}
	days, _ := strconv.Atoi(c.FormValue("days")) // No number is refused as 0 is.
	made, err := AddLink(ctx, g.Store, g.URL, project.Key(), c.FormValue("role"), days)
	if errors.Is(err, errLink) {
		return problem(http.StatusBadRequest, "Nothing was made: "+err.Error()+".")
	} else if err != nil {
		return err
	}
	return g.renderLinks(c, project, made)
}
