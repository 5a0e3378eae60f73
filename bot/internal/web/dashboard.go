package web

import (
	"errors"
	"html/template"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/estimator/eval"
	"pointbot/internal/planning/forecast"
	"pointbot/trackers"
)

var dashboardPages = parsePages(template.FuncMap{
	"percent": report.Percent, "chance": forecast.Chance, "tone": tone, "lineChart": newLineChart, "errorBars": errorBars, "milestoneBars": milestoneBars,
	"burnUp": newBurnUp, "velocity": newVelocityChart, "about": about,
}, "pages/dashboard/*.html")

// Dashboard shows a project's plan, and how the bot does there.
type Dashboard struct {
	Reporter report.Reporter
	Trackers map[string]trackers.Tracker
}

func (d Dashboard) addTo(r routes) {
	d.Reporter.HideSilent = true
	r.pages.GET("/", d.show)
	r.pages.GET("/issues", d.issues)
	r.pages.GET("/milestones", d.milestones)
}

// dashboardPage shows one project, so its time does not grow with their number.
type dashboardPage struct {
	Frame    frame
	Projects []projects.Project
	// Shown is nil if there is no project.
	Shown *report.Project
	// URL is that of the project's issues on its tracker, if it is known.
	URL string
}

// show shows the named project or team, or else the project with most estimates.
func (d Dashboard) show(c echo.Context) error {
	ctx, name := c.Request().Context(), c.QueryParam("project")
	visible, err := visibleProjects(c, d.Reporter.Projects)
	switch {
	case err != nil:
		return err
	case c.QueryParam("team") != "":
		return d.team(c, report.Members(visible, c.QueryParam("team")))
	case name == "" && len(visible) == 0:
		return render(c, http.StatusOK, dashboardPages, "dashboard.html", dashboardPage{Frame: frameOf(c, "Dashboard", projects.Project{})})
	}
	activities, err := d.Reporter.Store.Activities(ctx)
	if err != nil {
		return err
	}
	project, unknown := projects.Find(visible, name)
	if name == "" {
		project = slices.MaxFunc(visible, func(a, b projects.Project) int { return activities[a.Key()].Estimates - activities[b.Key()].Estimates })
	} else if unknown != nil {
		return errNoProject
	}
	shown, err := d.Reporter.Project(ctx, project, c.QueryParam("milestone"))
	if errors.Is(err, forecast.ErrNoSprint) {
		return problem(http.StatusNotFound, "No such milestone. It may have been deleted.")
	} else if err != nil {
		return err
	}
	page := dashboardPage{Frame: frameOf(c, project.Name, project), Projects: visible, Shown: &shown}
	if linker, ok := d.Trackers[project.Tracker].(trackers.Linker); ok {
		page.URL = linker.ProjectURL(project.Project.Project)
	}
	return render(c, http.StatusOK, dashboardPages, "dashboard.html", page)
}

type teamPage struct {
	Frame   frame
	Team    report.Team
	Members []member
}

type member struct {
	Name     string
	Forecast forecast.Forecast
}

// team shows only the members that the viewer may see.
func (d Dashboard) team(c echo.Context, members []projects.Project) error {
	ctx := c.Request().Context()
	if len(members) == 0 {
		return problem(http.StatusNotFound, "No such team. POINTBOT_TEAMS names the teams.")
	}
	team, err := d.Reporter.Team(ctx, members)
	if err != nil {
		return err
	}
	page := teamPage{Frame: frameOf(c, "Team "+team.Name, projects.Project{}), Team: team}
	for _, project := range members {
		ahead, err := d.Reporter.ForecastOf(ctx, project.Key(), report.Work{})
		if err != nil {
			return err
		}
		page.Members = append(page.Members, member{project.Name, ahead})
	}
	return render(c, http.StatusOK, dashboardPages, "team.html", page)
}

// part is a figure with the name of the project that its links lead to, which is empty on a team's page.
type part struct {
	Project string
	Figure  any
}

func about(project string, figure any) part { return part{project, figure} }

// tone is a verdict's class in the style sheet.
func tone(verdict eval.Verdict) string {
	switch verdict {
	case eval.Better:
		return "good"
	case eval.NoBetter:
		return "even"
	case eval.Worse:
		return "bad"
	default:
		return "unknown"
	}
}
