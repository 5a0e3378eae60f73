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
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/store"
	"pointbot/estimator/eval"
)

var dashboardPages = parsePages(template.FuncMap{
	"percent": report.Percent, "tone": tone, "lineChart": newLineChart, "errorBars": errorBars, "milestoneBars": milestoneBars,
}, "pages/dashboard/*.html")

// Dashboard shows how the bot does in a project.
type Dashboard struct {
	Store interface {
		Activities(ctx context.Context) ([]store.Activity, error)
	}
	Reporter report.Reporter
	Log      *slog.Logger
}

func (d Dashboard) addTo(r routes) { r.pages.GET("/", d.show) }

// dashboardPage shows one project, so its time does not grow with their number.
type dashboardPage struct {
	Frame    frame
	Projects []store.Activity
	// Shown is nil if there is no project, or a Problem.
	Shown   *report.Project
	Problem string
}

func (d Dashboard) show(c echo.Context) error {
	page, err := d.dashboardPage(c.Request().Context(), viewerOf(c), c.QueryParam("project"))
	status := http.StatusOK
	switch {
	case errors.Is(err, report.ErrUnknownProject):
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
	all, err := d.Store.Activities(ctx)
	page.Projects = slices.DeleteFunc(all, func(a store.Activity) bool { return !viewer.May(access.View, a.Key()) })
	if err != nil || len(page.Projects) == 0 {
		return page, err
	}
	busiest := slices.MaxFunc(page.Projects, func(a, b store.Activity) int { return a.Estimates - b.Estimates })
	activity, err := report.Find(page.Projects, cmp.Or(name, busiest.Name))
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
