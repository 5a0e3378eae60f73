package web

// This file serves the full lists of the rows that the dashboard cuts short.

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/report"
)

type milestonesPage struct {
	Frame      frame
	Subject    subject
	Milestones []report.Milestone
	Paging     paging
}

// showMilestones lists all the milestones of a project or a team.
func (d Dashboard) showMilestones(c echo.Context) error {
	shown, err := requestedSubject(c, d.Reporter.Projects)
	if err != nil {
		return err
	}
	refreshMilestones(c, d.Milestones, shown.members...)
	page := requestedPage(c)
	milestones, total, err := d.Reporter.Milestones(c.Request().Context(), shown.forReport(), page.offset(), pageSize)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, dashboardPages, "milestones.html", milestonesPage{
		Frame:      newFrame(c, "Milestones", shown.Project),
		Subject:    shown,
		Milestones: milestones,
		Paging:     newPaging(c, page, total),
	})
}

type rowsPage struct {
	Frame   frame
	Subject subject
	List    report.RowList
	Paging  paging
}

// rowReader returns one page of a list of rows.
type rowReader func(ctx context.Context, subject report.Subject, skip, limit int) (report.RowList, error)

func (d Dashboard) showEpics(c echo.Context) error {
	return d.showRows(c, d.Reporter.Epics, "Epics", "epics.html")
}

func (d Dashboard) showRisks(c echo.Context) error {
	return d.showRows(c, d.Reporter.Risks, "Late or at risk", "risks.html")
}

func (d Dashboard) showRows(c echo.Context, read rowReader, title, template string) error {
	shown, err := requestedSubject(c, d.Reporter.Projects)
	if err != nil {
		return err
	}
	// An epic without a due date has that of its milestone.
	refreshMilestones(c, d.Milestones, shown.members...)
	page := requestedPage(c)
	list, err := read(c.Request().Context(), shown.forReport(), page.offset(), pageSize)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, dashboardPages, template, rowsPage{
		Frame:   newFrame(c, title, shown.Project),
		Subject: shown,
		List:    list,
		Paging:  newPaging(c, page, list.Count),
	})
}

// linkedRow is a row with the address of its own page.
type linkedRow struct {
	report.Row
	Address string
}

// Linked gives each of the subject's rows the address of its page.
func (s subject) Linked(rows []report.Row) []linkedRow {
	linked := make([]linkedRow, len(rows))
	for i, row := range rows {
		linked[i] = linkedRow{Row: row, Address: s.pageOf(row.Kind, row.ID, row.Key).Address()}
	}
	return linked
}

// riskClass returns the CSS class that gives a risk its colour.
func riskClass(risk report.Risk) string {
	switch risk {
	case report.Late:
		return "bad"
	case report.AtRisk:
		return "even"
	default:
		return "unknown"
	}
}
