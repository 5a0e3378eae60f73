package web_test

import (
	"database/sql"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/web"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/internal/testbed"
	"pointbot/trackers"
)

// seed makes $1 issues, six hours apart in $2 milestones. Half have their
// team's points and teach, and the rest the bot's; a fifth are open.
const seed = `
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
	INSERT INTO issues (tracker, id, project, issue_key, title, milestone, created, closed, bot_points, confidence, distribution, team_points, standing, estimates)
	SELECT 'gitea', i, '1', 'acme/shop#' || i, format('Change part%d of area%d for role%d', i % 997, i % 53, i % 11), 'Sprint ' || (i * $2 / ($1 + 1)),
		i * 21600000000000, i % 5 > 0, CASE i % 3 WHEN 0 THEN 2 WHEN 1 THEN 5 ELSE 13 END, 'low',
		'{"1":0.1,"2":0.1,"3":0.2,"5":0.3,"8":0.1,"13":0.1,"21":0.1}', i % 2 * (1 + i % 7), iif(i % 2, iif(i % 4 = 1, 'corrected', ''), 'untouched'),
		json_object('padding', hex(zeroblob(400)))
	FROM n;
	INSERT INTO examples (tracker, id, project, seq, issue_key, url, created, body)
	SELECT tracker, id, project, id, issue_key, '', created, json_object('points', team_points, 'anchored', json(iif(standing = '', 'false', 'true')),
		'created', strftime('%Y-%m-%dT%H:%M:%SZ', created / 1000000000, 'unixepoch'),
		'story', json_object('title', title, 'description', replace(hex(zeroblob(5)), '00', title || '. ')))
	FROM issues WHERE team_points > 0`

func dashboardOf(b *testing.B, issues, milestones int) (load func() time.Duration) {
	file := filepath.Join(b.TempDir(), "pointbot.db")
	db, err := store.Open(b.Context(), file)
	testbed.Check(b, err)
	b.Cleanup(func() { testbed.Check(b, db.Close()) })
	_, err = db.Meet(b.Context(), "gitea", trackers.Project{ID: "1", Name: "acme/shop"}, time.Now())
	testbed.Check(b, err)
	raw, err := sql.Open("sqlite", file)
	testbed.Check(b, err)
	_, err = raw.ExecContext(b.Context(), seed, issues, milestones)
	testbed.Check(b, err)
	testbed.Check(b, raw.Close())

	directory, err := projects.Open(b.Context(), db, policy.Policy{})
	testbed.Check(b, err)
	engine, err := estimator.New(estimator.Options{Model: estimator.NoModel})
	testbed.Check(b, err)
	reporter := report.Reporter{Store: db, Projects: directory, History: learning.New(db, directory, engine)}
	routes := web.New(web.Parts{
		Auth:      web.Auth{AdminToken: "token", Store: db, Log: slog.Default()},
		Dashboard: web.Dashboard{Reporter: reporter},
	})
	return func() time.Duration {
		request, page := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer token")
		began := time.Now()
		routes.ServeHTTP(page, request)
		took := time.Since(began)
		if !strings.Contains(page.Body.String(), "the bot was off by") {
			b.Fatalf("status %d:\n%s", page.Code, page.Body)
		}
		return took
	}
}

// BenchmarkDashboard loads the page of 100,000 issues beside that of 10,000.
// With one milestone, every issue is summed.
func BenchmarkDashboard(b *testing.B) {
	for name, milestones := range map[string]int{"100 sprints": 100, "one milestone": 1} {
		b.Run(name, func(b *testing.B) {
			small, large := dashboardOf(b, 10_000, milestones), dashboardOf(b, 100_000, milestones)
			var smallTime, largeTime time.Duration
			for b.Loop() {
				smallTime += small()
				largeTime += large()
			}
			b.ReportMetric(smallTime.Seconds()*1000/float64(b.N), "ms/10k")
			b.ReportMetric(largeTime.Seconds()*1000/float64(b.N), "ms/100k")
			b.ReportMetric(largeTime.Seconds()/smallTime.Seconds(), "ratio")
		})
	}
}
