package e2e

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"code.gitea.io/sdk/gitea"
	"github.com/joho/godotenv"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// The bot calls Gitea through a proxy, which stands for an address that browsers cannot reach.
func TestPeopleGetGiteasPublicAddress(t *testing.T) {
	t.Parallel()
	const public = "https://example.com/git"
	s := scene.NewGitea(t)
	internal := testbed.NewProxy(t, s.URL).URL
	s.Open(scene.Maintainer, scene.Draft{Title: "Export refunds as CSV", Body: export.Body, Points: 5})
	milestoneID := s.AddMilestone("March", time.Now().AddDate(0, 1, 0))
	milestone := public + "/" + s.Project() + "/milestone/" + milestoneID
	w := running(t, s, "GITEA_URL="+internal, withAdmin)
	w.run("import", s.Project())
	planned := w.estimated(export)
	w.do(func() { planned.MoveTo(milestoneID) })
	wantText(t, w.run("doctor"), "warning  gitea links", "Set GITEA_PUBLIC_URL")
	testbed.Check(t, w.bot.Stop())

	// All of the above was stored under the internal address, and no bot runs that could read it again.
	w.bot.Env = append(w.bot.Env, "GITEA_PUBLIC_URL="+public+"/")
	wantPublic := func(text string, addresses ...string) {
		t.Helper()
		wantText(t, text, addresses...)
		if strings.Contains(text, internal) {
			t.Errorf("the internal address is in:\n%s", text)
		}
	}
	issues := public + "/" + s.Project() + "/issues"
	wantPublic(w.run("report", "--format=json"), issues+"/2", milestone)

	w.bot.Env = append(w.bot.Env,
		"POINTBOT_URL="+w.bot.URL, "GITEA_OAUTH_CLIENT_ID=id", "GITEA_OAUTH_CLIENT_SECRET=secret")
	w.start()
	wantPublic(w.comment(w.estimated(scene.Draft{Title: "Export returns as CSV", Body: export.Body})).Text, issues+"/1")
	wantPublic(w.fetch(http.MethodGet, "/?project="+s.Project(), asAdmin, "").body, issues+`"`, milestone)

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, w.bot.URL+"/sign-in", nil)
	testbed.Check(t, err)
	response, err := http.DefaultTransport.RoundTrip(request) // It does not follow the redirect.
	testbed.Check(t, err)
	defer response.Body.Close()
	wantPublic(response.Header.Get("Location"), public+"/login/oauth/authorize?")
	wantPublic(response.Header.Get("Content-Security-Policy"), "form-action 'self' https://example.com")
}

func TestSetupFollowsAChangeOfThePagesAddress(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	server := testbed.SharedGitea(t)
	owner := s.Team.Owner
	w := newcomer(t, s)
	admin := "--gitea-admin-token=" + tokenWith(t, server, owner, "write:user")
	w.run("setup", "--url", testbed.NewProxy(t, s.URL).URL, "--public-url", s.URL, "--token", s.Team.Bot.Token,
		"--projects", s.Project(), "--model", "none", "--page-url", "https://old.example.com", admin)
	wantText(t, w.run("doctor"), "send browsers to "+s.URL+".", "back to https://old.example.com/signed-in")
	wantText(t, w.run("setup", admin), ".env is up to date", "Signing in is up to date")

	// Without the owner's token, setup can only say what to do.
	wantText(t, w.run("setup", "--page-url", w.bot.URL), "People cannot sign in", "--gitea-admin-token")
	wantText(t, w.diagnose(""), "another address than POINTBOT_URL", s.URL+"/user/settings/applications")

	w.start()
	w.awaitLog("people cannot sign in")
	testbed.Check(t, w.bot.Stop())

	// Setup must not end a secret that it could not replace.
	before := w.dotenv()
	env := w.bot.Env
	w.bot.Env = append(slices.Clone(env), "GITEA_OAUTH_CLIENT_SECRET="+before["GITEA_OAUTH_CLIENT_SECRET"])
	wantText(t, w.run("setup", admin), "is set outside .env")
	w.bot.Env = env
	wantText(t, w.diagnose(""), "another address than POINTBOT_URL")

	printed := w.run("setup", admin)
	wantText(t, printed, "Updated the OAuth2 application")
	if strings.Contains(printed, w.dotenv()["GITEA_OAUTH_CLIENT_SECRET"]) {
		t.Error("the new secret was printed")
	}
	applications, _, err := owner.Client.ListOauth2(gitea.ListOauth2Option{})
	testbed.Check(t, err)
	if len(applications) != 1 || !slices.Equal(applications[0].RedirectURIs, []string{w.bot.URL + "/signed-in"}) {
		t.Fatalf("the owner has %d applications, the first being %+v", len(applications), applications[0])
	}
	w.run("doctor")

	// A lost secret and a deleted application are replaced too.
	testbed.Check(t, godotenv.Write(before, w.dotenvPath()))
	wantText(t, w.diagnose(""), "GITEA_OAUTH_CLIENT_SECRET is not the OAuth2 application's secret")
	wantText(t, w.run("setup", admin), "Updated the OAuth2 application")
	_, err = owner.Client.DeleteOauth2(applications[0].ID)
	testbed.Check(t, err)
	wantText(t, w.diagnose(""), "No OAuth2 application has the id")
	wantText(t, w.run("setup", admin), "People can sign in at "+w.bot.URL)

	w.start()
	newBrowser(
		t,
	).newTab().
		signIn(w.bot.URL+"/?project="+url.QueryEscape(s.Project()), owner, http.StatusOK, s.Project())
}
