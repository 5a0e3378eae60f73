package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"code.gitea.io/sdk/gitea"

	"pointbot/internal/testbed"
	"pointbot/internal/testbed/scene"
)

func TestACommandGetsItsThumbThoughItsVisitFails(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	site, err := url.Parse(s.URL)
	testbed.Check(t, err)
	var readsFail atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if readsFail.Load() && r.Method == http.MethodGet {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		httputil.NewSingleHostReverseProxy(site).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	w := running(t, s, "GITEA_URL="+proxy.URL)
	issue := w.estimated(export)

	release := w.model.Hold()
	command := issue.Comment(scene.Maintainer, "/estimate")
	w.model.AwaitRequests(2)
	readsFail.Store(true)
	release()
	testbed.Eventually(t, "a reaction", func() bool {
		return len(giteaGet[[]gitea.Reaction](t, s.Team.Owner, fmt.Sprintf("/repos/%s/issues/comments/%s/reactions", s.Project(), command))) == 1
	})
}
