package gitea_test

import (
	"testing"
	"time"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// Gitea stores a due date as the end of that day in its own time zone. West of UTC, that is the next day in UTC.
func TestADueDayIsTheOneThatGiteaShows(t *testing.T) {
	t.Parallel()
	const zoneName = "America/Los_Angeles"
	zone, err := time.LoadLocation(zoneName)
	testbed.Check(t, err)
	s := scene.NewGiteaOn(t, testbed.NewGitea(t, testbed.GiteaOptions{TimeZone: zoneName}))
	tracker := connect(t, s)
	day := time.Date(2031, time.March, 14, 0, 0, 0, 0, time.UTC)
	endOfDay := time.Date(2031, time.March, 14, 23, 59, 59, 0, zone)
	opened := s.Open(scene.Maintainer, scene.Draft{Title: "Checkout", Epic: true})
	opened.SetDue(day)
	s.AddMilestone("Launch", endOfDay)

	epic, err := tracker.Issue(t.Context(), opened.ID())
	testbed.Check(t, err)
	if !epic.DueDay.Equal(day) {
		t.Errorf("the epic is due on %v", epic.DueDay)
	}
	milestones, err := tracker.Milestones(t.Context(), epic.Project)
	testbed.Check(t, err)
	if len(milestones) != 1 || !milestones[0].DueDay.Equal(day) || !milestones[0].Due.Equal(endOfDay) {
		t.Errorf("the milestones are %+v", milestones)
	}
}
