package records_test

import (
	"database/sql"
	"fmt"
	"runtime"
	"testing"
	"time"

	"pointbot/internal/test/testbed"
)

// seed inserts $1 issues into each of $2 projects, in sprints of 100. Each has a past, and every other one has the
// bot's points. Each 50 issues have one parent, which is in the project "plans".
const seed = `
	WITH RECURSIVE
		n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1),
		p(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM p WHERE id < $2)
	INSERT INTO issues (
		tracker, id, project, issue_key, title, url, milestone_id, created, closed, closed_at, labels,
		size_source, size_points, bot_points, distribution, parent_id, past, estimates)
	SELECT
		'gitea', p.id || '/' || i, p.id, 'acme/shop#' || i, format('Change part%d of area%d', i % 997, i % 53),
		'https://git.example.com/acme/shop/issues/' || i, i / 100, i, TRUE, i, json_array('area/' || (i % 53)),
		iif(i % 2, 'team', 'bot'), 5, 5, '{"1":0.1,"2":0.1,"3":0.2,"5":0.3,"8":0.1,"13":0.1,"21":0.1}',
		'epic/' || p.id || '/' || (i / 50), '{"sizes":[{"until":"2027-03-01T09:00:00Z"}]}',
		json_object('padding', hex(zeroblob(400)))
	FROM p, n;

	INSERT INTO issue_links (tracker, issue, project, role, linked, linked_project)
	SELECT tracker, id, project, 'parent', parent_id, 'plans' FROM issues;

	INSERT INTO milestones (tracker, project, id, name, url, created, starts, due, closed, closed_at)
	SELECT DISTINCT tracker, project, milestone_id, 'Sprint ' || milestone_id, '', 1, 0, 2, TRUE, 2 FROM issues;

	INSERT INTO issues (tracker, id, project, issue_key, unsized)
	SELECT DISTINCT tracker, parent_id, 'plans', parent_id, TRUE FROM issues`

// BenchmarkRead times a read that follows a change, and reports the time and the memory of the first read. From the
// team of 75 to that of 300, a ratio of 4 is linear.
func BenchmarkRead(b *testing.B) {
	for _, size := range []struct{ projects, issues int }{{1, 100_000}, {75, 40}, {300, 40}} {
		b.Run(fmt.Sprint(size.projects, "x", size.issues), func(b *testing.B) {
			database := sqlite(b)
			p := newProcess(b, database)
			tables, err := sql.Open("sqlite", database)
			testbed.Check(b, err)
			defer tables.Close()
			_, err = tables.Exec(seed, size.issues, size.projects)
			testbed.Check(b, err)
			var team []string
			for i := range size.projects {
				team = append(team, fmt.Sprint(i+1))
			}

			began := time.Now()
			issues := len(p.read(team...).Issues)
			firstRead := time.Since(began)

			added := 0
			for b.Loop() {
				b.StopTimer()
				added++
				p.save(newIssue("1", fmt.Sprint("new/", added), "epic/1/0"))
				b.StartTimer()
				p.read(team...)
			}
			b.ReportMetric(firstRead.Seconds(), "s/first-read")
			withCache := heapBytes()
			p.reader = nil
			heap := withCache - heapBytes()
			b.ReportMetric(heap/float64(issues), "B/issue")
		})
	}
}

func heapBytes() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
