package web_test

import (
	"testing"
	"time"

	"pointbot/internal/test/testbed"
)

// seedTeam inserts $1 projects of 40 issues each, which are a day apart and end at the time $2, in sprints of 10. The
// issues of the last sprint are open, and have only the bot's points. The others are examples.
const seedTeam = `
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
	INSERT INTO projects (tracker, id, name, public, arrived, met)
	SELECT tracker, 'p' || i, 'core/p' || i, TRUE, arrived, met FROM n, projects;

	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
	INSERT INTO issues (
		tracker, id, project, issue_key, title, milestone_id,
		created, closed, closed_at,
		bot_points, confidence, team_points, tracker_points, team_set_at, standing,
		size_points, size_source)
	SELECT
		p.tracker, p.id || '/' || i, p.id, p.name || '#' || i,
		format('Change part%d of area%d in %s', i % 7, i % 3, p.id), (i - 1) / 10,
		$2 - (45 - i) * 86400000000000 - p.rowid, i <= 30, (i <= 30) * ($2 - (41 - i) * 86400000000000),
		5, 'low', (i <= 30) * (1 + i % 3), iif(i <= 30, 1 + i % 3, 5), i, iif(i <= 30, 'blind', 'untouched'),
		iif(i <= 30, 1 + i % 3, 5), iif(i <= 30, 'team', 'bot')
	FROM n, projects p WHERE p.name LIKE 'core/%';

	INSERT INTO milestones (tracker, project, id, name, url, created, starts, due, closed, closed_at)
	SELECT
		tracker, project, milestone_id, 'Sprint ' || milestone_id, '',
		min(created), 0, max(created) + 10 * 86400000000000, min(closed), max(closed_at)
	FROM issues GROUP BY project, milestone_id;

	INSERT INTO examples (tracker, id, project, seq, issue_key, url, created, body)
	SELECT tracker, id, project, -rowid, issue_key, '', created, json_object(
		'points', team_points,
		'created', strftime('%Y-%m-%dT%H:%M:%SZ', created / 1000000000, 'unixepoch'),
		'story', json_object('title', title))
	FROM issues WHERE team_points > 0`

// BenchmarkTeam times the report, the pages and a forecast for a team of 75 projects and for one of 300. A ratio of 4
// is linear.
func BenchmarkTeam(b *testing.B) {
	var admins []person
	for _, projects := range []int{75, 300} {
		s := newSite(b, "MODEL=none", "TEAMS=core=core/*")
		_, err := s.Tables.Exec(seedTeam, projects, s.Now().UnixNano())
		testbed.Check(b, err)
		admin := s.stranger()
		admin.header.Set("Authorization", "Bearer "+adminToken)
		s.Holds(admin.ok("GET /?team=core"), "core/p75")
		s.Holds(admin.ok("GET /bot?team=core"), "core/p75", "the bot was off by")
		admins = append(admins, admin)
	}
	for name, request := range map[string]string{
		"report":       "GET /api/v1/report?project=core",
		"all projects": "GET /api/v1/report",
		"team page":    "GET /?team=core",
		"team's bot":   "GET /bot?team=core",
		"dashboard":    "GET /",
		"forecast":     "GET /api/v1/forecast?project=core/p1",
	} {
		b.Run(name, func(b *testing.B) {
			var took [2]time.Duration
			for b.Loop() {
				for i, admin := range admins {
					began := time.Now()
					admin.ok(request)
					took[i] += time.Since(began)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[0].Seconds()*1000/float64(b.N), "ms/75")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms/300")
			b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "ratio")
		})
	}
}
