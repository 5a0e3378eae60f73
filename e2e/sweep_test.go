package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"code.gitea.io/sdk/gitea"
	"github.com/ollama/ollama/api"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// The project, its issues and its milestones are each asked for.
func TestAQuietSweepCostsFiveRequests(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	s.Open(scene.Maintainer, scene.Draft{Title: export.Title, Points: 5})
	nextSecond()
	site, err := url.Parse(s.URL)
	testbed.Check(t, err)
	var requests, listings atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); strings.HasSuffix(r.URL.Path, "/issues") {
			listings.Add(1)
		}
		httputil.NewSingleHostReverseProxy(site).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	w := newWorld(t, s, "GITEA_URL="+proxy.URL, "POINTBOT_SWEEP=1s", "POINTBOT_PROJECTS="+s.Project())
	w.start()
	after := func(sweeps int64) (int64, int64) {
		until := listings.Load() + sweeps
		testbed.Eventually(t, "sweeps", func() bool { return listings.Load() >= until })
		w.idle()
		return requests.Load(), listings.Load()
	}
	requestsBefore, listingsBefore := after(2)
	requestsAfter, listingsAfter := after(3)
	if made, sweeps := requestsAfter-requestsBefore, listingsAfter-listingsBefore; made > 5*sweeps+3 {
		t.Fatalf("%d sweeps made %d requests", sweeps, made)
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
