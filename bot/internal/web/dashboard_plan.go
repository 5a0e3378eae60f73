package web

// This file serves the dashboard's first tab, which is about the work of a project or a team.

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/internal/planning/forecast"
)

// planCards is the data for the templates in plan.html that a project's page and a team's share.
type planCards struct {
	Subject subject
	report.Plan
}

type projectPlanPage struct {
	heading
	// Troubled has the project's name if the tab Bot tells of a problem.
	Troubled  []string
	Plan      planCards
	Attention report.Attention
	Sizes     forecast.Sizes
}

func (d Dashboard) showProjectPlan(c echo.Context, top heading) error {
	project := top.Subject.Project
	refreshMilestones(c, d.Milestones, project)
	ctx := c.Request().Context()
	backlog, err := d.Reporter.Backlog(ctx, project, c.QueryParam("milestone"))
	if err != nil {
		return explainNameError(err)
	}
	troubled, err := d.Reporter.Troubled(ctx, top.Subject.members)
	if err != nil {
		return err
	}
	top.Frame = newFrame(c, project.Name, project)
	return render(c, http.StatusOK, dashboardPages, "dashboard.html", projectPlanPage{
		heading:   top,
		Troubled:  troubled,
		Plan:      planCards{Subject: top.Subject, Plan: backlog.Plan},
		Attention: backlog.Attention,
		Sizes:     backlog.Sizes,
	})
}

type teamPlanPage struct {
	heading
	// Troubled names the projects whose tab Bot tells of a problem.
	Troubled []string
	Plan     planCards
	Members  []teamMember
}

// teamMember is one of a team's projects, with the forecast of its current milestone.
type teamMember struct {
	Name     string
	Forecast forecast.Forecast
}

// showTeamPlan adds up the work of those of a team's projects that the viewer may see.
func (d Dashboard) showTeamPlan(c echo.Context, top heading) error {
	members := top.Subject.members
	refreshMilestones(c, d.Milestones, members...)
	ctx := c.Request().Context()
	plan, err := d.Reporter.TeamPlan(ctx, members, c.QueryParam("milestone"))
	if err != nil {
		return explainNameError(err)
	}
	troubled, err := d.Reporter.Troubled(ctx, members)
	if err != nil {
		return err
	}
	top.Frame = newFrame(c, "Team "+top.Subject.Name, projects.Project{})
	page := teamPlanPage{heading: top, Troubled: troubled, Plan: planCards{Subject: top.Subject, Plan: plan}}
	for _, project := range members {
		current, err := d.Reporter.CurrentForecast(ctx, project)
		if err != nil {
			return err
		}
		page.Members = append(page.Members, teamMember{Name: project.Name, Forecast: current})
	}
	return render(c, http.StatusOK, dashboardPages, "team.html", page)
}
