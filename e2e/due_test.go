package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestADueDayIsTheSameEastAndWestOfGitea(t *testing.T) {
	t.Parallel()
	const giteasZone = "America/New_York"
	zone, err := time.LoadLocation(giteasZone)
	testbed.Check(t, err)
	s := scene.NewGiteaOn(t, testbed.NewGitea(t, testbed.GiteaOptions{TimeZone: giteasZone}))
	w := running(t, s, "POINTBOT_SWEEP=1s")
	milestoneDue := time.Date(time.Now().Year()+1, time.June, 12, 23, 59, 59, 0, zone)
	epicDue := milestoneDue.AddDate(0, 0, 7)
	epic := w.Open(scene.Maintainer, scene.Draft{Title: "A new checkout", Epic: true})
	story := w.Open(scene.Maintainer, scene.Draft{Title: "Pay by card", Points: 5})
	story.MoveTo(s.AddMilestone("Launch", milestoneDue))
	epic.Adopt(story)
	w.Open(scene.Maintainer, scene.Draft{Title: "Export orders", Points: 3}).Close()
	w.settle()

	dueOf := func(source string, group ...string) string {
		var answer struct{ Due string }
		printed := w.run(append([]string{"forecast", source, "--format=json"}, group...)...)
		testbed.Check(t, json.Unmarshal([]byte(printed), &answer))
		return answer.Due
	}
	nextSecond()
	epic.SetDue(epicDue)
	testbed.Eventually(t, "a sweep, as Gitea sends no webhook for a due date", func() bool {
		return dueOf(s.Project(), "--epic", epic.Key()) != ""
	})
	exported := filepath.Join(t.TempDir(), "history.csv")
	testbed.Check(t, os.WriteFile(exported, []byte(w.run("export", s.Project())), 0o600))

	for _, teamsZone := range []string{"Pacific/Honolulu", "Pacific/Auckland"} {
		w.restart("POINTBOT_TIME_ZONE=UTC," + s.Project() + "=" + teamsZone)
		for _, source := range []string{s.Project(), exported} {
			if got := dueOf(source, "--milestone", "Launch"); got != milestoneDue.Format(time.DateOnly) {
				t.Errorf("in %s, the milestone of %s is due on %s", teamsZone, source, got)
			}
			if got := dueOf(source, "--epic", epic.Key()); got != epicDue.Format(time.DateOnly) {
				t.Errorf("in %s, the epic of %s is due on %s", teamsZone, source, got)
			}
		}
	}
}
