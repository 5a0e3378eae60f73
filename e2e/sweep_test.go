package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"code.gitea.io/sdk/gitea"
	"github.com/ollama/ollama/api"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// sweepLog is a proxy to Gitea that logs the paths of requests, sweep by sweep. The search across all repositories
// starts each sweep.
type sweepLog struct {
	url string
	// withoutSearch makes that search answer 404.
	withoutSearch atomic.Bool

	mu     sync.Mutex
	sweeps [][]string
}

const searchPath = "/api/v1/repos/issues/search"

func newSweepLog(tb testing.TB, server string) *sweepLog {
	site, err := url.Parse(server)
	testbed.Check(tb, err)
	forward := httputil.NewSingleHostReverseProxy(site)
	log := &sweepLog{sweeps: [][]string{nil}}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		log.add(r)
		if r.URL.Path == searchPath && log.withoutSearch.Load() {
			http.NotFound(w, r)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	tb.Cleanup(proxy.Close)
	log.url = proxy.URL
	return log
}

func (l *sweepLog) add(r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	query := r.URL.Query()
	if r.URL.Path == searchPath && query.Get("owner") == "" && query.Get("page") == "1" {
		l.sweeps = append(l.sweeps, nil)
	}
	last := len(l.sweeps) - 1
	l.sweeps[last] = append(l.sweeps[last], r.URL.Path)
}

func (l *sweepLog) soFar() [][]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.sweeps)
}

// next waits for some whole sweeps, and returns the paths of each one's requests.
func (l *sweepLog) next(tb testing.TB, count int) [][]string {
	tb.Helper()
	first := len(l.soFar())
	for ended := range count {
		testbed.Eventually(tb, "a sweep", func() bool { return len(l.soFar()) > first+ended+1 })
	}
	return l.soFar()[first : first+count]
}

// quietRepositories adds repositories to a team's organisation. Each has a milestone, and an issue that is a day old. A
// stranger then opens an issue in a repository of their own.
func quietRepositories(tb testing.TB, server *testbed.Gitea, team *testbed.Team, count int) []*testbed.Repo {
	tb.Helper()
	var repos []*testbed.Repo
	for n := range count {
		repo, err := team.Owner.NewRepo(team.Repo.Owner, fmt.Sprint("service-", n))
		testbed.Check(tb, err)
		testbed.Check(tb, repo.AddCollaborator(team.Bot, gitea.AccessModeWrite))
		_, _, err = team.Owner.Client.CreateMilestone(repo.Owner, repo.Name, gitea.CreateMilestoneOption{Title: "1.0"})
		testbed.Check(tb, err)
		testbed.Check(tb, server.Backdate(tb.Context(), repo, openIn(tb, repo, team.Owner), 24*time.Hour))
		repos = append(repos, repo)
	}
	foreign, err := team.Stranger.NewRepo(team.Stranger.Name, "notes")
	testbed.Check(tb, err)
	openIn(tb, foreign, team.Stranger)
	return repos
}

// openIn opens an issue, and returns its number.
func openIn(tb testing.TB, repo *testbed.Repo, by *testbed.User) int64 {
	tb.Helper()
	options := gitea.CreateIssueOption{Title: export.Title, Body: export.Body}
	issue, _, err := by.Client.CreateIssue(repo.Owner, repo.Name, options)
	testbed.Check(tb, err)
	return issue.Index
}

