package work_test

import (
	"testing"

	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/work"
	"pointbot/internal/test/testbed"
)

// seedEpics inserts 100,000 issues into the project $2 of the tracker $1, one every ten minutes until the time $3. Each
// 50 have an epic whose comment has dates, and one in ten is open.
const seedEpics = `
	WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99999)
	INSERT INTO issues (
		tracker, id, project, issue_key, title, created, closed, closed_at, size_source, size_points, parent_id)
	SELECT $1, 'part/' || i, $2, 'part#' || i, 'A part', $3 - (i + 1000) * 600000000000,
		i % 10 > 0, iif(i % 10 > 0, $3 - i * 600000000000, 0), 'team', 3, 'epic/' || (i / 50)
	FROM n;

	INSERT INTO issue_links (tracker, issue, project, role, linked, linked_project)
	SELECT tracker, id, project, 'parent', parent_id, project FROM issues;

	INSERT INTO issues (tracker, id, project, issue_key, title, unsized, created, state)
	SELECT tracker, parent_id, project, parent_id, 'An epic', TRUE, min(created),
		'{"parent":{"is":true,"follows":true,' ||
		'"outlook":{"at":"2027-01-04T00:00:00Z","likely":"2027-02-01T00:00:00Z","sure":"2027-02-15T00:00:00Z"}}}'
	FROM issues GROUP BY parent_id`

// BenchmarkCheckOfCommentDates times the sweep's hourly check of a project with 100,000 issues and 2,000 open epics.
func BenchmarkCheckOfCommentDates(b *testing.B) {
	r := rig.New(b)
	project := r.Served(r.Scene)
	_, err := r.Tables.ExecContext(b.Context(), seedEpics, project.Tracker, project.ID, r.Now().UnixNano())
	testbed.Check(b, err)
	r.Restart()
	worker := work.New(r.Parts)
	defer worker.Close()
	_, err = r.Records.Read(b.Context(), project)
	testbed.Check(b, err)

	for b.Loop() {
		moved, err := worker.ParentsWithMovedDates(b.Context(), project)
		testbed.Check(b, err)
		if len(moved) != 2000 {
			b.Fatalf("%d dates have passed, want all 2,000", len(moved))
		}
	}
}
