package web_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestAForecastHasTheTrendOfItsPage(t *testing.T) {
	t.Parallel()
	r := newRelease(t)
	shop := r.Served(r.Scene)
	r.storeOutlooks(shop.Subject(), shop)
	r.Pass(7 * 24 * time.Hour)
	added := r.File(scene.Draft{Title: "Card refunds", Points: 21})
	added.MoveTo(r.milestone)
	r.epic.Adopt(added)
	r.Settle()
	admin := r.admin()
	reporter := report.Reporter{Store: r.Store, Projects: r.Projects, Records: r.Records}

	for query, request := range map[string]forecast.Request{
		"milestone=Spring":      {Milestone: "Spring"},
		"epic=" + keyOf(r.epic): {Epic: r.epic.Key()},
	} {
		answer, err := reporter.ForecastOf(t.Context(), []projects.Project{shop}, request)
		testbed.Check(t, err)
		if answer.Trend == nil {
			t.Fatalf("%s has no trend", query)
		}
		r.Holds(card(admin.ok("GET /forecast?project=acme/shop&"+query), "trend"), answer.Trend.Text())
		r.Holds(answer.Markdown(), answer.Trend.Text(), "21 points were added")

		want, err := json.Marshal(answer.Trend)
		testbed.Check(t, err)
		address := "GET /api/v1/forecast?project=acme/shop&" + query
		r.Holds(admin.ok(address), `"trend":`+string(want))
		today := r.Now().Format(time.DateOnly)
		for _, change := range []string{"&points=3", "&share=0.5", without(r.form.Key()), "&at=" + today} {
			if strings.Contains(admin.ok(address+change), `"trend"`) {
				t.Errorf("%s%s has a trend", query, change)
			}
		}
	}
}

func TestATeamsForecastHasTheTeamsTrend(t *testing.T) {
	t.Parallel()
	r := newRelease(t)
	app := r.NewProject("acme/app")
	r.FileIn(app, scene.Maintainer, scene.Draft{Title: "Log in", Points: 3})
	r.Settle()
	team := []projects.Project{r.Served(app), r.Served(r.Scene)}
	r.forgetOutlooks()
	want, err := json.Marshal(r.keep(projects.TeamSubject(team), 7, 11, team...))
	testbed.Check(t, err)
	r.Holds(r.admin().ok("GET /api/v1/forecast?team=core&milestone=Spring"), `"trend":`+string(want))
	r.Holds(r.withLinkKey().ok("GET /api/v1/forecast?team=core&milestone=Spring"), `!"trend"`)
}
