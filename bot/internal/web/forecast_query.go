package web

// This file reads a question about a forecast from a request's query, for the API and for the pages.

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/projects"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/typed"
)

// requestedForecast returns what a query asks about the work of some projects. An empty parameter, which is what a
// form sends for an empty field, counts as absent. The error has the status 400.
func requestedForecast(c echo.Context, members []projects.Project) (forecast.Request, error) {
	request := forecast.Request{Milestone: c.QueryParam("milestone")}
	var err error
	if text := c.QueryParam("points"); text != "" {
		request.Points, err = typed.Points(text)
		if err != nil {
			return forecast.Request{}, wrongParameter("points", err)
		}
	}
	if text := c.QueryParam("at"); text != "" {
		request.At, err = typed.Day(text, projects.ZoneOf(members))
		if err != nil {
			return forecast.Request{}, wrongParameter("at", err)
		}
	}
	return request, nil
}

func wrongParameter(name string, err error) error {
	return problem(http.StatusBadRequest, fmt.Sprintf("%s: %v", name, err))
}
