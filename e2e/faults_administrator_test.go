package e2e

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"code.gitea.io/sdk/gitea"
	"github.com/google/go-cmp/cmp"

	"pointbot/internal/test/testbed"
)

// administer goes through an administrator's accidents while people file more
// issues. Nothing that was learned or scored before may be lost or changed.
func (r *faultRun) administer(team people) (lives []life) {
	const kept = `SELECT 'example ' || id, body FROM examples WHERE body <> '' AND NOT hidden
		UNION ALL SELECT 'score ' || id, standing || bot_points || ' ' || team_points FROM issues WHERE team_points > 0`
	r.importFile()
	before := pairs[string](r.t, r.tables, kept)
	file := func() {
		serial := 1000 + len(lives)
		l, err := team.live(rand.New(rand.NewPCG(*faultSeed, uint64(serial))), serial)
		testbed.Check(r.t, err)
		lives = append(lives, l)
	}
	noticed := func() {
		testbed.Eventually(r.t, "a failure on record", func() bool {
			return len(pairs[string](r.t, r.tables, `SELECT id, failure FROM projects WHERE failure <> ''`)) > 0
		})
	}

	r.proxy.NotFound.Store(true)
	file()
	noticed()
	r.proxy.NotFound.Store(false)
	r.settle()

	r.scene.SetAccess(false)
	noticed()
	r.scene.SetAccess(true)
	r.scene.RenameProject()
	file()
	r.settle()

	for _, id := range team.labels {
		label := must(r.team.Owner.Client.GetRepoLabel(r.team.Repo.Owner, r.team.Repo.Name, id))
		must(
			r.team.Owner.Client.EditLabel(
				r.team.Repo.Owner,
				r.team.Repo.Name,
				id,
				gitea.EditLabelOption{Name: new(strings.Replace(label.Name, "points/", "sp/", 1))},
			),
		)
	}
	for _, bot := range r.bots {
		bot.Kill()
	}
	r.bots[0].Env = append(r.bots[0].Env, "POINTBOT_POINTS_LABEL=sp/{n}")
	testbed.Check(r.t, r.bots[0].Start(r.t.Context()))
	r.bots[0].Run(r.t, "import", r.scene.Project()) // It reads every issue anew.
	file()
	r.settle()

	after := pairs[string](r.t, r.tables, kept)
	for key, was := range before {
		if diff := cmp.Diff(was, after[key]); diff != "" {
			r.t.Errorf("%s changed:\n%s", key, diff)
		}
	}
	return lives
}

func (r *faultRun) importFile() {
	file := filepath.Join(r.t.TempDir(), "history.csv")
	testbed.Check(
		r.t,
		os.WriteFile(file, []byte("story_id,title,story_points\nOLD-1,Mend the login screen,2\n"), 0o600),
	)
	if outcome := r.bots[0].Run(r.t, "import", r.scene.Project(), file); outcome.Status != 0 {
		r.t.Fatal(outcome.Stderr)
	}
}
