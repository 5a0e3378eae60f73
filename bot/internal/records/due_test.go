package records_test

import (
	"database/sql"
	"testing"
	"time"

	"pointbot/bot/internal/rig"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

var dueDay = time.Date(2031, time.March, 14, 0, 0, 0, 0, time.UTC)

func loadZone(tb testing.TB, name string) *time.Location {
	tb.Helper()
	zone, err := time.LoadLocation(name)
	testbed.Check(tb, err)
	return zone
}

func wantEndOfDueDay(tb testing.TB, what string, due time.Time, zone *time.Location) {
	tb.Helper()
	if got := due.In(zone).Format(time.DateTime); got != "2031-03-14 23:59:59" {
		tb.Errorf("in %s, %s is due at %s", zone, what, got)
	}
}

func TestADueDayIsTheSameInEveryZone(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, database string) {
		p := newProcess(t, database)
		epic := newIssue("1", "epic", "")
		epic.DueDay = dueDay
		p.save(epic, newIssue("1", "story", "epic"))
		endInBerlin := time.Date(2031, time.March, 14, 22, 59, 59, 0, time.UTC)
		testbed.Check(t, p.db.SetMilestones(t.Context(), p.key("1"), []trackers.Milestone{
			{ID: "1", Name: "Due on a day", Due: endInBerlin, DueDay: dueDay},
			{ID: "2", Name: "Due at a moment", Due: endInBerlin},
			{ID: "3", Name: "Never due"},
		}))

		// One reader serves each zone in turn, as it does a project and a team whose zones differ.
		earlier := map[*time.Location]*workload.Issue{}
		for _, name := range []string{"Pacific/Honolulu", "UTC", "Pacific/Auckland"} {
			zone := loadZone(t, name)
			member := p.members("1")[0]
			member.Zone = zone
			read, err := p.reader.Read(t.Context(), member)
			testbed.Check(t, err)
			earlier[zone] = read.Issues[0]
			wantEndOfDueDay(t, "the milestone", read.Milestones[0].Due, zone)
			isNeverDue := read.Issues[1].Due.IsZero() && read.Milestones[2].Due.IsZero()
			if !read.Milestones[1].Due.Equal(endInBerlin) || !isNeverDue {
				t.Errorf("in %s, the milestones are %+v, and the story is %+v", zone, read.Milestones, read.Issues[1])
			}
		}
		for zone, issue := range earlier {
			wantEndOfDueDay(t, "the epic", issue.Due, zone)
		}
	})
}

func TestAnEpicsDueDayFollowsTheTracker(t *testing.T) {
	const zoneName = "America/New_York"
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		epic := r.File(scene.Draft{Title: "Checkout", Epic: true})
		r.Sweep()
		epic.SetDue(dueDay)
		r.Sweep() // Gitea sends no webhook for a due date.
		wantEndOfDueDay(t, "the epic", find(t, readAll(r), epic).Due, loadZone(t, zoneName))
		family, err := r.Records.Family(t.Context(), epic.Stored)
		testbed.Check(t, err)
		wantEndOfDueDay(t, "the epic of a family", find(t, family, epic).Due, loadZone(t, zoneName))

		epic.SetDue(time.Time{})
		r.Sweep()
		if due := find(t, readAll(r), epic).Due; !due.IsZero() {
			t.Errorf("the epic is still due at %v", due)
		}
	}, "TIME_ZONE="+zoneName)
}

func TestAnUpgradeReadsTheEpicsThatAreDueAndWritesNothing(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		database := sqlite(t)
		r.Restart("DATABASE="+database, "TIME_ZONE=UTC")
		epic := r.File(scene.Draft{Title: "Checkout", Epic: true})
		story := r.File(rig.Export)
		epic.Adopt(story)
		r.File(scene.Draft{Title: "Search", Epic: true})
		epic.SetDue(dueDay)
		story.SetDue(dueDay)
		for range 3 {
			r.Pass(10 * time.Minute)
			r.Sweep()
		}
		forgetDueDays(t, database)
		r.Restart()
		before := len(r.Calls())

		r.Sweep()
		wantEndOfDueDay(t, "the epic", find(t, readAll(r), epic).Due, time.UTC)
		for _, call := range r.Calls()[before:] {
			if call.Method.Writes() || (call.Method == memory.Issue && call.IssueID != epic.ID()) {
				t.Errorf("the bot made the call %+v", call)
			}
		}
	})
}

// forgetDueDays leaves a database as the migration that adds the due days does.
func forgetDueDays(t *testing.T, database string) {
	t.Helper()
	db, err := sql.Open("sqlite", database)
	testbed.Check(t, err)
	_, err = db.Exec(`UPDATE issues SET due_day = 0; UPDATE projects SET listed = 1`)
	testbed.Check(t, err)
	testbed.Check(t, db.Close())
}
