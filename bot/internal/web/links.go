package web

// This file makes, opens and revokes links. A link is a secret address that gives whoever opens it a role in one
// project, so that people need no account.

import (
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
	maxLinkDays = 366
	// maxSessionLinks is how many opened links a session remembers. The one opened longest ago is forgotten first.
	maxSessionLinks = 20
)

var errInvalidLink = fmt.Errorf("a link has the role view, vote or lead, and works for 1 to %d days", maxLinkDays)

// AddLink stores a new link that gives a role in a project for some days, and returns the link's address.
func AddLink(
	ctx context.Context,
	db *store.Store,
	botURL string,
	project store.Key,
	role string,
	days int,
) (string, error) {
	if access.LinkRole(role) == access.None {
		return "", errInvalidLink
	}
	if days < 1 || days > maxLinkDays {
		return "", errInvalidLink
	}
	_, secret, err := db.AddLink(ctx, project, role, time.Duration(days)*24*time.Hour)
	if err != nil {
		return "", err
	}
	return botURL + "/link?key=" + secret, nil
}

// openLink adds a link to the browser's session, and redirects to the link's project. No page is served at the secret
// address itself, so a browser never passes that address on as a referrer.
func (g gate) openLink(c echo.Context) error {
	ctx := c.Request().Context()
	c.Response().Header().Set(echo.HeaderReferrerPolicy, "no-referrer")
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	link, err := g.Store.LinkBySecret(ctx, c.QueryParam("key"))
	if err != nil {
		return err
	}
	if link.ID == "" {
		return problem(http.StatusNotFound, "This link has expired, or was revoked. Ask for a new one.")
	}

	s, err := g.readSession(c)
	if err != nil {
		return err
	}
	if s.Voter == "" {
		s.Voter = rand.Text()
	}
	s.Links = withLink(s.Links, link.ID)
	// Another process may have added or renamed the project since this one last read the projects.
	if _, err := g.Projects.Refresh(ctx); err != nil {
		return err
	}
	if err := g.startSession(c, s); err != nil {
		return err
	}

	query := "?project=" + url.QueryEscape(g.Projects.Get(link.Project).Name)
	if access.LinkRole(link.Role) >= access.Vote {
		return redirect(c, "rooms"+query)
	}
	return redirect(c, query)
}

// withLink returns a session's link ids with one added or moved to the end, cut to the last maxSessionLinks.
func withLink(ids []string, id string) []string {
	ids = slices.DeleteFunc(ids, func(other string) bool { return other == id })
	ids = append(ids, id)
	if len(ids) > maxSessionLinks {
		return ids[len(ids)-maxSessionLinks:]
	}
	return ids
}

type linksPage struct {
	Frame frame
	Links []store.Link
	// NewAddress is the address of a link that was just made. Only its hash is stored, so it cannot be shown again.
	NewAddress string
	// LinksOn is false if POINTBOT_URL is not set, so that no link can be made.
	LinksOn bool
}

func (g gate) showLinks(c echo.Context) error {
	project, err := requestedProject(c, g.Projects, access.Manage)
	if err != nil {
		return err
	}
	return g.renderLinks(c, project, "")
}

func (g gate) renderLinks(c echo.Context, project projects.Project, newAddress string) error {
	links, err := g.Store.Links(c.Request().Context())
	if err != nil {
		return err
	}
	links = slices.DeleteFunc(links, func(link store.Link) bool { return link.Project != project.Key() })
	return render(c, http.StatusOK, gatePages, "links.html", linksPage{
		Frame:      newFrame(c, "Links", project),
		Links:      links,
		NewAddress: newAddress,
		LinksOn:    g.URL != "",
	})
}

// changeLinks takes both forms of the links page: the one that revokes a link, and the one that makes a new one.
func (g gate) changeLinks(c echo.Context) error {
	project, err := requestedProject(c, g.Projects, access.Manage)
	if err != nil {
		return err
	}
	if id := c.FormValue("revoke"); id != "" {
		return g.revokeLink(c, project, id)
	}
	if g.URL == "" {
		return g.answerForm(c, outcome{Page: linksAddress(project), Notice: failure("No link was made: links are off.")})
	}
	return g.makeLink(c, project)
}

// revokeLink revokes the link with an id, but only if it belongs to the project that the viewer manages.
func (g gate) revokeLink(c echo.Context, project projects.Project, id string) error {
	ctx := c.Request().Context()
	link, err := g.Store.Link(ctx, id)
	if err != nil {
		return err
	}
	if link.Project != project.Key() {
		text := "This project has no link " + shortLinkID(id) + ". It has expired, or was revoked already."
		return g.answerForm(c, outcome{Page: linksAddress(project), Notice: failure(text)})
	}
	if _, err := g.Store.RevokeLink(ctx, id); err != nil {
		return err
	}
	return g.answerForm(c, outcome{Page: linksAddress(project), Notice: success("The link " + id + " was revoked.")})
}

// shortLinkID cuts what a form gave as a link's id to the length of a real one.
func shortLinkID(id string) string {
	return fmt.Sprintf("%.8s", id)
}

func linksAddress(project projects.Project) string {
	return "links?project=" + url.QueryEscape(project.Name)
}

func (g gate) makeLink(c echo.Context, project projects.Project) error {
	days, _ := strconv.Atoi(c.FormValue("days")) // Text that is not a number becomes 0, which AddLink refuses.
	address, err := AddLink(c.Request().Context(), g.Store, g.URL, project.Key(), c.FormValue("role"), days)
	if errors.Is(err, errInvalidLink) {
		return problem(http.StatusBadRequest, "The form was refused: "+err.Error()+".")
	}
	if err != nil {
		return err
	}
	return g.renderLinks(c, project, address)
}
