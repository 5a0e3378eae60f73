package web

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/internal/planning/workload"
)

// Figures is the part of the API that serves the same JSON as `pointbot report` and `pointbot forecast`.
type Figures struct {
	Reporter   report.Reporter
	Milestones Milestones
}

func (f Figures) addTo(r routes) {
	r.api.GET("/api/v1/report", f.getReport)
	r.api.GET("/api/v1/forecast", f.getForecast)
}

func (f Figures) getReport(c echo.Context) error {
	name := c.QueryParam("project")
	if err := f.refreshMilestones(c.Request().Context(), name); err != nil {
		return err
	}
	figures, err := f.Reporter.Report(c.Request().Context(), name)
	if err != nil {
		return notFoundIfUnknown(err)
	}
	return c.JSON(http.StatusOK, figures)
}

func (f Figures) getForecast(c echo.Context) error {
	ctx := c.Request().Context()
	name := c.QueryParam("project")
	if name == "" {
		return problem(http.StatusBadRequest, "'project' is required")
	}
	all, err := f.Reporter.Projects.Refresh(ctx)
	if err != nil {
		return err
	}
	members, err := report.Named(all, name)
	if err != nil {
		return notFoundIfUnknown(err)
	}
	request, err := requestedForecast(c, members)
	if err != nil {
		return err
	}
	f.Milestones.Refresh(ctx, members...)
	figures, err := f.Reporter.ForecastOf(ctx, members, request)
	if err != nil {
		return notFoundIfUnknown(err)
	}
	return c.JSON(http.StatusOK, figures)
}

// refreshMilestones refreshes the milestones of the project or the team with a name, or of all projects if it is empty.
// If a tracker does not answer, the stored ones serve.
func (f Figures) refreshMilestones(ctx context.Context, name string) error {
	all, err := f.Reporter.Projects.Refresh(ctx)
	if err != nil {
		return err
	}
	f.Milestones.Refresh(ctx, projectsNamed(all, name)...)
	return nil
}

func projectsNamed(all []projects.Project, name string) []projects.Project {
	if name == "" {
		return all
	}
	named, _ := report.Named(all, name) // The reporter refuses an unknown name afterwards.
	return named
}

// notFoundIfUnknown gives the status 404 to an error about an unknown project or milestone. It returns any other error
// as it is.
func notFoundIfUnknown(err error) error {
	_, isAboutSprint := errors.AsType[workload.NameError](err)
	if isAboutSprint || errors.Is(err, projects.ErrUnknown) {
		return problem(http.StatusNotFound, err.Error())
	}
	return err
}
