package web

// This file reads a question about a forecast from a request's query, for the API and for the pages.

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/projects"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/typed"
)

var errUndecodableQuery = problem(
	http.StatusBadRequest,
	"the address cannot be read: in a value, write % as %25, and a semicolon as %3B",
)

// requestedForecast returns what a query asks about the work of some projects. An empty parameter, which is what a
// form sends for an empty field, counts as absent. The error has the status 400.
func requestedForecast(c echo.Context, members []projects.Project) (forecast.Request, error) {
	// Echo drops a parameter that it cannot decode, such as share=60%, and another question would be answered.
	query, err := url.ParseQuery(c.QueryString())
	if err != nil {
		return forecast.Request{}, errUndecodableQuery
	}
	return readForecast(query, members)
}

// readForecast is requestedForecast for a query that has been decoded.
func readForecast(query url.Values, members []projects.Project) (forecast.Request, error) {
	request := forecast.Request{
		Milestone: query.Get("milestone"),
		Epic:      query.Get("epic"),
		Label:     query.Get("label"),
		Without:   typed.Keys(query["without"]),
	}
	var err error
	if text := query.Get("all"); text != "" {
		request.All, err = strconv.ParseBool(text)
		if err != nil {
			return forecast.Request{}, wrongParameter("all", fmt.Errorf("%q is neither true nor false", text))
		}
	}
	if text := query.Get("share"); text != "" {
		request.Share, err = typed.Share(text)
		if err != nil {
			return forecast.Request{}, wrongParameter("share", err)
		}
	}
	if text := query.Get("points"); text != "" {
		request.Points, err = typed.Points(text)
		if err != nil {
			return forecast.Request{}, wrongParameter("points", err)
		}
	}
	if text := query.Get("at"); text != "" {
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
