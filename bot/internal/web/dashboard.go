package web

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/report"
	"pointbot/bot/internal/store"
	"pointbot/estimator/eval"
)

//go:embed pages assets
var files embed.FS

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"percent": report.Percent, "tone": tone, "lineChart": newLineChart, "errorBars": errorBars, "milestoneBars": milestoneBars,
}).ParseFS(files, "pages/*.html"))

// dashboardPage shows one project, so its time does not grow with their number.
type dashboardPage struct {
	Projects []store.Activity
	// Shown is nil if there is no project, or a Problem.
	Shown   *report.Project
	Problem string
}

func (s server) dashboard(c echo.Context) error {
	if !s.hasBearer(c.Request()) && !s.hasSession(c.Request(), time.Now()) {
		return askForToken(c, false)
	}
	page, err := s.dashboardPage(c.Request().Context(), c.QueryParam("project"))
	status := http.StatusOK
	switch {
	case errors.Is(err, report.ErrUnknownProject):
		status, page.Problem = http.StatusNotFound, "No such project"
	case err != nil:
		s.Log.Error("cannot make the dashboard", "error", err)
		status, page.Problem = http.StatusServiceUnavailable, "The database could not be read. The bot's log has the cause."
	}
	return render(c, status, "dashboard.html", page)
}

// dashboardPage shows the named project, or else the one with most estimates.
func (s server) dashboardPage(ctx context.Context, name string) (page dashboardPage, err error) {
	if page.Projects, err = s.Store.Activities(ctx); err != nil || len(page.Projects) == 0 {
		return page, err
	}
	busiest := slices.MaxFunc(page.Projects, func(a, b store.Activity) int { return a.Estimates - b.Estimates })
	activity, err := report.Find(page.Projects, cmp.Or(name, busiest.Name))
	if err != nil {
		return page, err
	}
	shown, err := report.Reporter{Store: s.Store, Modes: s.Policy.Modes}.Project(ctx, activity)
	if err == nil {
		page.Shown = &shown
	}
	return page, err
}

func render[Page loginPage | dashboardPage](c echo.Context, status int, name string, page Page) error {
	var html bytes.Buffer
	if err := pages.ExecuteTemplate(&html, name, page); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return c.HTMLBlob(status, html.Bytes())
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
