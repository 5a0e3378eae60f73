package web

import (
	"context"
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

var errForecastQuery = problem(
	http.StatusBadRequest,
	"'project' is required, 'points' must be a number from 0 up, and 'at' must be a date such as 2027-01-04",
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
	project := c.QueryParam("project")
	if project == "" {
		return errForecastQuery
	}
	work, err := requestedWork(c)
	if err != nil {
		return err
	}
	if err := f.refreshMilestones(c.Request().Context(), project); err != nil {
		return err
	}
	figures, err := f.Reporter.Forecast(c.Request().Context(), project, work)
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

// requestedWork reads what to forecast from the parameters "milestone", "points" and "at", which are all optional.
func requestedWork(c echo.Context) (forecast.Request, error) {
	work := forecast.Request{Milestone: c.QueryParam("milestone")}
	if err := echo.QueryParamsBinder(c).Float64("points", &work.Points).BindError(); err != nil {
		return forecast.Request{}, errForecastQuery
	}
	if work.Points < 0 || math.IsNaN(work.Points) || math.IsInf(work.Points, 0) {
		return forecast.Request{}, errForecastQuery
	}
	if date := c.QueryParam("at"); date != "" {
		at, err := time.ParseInLocation(time.DateOnly, date, time.Local)
		if err != nil {
			return forecast.Request{}, errForecastQuery
		}
		work.At = at
	}
	return work, nil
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
