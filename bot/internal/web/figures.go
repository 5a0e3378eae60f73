package web

import (
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/internal/planning/forecast"
)

// Figures gives the JSON of the commands report and forecast.
type Figures struct {
	Reporter report.Reporter
}

func (f Figures) addTo(r routes) {
	r.api.GET("/api/v1/report", f.report)
	r.api.GET("/api/v1/forecast", f.forecast)
}

func (f Figures) report(c echo.Context) error {
	figures, err := f.Reporter.Report(c.Request().Context(), c.QueryParam("project"))
	return answer(c, figures, err)
}

func (f Figures) forecast(c echo.Context) error {
	work, project := report.Work{Milestone: c.QueryParam("milestone")}, c.QueryParam("project")
	err := echo.QueryParamsBinder(c).Float64("points", &work.Points).BindError()
	if at := c.QueryParam("at"); at != "" && err == nil {
		work.At, err = time.ParseInLocation(time.DateOnly, at, time.Local)
	}
	if err != nil || project == "" || !(work.Points >= 0) || math.IsInf(work.Points, 0) {
		return problem(http.StatusBadRequest, "project is required, points must be a number from 0 up, and at a date such as 2027-01-04")
	}
	figures, err := f.Reporter.Forecast(c.Request().Context(), project, work)
	return answer(c, figures, err)
}

func answer[T any](c echo.Context, figures T, err error) error {
	switch {
	case errors.Is(err, projects.ErrUnknown), errors.Is(err, forecast.ErrNoSprint):
		return problem(http.StatusNotFound, err.Error())
	case err != nil:
		return err
	default:
		return c.JSON(http.StatusOK, figures)
	}
}
