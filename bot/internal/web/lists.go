package web

// This file serves the lists that the dashboard's figures link to.

import (
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/report"
	"pointbot/estimator/points"
)

const (
	// pageSize is how many rows each page of a list has.
	pageSize = 100
	// maxPage is the highest page number that is served. It keeps the offset of a page from overflowing.
	maxPage = 100_000
)

// pageNumber is the number of one of a list's pages. The first is 1.
type pageNumber int

// requestedPage returns the page that the parameter "page" asks for, or the first if it holds no number.
func requestedPage(c echo.Context) pageNumber {
	number, _ := strconv.Atoi(c.QueryParam("page"))
	return pageNumber(min(max(number, 1), maxPage))
}

// offset returns how many rows come before the page.
func (p pageNumber) offset() int {
	return (int(p) - 1) * pageSize
}

// rowsOfPage returns those of a list's rows that are on a page.
func rowsOfPage[Row any](rows []Row, page pageNumber) []Row {
	start := min(page.offset(), len(rows))
	end := min(page.offset()+pageSize, len(rows))
	return rows[start:end]
}

// paging holds the addresses of the pages before and after the one that is shown. Each is empty if there is none.
type paging struct {
	Previous string
	Next     string
}

func newPaging(c echo.Context, page pageNumber, totalRows int) paging {
	var links paging
	if page > 1 {
		links.Previous = pageAddress(c, page-1)
	}
	if totalRows > page.offset()+pageSize {
		links.Next = pageAddress(c, page+1)
	}
	return links
}

// pageAddress returns the request's own address, made relative, with another page number.
func pageAddress(c echo.Context, page pageNumber) string {
	query := maps.Clone(c.QueryParams())
	query.Set("page", strconv.Itoa(int(page)))
	return strings.TrimPrefix(c.Path(), "/") + "?" + query.Encode()
}

type issuesPage struct {
	Frame  frame
	Issues []report.Issue
	Paging paging
}

// showIssues lists the issues behind one of the dashboard's figures.
func (d Dashboard) showIssues(c echo.Context) error {
	shown, err := requestedSubject(c, d.Reporter.Projects)
	if err != nil {
		return err
	}
	if selection, isWorkList := requestedWorkList(c, shown.members); isWorkList {
		return d.showWorkList(c, shown, selection)
	}
	// The lists of estimates are by project.
	project, err := requestedProject(c, d.Reporter.Projects, access.View)
	if err != nil {
		return err
	}
	selection, title, err := requestedList(c)
	if err != nil {
		return err
	}
	page := requestedPage(c)
	// The next page's issues are read too, to find out whether there is a next page.
	issues, err := d.Reporter.List(c.Request().Context(), project, selection, page.offset()+2*pageSize)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, dashboardPages, "issues.html", issuesPage{
		Frame:  newFrame(c, title, project),
		Issues: rowsOfPage(issues, page),
		Paging: newPaging(c, page, len(issues)),
	})
}

// requestedList returns the issues that a request's query selects, and the title of their page. It uses the first
// parameter that has a valid value.
func requestedList(c echo.Context) (selection report.Selection, title string, err error) {
	standing := reconcile.Standing(c.QueryParam("standing"))
	switch standing {
	case reconcile.Blind, reconcile.Accepted, reconcile.Corrected, reconcile.Untouched:
		return report.Selection{Standing: standing}, report.Standing{Name: standing}.Meaning(), nil
	}

	confidence := points.Confidence(c.QueryParam("confidence"))
	switch confidence {
	case points.High, points.Medium, points.Low:
		title = "Scored estimates of " + string(confidence) + " confidence"
		return report.Selection{Scored: true, Confidence: confidence}, title, nil
	}

	switch c.QueryParam("list") {
	case "scored":
		return report.Selection{Scored: true}, "The estimates behind the verdict", nil
	case "attention":
		return report.Selection{Attention: true}, "Needs a person", nil
	default:
		const message = "There is no such list. Click a figure on the dashboard to see the issues behind it."
		return report.Selection{}, "", problem(http.StatusNotFound, message)
	}
}
