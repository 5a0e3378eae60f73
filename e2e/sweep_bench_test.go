package e2e

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pointbot/internal/test/testbed"
)

// BenchmarkSweep reports the requests of a quiet sweep over 300 repositories on a real Gitea, with those that look for
// new repositories. The baseline is the same bot while the search across repositories answers 404, so that it reads
// each repository on its own.
func BenchmarkSweep(b *testing.B) {
	const repositories = 300
	server := testbed.NewGitea(b, testbed.GiteaOptions{})
	team := server.NextTeam(b)
	quietRepositories(b, server, team, repositories-1) // The team has one already.
	log := newSweepLog(b, server.URL)
	bot := testbed.NewPointbot(b,
		"GITEA_URL="+log.url,
		"GITEA_TOKEN="+team.Bot.Token,
		"POINTBOT_PROJECTS="+team.Repo.Owner+"/*",
		"POINTBOT_MODEL=none",
		"POINTBOT_SWEEP=15s")
	testbed.Check(b, bot.Start(b.Context()))

	tables := openSQLite(b, filepath.Join(bot.Dir, "pointbot.db"))
	testbed.Eventually(b, "the cursors to pass the old issues", func() bool {
		var passed int
		row := tables.QueryRow(`SELECT count(*) FROM projects WHERE since > $1`, time.Now().Add(-time.Hour).UnixNano())
		testbed.Check(b, row.Scan(&passed))
		return passed == repositories
	})
	meanRequests := func(sweeps int) []float64 {
		requests := slices.Concat(log.next(b, sweeps)...)
		return []float64{float64(len(requests)) / float64(sweeps)}
	}
	surveyed := meanRequests(4)
	log.withoutSearch.Store(true)
	compare(b, "requests/sweep", surveyed, "per-project", meanRequests(2))
}
