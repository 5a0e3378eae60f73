package e2e

import (
	"slices"
	"testing"
	"time"

	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
)

func TestATokenWithoutTheScopeForSprintsStillGetsThem(t *testing.T) {
	t.Parallel()
	s := scene.NewJira(t, jira.Cloud)
	boardScopes := []string{"read:board-scope:jira-software", "read:project:jira"}
	s.Site.SetScopes(slices.Concat(jira.ClassicScopes, boardScopes)...)
	w := running(t, s, "POINTBOT_PROJECTS="+s.Project())
	issue := w.estimated(export)
	w.do(func() { issue.MoveTo(s.AddMilestone("Sprint 8", time.Now().AddDate(0, 0, 7))) })

	wantText(t, w.run("report", s.Project()), "Sprint 8")
	wantText(t, w.run("doctor"), "Create a token that also has", "read:sprint:jira-software")
	if failed := w.metric("tracker_errors_total"); failed > 0 {
		t.Errorf("%v visits or sweeps failed", failed)
	}
}
