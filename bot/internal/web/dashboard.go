package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/estimator/eval"
)

var dashboardPages = parsePages(template.FuncMap{
	"percent": report.Percent, "tone": tone, "lineChart": newLineChart, "errorBars": errorBars, "milestoneBars": milestoneBars,
}, "pages/dashboard/*.html")

// Dashboard shows how the bot does in a project.
type Dashboard struct {
	Reporter report.Reporter
	Log      *slog.Logger
}

func (d Dashboard) addTo(r routes) { r.pages.GET("/", d.show) }

// dashboardPage shows one project, so its time does not grow with their number.
type dashboardPage struct {
	Frame    frame
	Projects []projects.Project
	// Shown is nil if there is no project, or a Problem.
	Shown   *report.Project
	Problem string
}

func (d Dashboard) show(c echo.Context) error {
	page, err := d.dashboardPage(c.Request().Context(), viewerOf(c), c.QueryParam("project"))
	status := http.StatusOK
	switch {
	case errors.Is(err, projects.ErrUnknown):
		status, page.Problem = http.StatusNotFound, "No such project"
	case err != nil:
		d.Log.Error("cannot make the dashboard", "error", err)
		status, page.Problem = http.StatusServiceUnavailable, "The database could not be read. The bot's log has the cause."
	}
	page.Frame = frameOf(c, cmp.Or(page.Frame.Project.Name, "Dashboard"), page.Frame.Project)
	return render(c, status, dashboardPages, "dashboard.html", page)
}

// dashboardPage shows the named project, or else the one with most estimates.
func (d Dashboard) dashboardPage(ctx context.Context, viewer access.Viewer, name string) (page dashboardPage, err error) {
	all, err := d.Reporter.Projects.Refresh(ctx)
	page.Projects = slices.DeleteFunc(all, func(a projects.Project) bool { return !viewer.May(access.View, a.Key()) })
	if err != nil || len(page.Projects) == 0 {
		return page, err
	}
	activities, err := d.Reporter.Store.Activities(ctx)
	if err != nil {
		return page, err
	}
	busiest := slices.MaxFunc(page.Projects, func(a, b projects.Project) int { return activities[a.Key()].Estimates - activities[b.Key()].Estimates })
	activity, err := projects.Find(page.Projects, cmp.Or(name, busiest.Name))
	if err != nil {
		return page, err
	}
	shown, err := d.Reporter.Project(ctx, activity)
	if err == nil {
		page.Shown, page.Frame.Project = &shown, activity.Project
	}
	return page, err
}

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
