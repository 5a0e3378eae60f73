package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/projects"
)

// problem is an error whose words are for whoever asked.
func problem(status int, words string) error { return echo.NewHTTPError(status, words) }

// errNoProject is also for a project that the viewer may not see, so that nobody can tell the two apart.
var errNoProject = problem(http.StatusNotFound, "No such project. It may be misspelt, the bot may not have met it yet, or you may not have access to it.")

// projectOf returns the project that a request names, in which the viewer must have a role.
func projectOf(c echo.Context, directory *projects.Directory, role access.Role) (projects.Project, error) {
	visible, err := visibleProjects(c, directory)
	if err != nil {
		return projects.Project{}, err
	}
	project, err := projects.Find(visible, c.QueryParam("project"))
	if err != nil {
		return project, errNoProject
	}
	return project, require(c, role, project)
}

func visibleProjects(c echo.Context, directory *projects.Directory) ([]projects.Project, error) {
	all, err := directory.Refresh(c.Request().Context())
	return slices.DeleteFunc(all, func(p projects.Project) bool { return !viewerOf(c).May(access.View, p.Key()) }), err
}

func require(c echo.Context, role access.Role, project projects.Project) error {
	if viewerOf(c).May(role, project.Key()) {
		return nil
	}
	return problem(http.StatusForbidden, map[access.Role]string{
		access.Vote:   "You may look, but not vote. That takes the right to edit the project's issues, or a link for voting.",
		access.Lead:   "That takes the right to edit the project's issues, or a lead's link.",
		access.Manage: "Only the project's administrators manage its links.",
	}[role])
}

type problemPage struct {
	Frame frame
	Words string
}

// showError answers people with a page, and programs with JSON.
func (g gate) showError(err error, c echo.Context) {
	if c.Response().Committed || c.Request().Context().Err() != nil {
		return
	}
	refusal, known := errors.AsType[*echo.HTTPError](err)
	if !known {
		g.Log.Error("cannot make a page", "route", c.Path(), "error", err)
		refusal = echo.NewHTTPError(http.StatusServiceUnavailable, "The database or the tracker could not be used. The bot's log has the cause.")
	}
	path := c.Request().URL.Path
	if strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/webhooks/") {
		c.Echo().DefaultHTTPErrorHandler(refusal, c)
		return
	}
	page := problemPage{Frame: frame{Title: http.StatusText(refusal.Code), Viewer: viewerOf(c)}, Words: fmt.Sprint(refusal.Message)}
	if page.Frame.Root = strings.Repeat("../", max(0, strings.Count(path, "/")-1)); errors.Is(err, echo.ErrNotFound) {
		page.Words = "There is no page at this address."
	}
	_ = render(c, refusal.Code, gatePages, "problem.html", page) // Nobody is left to tell.
}
