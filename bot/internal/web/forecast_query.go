package web

// This file reads a question about a forecast from a request's query, for the API and for the pages.

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/projects"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/typed"
)

// requestedForecast returns what a query asks about the work of some projects. An empty parameter, which is what a
// form sends for an empty field, counts as absent. The error has the status 400.
func requestedForecast(c echo.Context, members []projects.Project) (forecast.Request, error) {
	request := forecast.Request{
		Milestone: c.QueryParam("milestone"),
		Epic:      c.QueryParam("epic"),
		Label:     c.QueryParam("label"),
		Without:   typed.Keys(c.QueryParams()["without"]),
	}
	var err error
	if text := c.QueryParam("all"); text != "" {
		request.All, err = strconv.ParseBool(text)
		if err != nil {
			return forecast.Request{}, wrongParameter("all", fmt.Errorf("%q is neither true nor false", text))
		}
	}
	if text := c.QueryParam("share"); text != "" {
		request.Share, err = typed.Share(text)
		if err != nil {
			return forecast.Request{}, wrongParameter("share", err)
		}
	}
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
	if err := request.Check(); err != nil {
		return forecast.Request{}, problem(http.StatusBadRequest, err.Error())
	}
	return request, nil
}

func wrongParameter(name string, err error) error {
	return problem(http.StatusBadRequest, fmt.Sprintf("%s: %v", name, err))
}
