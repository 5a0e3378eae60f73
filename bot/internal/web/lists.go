package web

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/report"
	"pointbot/estimator/points"
)

// pageSize is how many rows a page of a list has.
const pageSize = 100

// paging leads to the pages before and after.
type paging struct{ Before, After string }

// pageOf returns how many rows come before the page that is asked for.
func pageOf(c echo.Context) (skip int) {
	const mostPages = 100_000
	page, _ := strconv.Atoi(c.QueryParam("page")) // No number is the first page.
	return (min(max(page, 1), mostPages) - 1) * pageSize
}

func pagingOf(c echo.Context, skip, rows int) (p paging) {
	address := func(page int) string {
		query := maps.Clone(c.QueryParams())
		query.Set("page", strconv.Itoa(page))
		return c.Path()[1:] + "?" + query.Encode()
	}
	if skip > 0 {
		p.Before = address(skip / pageSize)
	}
	if rows > skip+pageSize {
		p.After = address(skip/pageSize + 2)
	}
	return p
}

type issuesPage struct {
	Frame  frame
	Issues []report.Issue
	Paging paging
}

// issues lists those behind one of the dashboard's figures.
func (d Dashboard) issues(c echo.Context) error {
	project, err := projectOf(c, d.Reporter.Projects, access.View)
	if err != nil {
		return err
	}
	which, title := selectionOf(c, project.Scale)
	if title == "" {
		return problem(http.StatusNotFound, "There is no such list. The dashboard's figures lead to their issues.")
	}
	skip := pageOf(c)
	issues, err := d.Reporter.List(c.Request().Context(), project, which, skip+2*pageSize)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, dashboardPages, "issues.html", issuesPage{
		Frame: frameOf(c, title, project), Issues: issues[min(skip, len(issues)):min(skip+pageSize, len(issues))], Paging: pagingOf(c, skip, len(issues)),
	})
}

// selectionOf returns no title for a query that names no list.
func selectionOf(c echo.Context, scale points.Scale) (which report.Selection, title string) {
	week, noWeek := time.ParseInLocation(time.DateOnly, c.QueryParam("week"), time.Local)
	size, _ := scale.Read(c.QueryParam("size"))
	standing, confidence := reconcile.Standing(c.QueryParam("standing")), points.Confidence(c.QueryParam("confidence"))
	switch {
	case c.QueryParam("milestone") != "":
		return report.Selection{Milestone: c.QueryParam("milestone")}, "Issues of the milestone"
	case slices.Contains([]reconcile.Standing{reconcile.Blind, reconcile.Accepted, reconcile.Corrected, reconcile.Untouched}, standing):
		return report.Selection{Standing: standing}, report.Standing{Name: standing}.Meaning()
	case noWeek == nil:
		return report.Selection{Week: week}, "Finished in the week from " + week.Format("2 January 2006")
	case size > 0:
		return report.Selection{Size: size}, "Lately finished issues of size " + scale.Name(size)
	case slices.Contains([]points.Confidence{points.High, points.Medium, points.Low}, confidence):
		return report.Selection{Scored: true, Confidence: confidence}, "Scored estimates of " + string(confidence) + " confidence"
	case c.QueryParam("list") == "scored":
		return report.Selection{Scored: true}, "The estimates behind the verdict"
	case c.QueryParam("list") == "attention":
		return report.Selection{Attention: true}, "Needs a person"
	default:
		return which, ""
	}
}

type milestonesPage struct {
	Frame      frame
	Milestones []report.Milestone
	Paging     paging
}

func (d Dashboard) milestones(c echo.Context) error {
	project, err := projectOf(c, d.Reporter.Projects, access.View)
	if err != nil {
		return err
	}
	skip := pageOf(c)
	milestones, count, err := d.Reporter.Milestones(c.Request().Context(), project.Key(), skip, pageSize)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, dashboardPages, "milestones.html", milestonesPage{frameOf(c, "Milestones", project), milestones, pagingOf(c, skip, count)})
}
