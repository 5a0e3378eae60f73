package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestAModelThatAddsNothingIsSparedAndTheFiguresSaySo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, scene.NewJira(t, jira.Cloud), withAdmin, "POINTBOT_TRIALS=50")
	w.model.SetScript(answer(21))
	const backlog = 20
	for i := range backlog {
		w.Open(scene.Maintainer, scene.Draft{Title: fmt.Sprint("Export list ", i, " as CSV")})
	}
	nextSecond()
	w.importHistory()
	w.start()
	testbed.Eventually(t, "the trials", func() bool {
		return strings.Count(w.bot.Log(), "tried the model on a past issue") == 50
	})

	const spared = "one new issue in ten"
	wantText(t, w.run("report", w.Project()), spared)
	wantText(t, w.run("report", w.Project(), "--format=json"), `"spared": true`)
	wantText(t, w.fetch(http.MethodGet, "/bot?project="+w.Project(), asAdmin, "").body, spared)

	before := len(w.model.Requests())
	wantText(t, w.run("backfill", w.Project(), "--yes"), fmt.Sprint("Estimated ", backlog, " issues"))
	if calls := len(w.model.Requests()) - before; calls > backlog/4 {
		t.Errorf("a backfill of %d issues made %d calls", backlog, calls)
	}

	request := fmt.Sprintf(`{"items": [{"title": "Export a list as CSV", "project": %q}]}`, w.Project())
	wantText(t, w.fetch(http.MethodPost, estimatesAPI, asAdmin, request).body, `"model_sp":21`)

	w.bot.Env = append(w.bot.Env, "POINTBOT_MODEL_USE=always")
	wantText(t, w.run("report", w.Project(), "--format=json"), `"adds_nothing": true`, `"spared": false`)
}
