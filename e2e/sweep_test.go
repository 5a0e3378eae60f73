package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"code.gitea.io/sdk/gitea"
	"github.com/ollama/ollama/api"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// A sweep asks for the project, its issues and its milestones.
func TestAQuietSweepCostsFiveRequests(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	s.Open(scene.Maintainer, scene.Draft{Title: export.Title, Points: 5})
	nextSecond()
	site, err := url.Parse(s.URL)
	testbed.Check(t, err)

	// Each sweep lists the milestones last, so that request ends a sweep's share of the log.
	var lock sync.Mutex
	var sweeps [][]string
	var requests []string
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lock.Lock()
		requests = append(requests, r.URL.Path)
		if strings.HasSuffix(r.URL.Path, "/milestones") {
			sweeps = append(sweeps, requests)
			requests = nil
		}
		lock.Unlock()
		httputil.NewSingleHostReverseProxy(site).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	w := newWorld(t, s, "GITEA_URL="+proxy.URL, "POINTBOT_SWEEP=1s", "POINTBOT_PROJECTS="+s.Project())
	w.start()

	nextSweeps := func(count int) [][]string {
		lock.Lock()
		sweeps = nil
		lock.Unlock()
		var seen [][]string
		testbed.Eventually(t, "sweeps", func() bool {
			lock.Lock()
			defer lock.Unlock()
			seen = slices.Clone(sweeps)
			return len(seen) >= count
		})
		return seen
	}
	nextSweeps(2)
	w.idle()
	// The first of these may hold the requests of the last visit.
	for _, sweep := range nextSweeps(4)[1:] {
		if len(sweep) > 5 {
			t.Errorf("a sweep made %d requests: %v", len(sweep), sweep)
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