func TestTwoReplicasSweepCheaplyAndMissNothing(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	team := s.Team
	repos := quietRepositories(t, testbed.SharedGitea(t), team, 4)
	log := newSweepLog(t, s.URL)
	database := testbed.NewDatabase(t)
	var replicas []*world
	for range 2 {
		w := newWorld(t, s, "GITEA_URL="+log.url, "POINTBOT_DATABASE="+database, "POINTBOT_SWEEP=1s",
			"POINTBOT_PROJECTS="+team.Repo.Owner+"/*")
		w.start()
		replicas = append(replicas, w)
	}
	tables := openTables(t, "pgx", database)
	awaitRows := func(want int, query string, args ...any) {
		t.Helper()
		testbed.Eventually(t, query, func() bool {
			var got int
			testbed.Check(t, tables.QueryRow(`SELECT count(*) FROM `+query, args...).Scan(&got))
			return got == want
		})
	}
	awaitRows(len(repos)+1, `projects WHERE since > $1`, time.Now().Add(-time.Hour).UnixNano())
	for _, path := range slices.Concat(log.next(t, 3)...) {
		if path != searchPath && path != "/api/v1/user/repos" {
			t.Fatalf("a quiet sweep asked for %s", path)
		}
	}

	for _, w := range replicas {
		testbed.Check(t, w.bot.Stop())
	}
	openIn(t, repos[0], team.Owner)
	testbed.Check(t, repos[1].MakePrivate())
	_, _, err := team.Owner.Client.EditRepo(repos[2].Owner, repos[2].Name, gitea.EditRepoOption{Name: new("renamed")})
	testbed.Check(t, err)
	replicas[0].start()
	awaitRows(1, `issues WHERE bot_points = 3`)
	awaitRows(1, `projects WHERE NOT public`)
	awaitRows(1, `projects WHERE name LIKE '%/renamed'`)

	log.withoutSearch.Store(true)
	log.next(t, 1)
	openIn(t, repos[3], team.Owner)
	awaitRows(2, `issues WHERE bot_points = 3`)
	awaitRows(0, `projects WHERE failure <> '' OR lost_since > 0`)
}

// Without the search, a sweep asks for the project, its issues and its milestones.
func TestAQuietSweepWithoutTheSearchCostsFiveRequests(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	s.Open(scene.Maintainer, scene.Draft{Title: export.Title, Points: 5})
	nextSecond()
	log := newSweepLog(t, s.URL)
	log.withoutSearch.Store(true)
	w := newWorld(t, s, "GITEA_URL="+log.url, "POINTBOT_SWEEP=1s", "POINTBOT_PROJECTS="+s.Project())
	w.start()
	log.next(t, 1)
	w.idle()
	for _, sweep := range log.next(t, 3) {
		if afterSearch := sweep[1:]; len(afterSearch) > 5 {
			t.Errorf("a sweep made %d requests: %v", len(afterSearch), afterSearch)
		}
	}
}

func TestACommandAndAnotherProjectGoAheadOfAFlood(t *testing.T) {
	t.Parallel()
	s, other := scene.NewGitea(t), scene.NewGitea(t)
	testbed.Check(t, other.Team.Repo.AddCollaborator(s.Team.Bot, gitea.AccessModeWrite))
	w := running(t, s, "POINTBOT_MODEL_CALLS=1")
	other.Hook(w.bot.URL)
	calm := w.estimated(export)

	const flood = 32
	release := w.model.Hold()
	for range flood {
		s.Open(scene.Maintainer, scene.Draft{Title: "One of a flood of imported tickets"})
	}
	other.Open(scene.Maintainer, scene.Draft{Title: "Add a dark theme to the checkout"})
	testbed.Eventually(t, "a full queue", func() bool { return w.metric("queue_depth") == flood+1 })
	calm.Comment(scene.Maintainer, "/estimate 8")
	testbed.Eventually(t, "the command's label", func() bool { return calm.Look().Points == 8 })
	release()
	w.idle()

	// A project's first twenty waiting issues keep their place; the rest give way.
	place := slices.IndexFunc(w.model.Requests(), func(request api.ChatRequest) bool {
		return strings.Contains(request.Messages[len(request.Messages)-1].Content, "dark theme to the checkout")
	})
	if place < 0 || place > flood-5 {
		t.Fatalf("the other project's issue was number %d of %d", place, flood+1)
	}
}
