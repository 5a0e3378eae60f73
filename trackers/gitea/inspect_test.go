package gitea_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// findingOn returns the finding with a subject, or the zero Finding.
func findingOn(subject string, findings []trackers.Finding) trackers.Finding {
	for _, finding := range findings {
		if finding.Subject == subject {
			return finding
		}
	}
	return trackers.Finding{}
}

func TestTheBotsAccountIsJudgedByItsAccessToIssues(t *testing.T) {
	t.Parallel()
	o := newOrganisation(t)
	testbed.Check(t, o.Repo.MakePrivate())
	project := o.projects(o.Repo)[0]
	for name, c := range map[string]struct {
		units grant
		want  trackers.Verdict
	}{
		"an issues editor":             {issuesEditor, trackers.OK},
		"a code writer":                {codeWriter, trackers.Broken},
		"a code writer without issues": {codeOnly, trackers.Broken},
		"an editor of pull requests":   {pullsEditor, trackers.Broken},
	} {
		bot := o.newUser()
		o.addTeam(bot, c.units)
		findings := o.as(bot, o.server.URL).Inspect(t.Context(), project, trackers.Needs{Writes: true})
		if got := findingOn("permissions", findings); got.Verdict != c.want {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}

func TestHiddenTeamsAreNamedThoughGiteaAnswersOnlyOnce(t *testing.T) {
	t.Parallel()
	o := newOrganisation(t)
	o.addTeam(o.newUser(), codeWriter)
	target, err := url.Parse(o.server.URL)
	testbed.Check(t, err)
	var asked sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, again := asked.LoadOrStore(r.URL.Path, true)
		if again && strings.HasSuffix(r.URL.Path, "/members") {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)

	findings := o.as(o.Bot, proxy.URL).Inspect(t.Context(), o.projects(o.Repo)[0], trackers.Needs{})
	got := findingOn("teams", findings)
	if got.Verdict != trackers.Warning || !strings.Contains(got.Text, "cannot edit issues: "+o.Repo.Owner) {
		t.Errorf("got %+v", findings)
	}
}
