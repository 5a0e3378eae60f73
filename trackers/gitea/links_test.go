package gitea_test

import (
	"strings"
	"testing"
	"time"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

const publicURL = "https://example.com/git"

func withPublicURL(tb testing.TB, address, token string) *gitea.Tracker {
	tb.Helper()
	tracker, err := gitea.New(gitea.Options{URL: address, PublicURL: publicURL + "/", Token: token})
	testbed.Check(tb, err)
	return tracker
}

func TestEveryAddressForAPersonStartsWithThePublicURL(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	tracker := withPublicURL(t, s.URL, s.Team.Bot.Token)
	issue, err := tracker.Issue(t.Context(), s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"}).ID())
	testbed.Check(t, err)
	milestoneID := s.AddMilestone("March", time.Now())
	milestones, err := tracker.Milestones(t.Context(), issue.Project)
	testbed.Check(t, err)
	authorize, token, _ := tracker.OAuth()
	repository := publicURL + "/" + s.Project()
	for got, want := range map[string]string{
		issue.URL:                         repository + "/issues/1",
		milestones[0].URL:                 repository + "/milestone/" + milestoneID,
		tracker.ProjectURL(issue.Project): repository + "/issues",
		authorize:                         publicURL + "/login/oauth/authorize",
		token:                             s.URL + "/login/oauth/access_token",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	_, refusal := withPublicURL(t, s.URL, "revoked").Self(t.Context())
	for _, advice := range []string{tracker.RegisterSteps("https://bot.example.com"), refusal.Error()} {
		if !strings.Contains(advice, publicURL+"/user/settings/applications") {
			t.Errorf("the advice is %q", advice)
		}
	}
}

func TestWithoutAPublicURLAnIssueKeepsTheAddressThatGiteaGives(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	tracker, err := gitea.New(gitea.Options{URL: testbed.NewProxy(t, s.URL).URL, Token: s.Team.Bot.Token})
	testbed.Check(t, err)
	issue, err := tracker.Issue(t.Context(), s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"}).ID())
	testbed.Check(t, err)
	if want := s.URL + "/" + s.Project() + "/issues/1"; issue.URL != want || tracker.Relink(want) != want {
		t.Errorf("the address is %s, and a stored one becomes %s, want %s", issue.URL, tracker.Relink(want), want)
	}
}

func TestRelink(t *testing.T) {
	tracker := withPublicURL(t, "http://gitea:3000", "unused")
	for stored, want := range map[string]string{
		"http://gitea:3000/acme/shop/issues/12":           publicURL + "/acme/shop/issues/12",
		"http://gitea:3000/acme/shop/milestone/3":         publicURL + "/acme/shop/milestone/3",
		"https://example.com/git/old/acme/shop/issues/12": publicURL + "/acme/shop/issues/12",
		"https://example.com/git/issues/issues/1":         publicURL + "/git/issues/issues/1",
		"https://example.com/somewhere/else/entirely":     "https://example.com/somewhere/else/entirely",
		"": "",
	} {
		if got := tracker.Relink(stored); got != want {
			t.Errorf("%q became %q, want %q", stored, got, want)
		}
	}
}

func FuzzRelink(f *testing.F) {
	f.Add("http://gitea:3000/acme/shop/issues/12")
	f.Add("///issues/")
	tracker := withPublicURL(f, "http://gitea:3000", "unused")
	f.Fuzz(func(t *testing.T, stored string) {
		once := tracker.Relink(stored)
		if once != stored && !strings.HasPrefix(once, publicURL+"/") {
			t.Errorf("%q became %q", stored, once)
		}
		if twice := tracker.Relink(once); twice != once {
			t.Errorf("%q became %q, and then %q", stored, once, twice)
		}
	})
}

func TestAMissingPublicURLIsNoticed(t *testing.T) {
	t.Parallel()
	o := newOrganisation(t)
	internal := testbed.NewProxy(t, o.server.URL).URL
	for _, c := range []struct {
		tracker *gitea.Tracker
		verdict trackers.Verdict
		text    string
	}{
		{o.as(o.Bot, o.server.URL), trackers.OK, o.server.URL},
		{o.as(o.Bot, internal), trackers.Warning, "Gitea gives its address as " + o.server.URL + ". Set GITEA_PUBLIC_URL"},
		{withPublicURL(t, internal, o.Bot.Token), trackers.OK, publicURL},
	} {
		got := findingOn("links", c.tracker.InspectSite(t.Context()))
		if got.Verdict != c.verdict || !strings.Contains(got.Text, c.text) {
			t.Errorf("got %+v, want %s with %q", got, c.verdict, c.text)
		}
	}
}
