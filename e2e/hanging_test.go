package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestCommandsAreAnsweredWhileTheModelHangs(t *testing.T) {
	t.Parallel()
	// The model's time-out is far longer than the test's patience, so nothing here can have waited for it.
	w := running(t, scene.NewGitea(t), "POINTBOT_MODEL_CALLS=2", "POINTBOT_PARSER=parser", "POINTBOT_TIMEOUT=1h")
	release := w.model.Hold()
	defer release()
	var issues []scene.Issue
	for i := range 12 {
		issue := w.Open(scene.Maintainer, scene.Draft{Title: fmt.Sprint("Export report ", i), Body: export.Body})
		issue.Comment(scene.Maintainer, "/estimate")
		issues = append(issues, issue)
	}
	w.model.AwaitRequests(2)

	first := issues[0]
	last := issues[len(issues)-1]
	for _, issue := range []scene.Issue{first, last} {
		issue.Assign()
		issue.Comment(scene.Maintainer, "/estimate 5")
		issue.Comment(scene.Maintainer, "/estimate help")
		testbed.Eventually(t, "the points and the help on "+issue.Key(), func() bool {
			view := issue.Look()
			return view.Points == 5 && len(view.By(scene.Bot)) == 2
		})
	}
	w.wantCalls(2)

	release()
	w.settle()
	w.wantPoints(first, 5)
	w.wantComment(issues[1], "points")
	w.wantPoints(last, 5)
	testbed.Eventually(t, "both assignments in the log", func() bool {
		return strings.Count(w.bot.Log(), "msg=assigned") == 2
	})
	w.wantCalls(len(issues) + 2)
}
