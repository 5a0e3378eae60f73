package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code.gitea.io/sdk/gitea"
	"github.com/google/go-cmp/cmp"
	"github.com/joho/godotenv"

	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// newcomer is a world whose bot has no settings but its address and the model's,
// and whose model server has no models.
func newcomer(t *testing.T, s scene.Scene) *world {
	t.Helper()
	model := testbed.NewFakeOllama(t, answer(3))
	model.SetModels()
	return &world{Scene: s, t: t, model: model, bot: testbed.NewPointbot(t, "OLLAMA_HOST="+model.URL)}
}

func (w *world) dotenvPath() string { return filepath.Join(w.bot.Dir, ".env") }

func (w *world) dotenv() map[string]string {
	w.t.Helper()
	values, err := godotenv.Read(w.dotenvPath())
	testbed.Check(w.t, err)
	return values
}

// exits runs a command that must end with a status, and returns all that it printed.
func (w *world) exits(status int, args ...string) string {
	w.t.Helper()
	outcome := w.bot.Run(w.t, args...)
	if outcome.Status != status {
		w.t.Fatalf(
			"pointbot %s exited with %d, want %d: %s%s",
			args[0],
			outcome.Status,
			status,
			outcome.Stdout,
			outcome.Stderr,
		)
	}
	return outcome.Stdout + outcome.Stderr
}

// diagnose runs doctor with one more setting, if any, and returns the lines that
// say what is broken.
func (w *world) diagnose(setting string, flags ...string) string {
	w.t.Helper()
	before := w.bot.Env
	defer func() { w.bot.Env = before }()
	if setting != "" {
		w.bot.Env = append(slices.Clone(before), setting)
	}
	lines := slices.Collect(strings.Lines(w.exits(1, append([]string{"doctor"}, flags...)...)))
	return strings.Join(
		slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "broken") }),
		"",
	)
}

func tokenWith(t *testing.T, server *testbed.Gitea, user *testbed.User, scopes string) string {
	t.Helper()
	var list []gitea.AccessTokenScope
	for scope := range strings.FieldsSeq(scopes) {
		list = append(list, gitea.AccessTokenScope(scope))
	}
	token, err := server.NewToken(user, list...)
	testbed.Check(t, err)
	return token
}

// giteaSetup returns setup's arguments, with tokens that have just the documented
// scopes. The last is the administrator's.
func giteaSetup(w *world, server *testbed.Gitea, team *testbed.Team) []string {
	return []string{
		"setup", "--url", server.URL, "--projects", team.Repo.String(), "--bot-url", w.bot.URL,
		"--token", tokenWith(w.t, server, team.Bot, "write:issue read:repository read:organization read:user"),
		"--gitea-admin-token=" + tokenWith(w.t, server, team.Owner, "write:repository write:organization"),
	}
}

type repoState struct {
	Labels          []*gitea.Label
	Hooks, OrgHooks []*gitea.Hook
}

func stateOf(t *testing.T, team *testbed.Team) (state repoState) {
	t.Helper()
	var err error
	state.Labels, _, err = team.Owner.Client.ListRepoLabels(
		team.Repo.Owner,
		team.Repo.Name,
		gitea.ListLabelsOptions{ListOptions: gitea.ListOptions{Page: -1}},
	)
	testbed.Check(t, err)
	state.Hooks, _, err = team.Owner.Client.ListRepoHooks(team.Repo.Owner, team.Repo.Name, gitea.ListHooksOptions{})
	testbed.Check(t, err)
	state.OrgHooks, _, err = team.Owner.Client.ListOrgHooks(team.Repo.Owner, gitea.ListHooksOptions{})
	testbed.Check(t, err)
	for _, hook := range slices.Concat(state.Hooks, state.OrgHooks) {
		slices.Sort(hook.Events)
	}
	return state
}

func commit(t *testing.T, team *testbed.Team, path, text string) {
	t.Helper()
	_, _, err := team.Owner.Client.CreateFile(
		team.Repo.Owner,
		team.Repo.Name,
		path,
		gitea.CreateFileOptions{Content: base64.StdEncoding.EncodeToString([]byte(text))},
	)
	testbed.Check(t, err)
}

func TestSetupThenServeOnGitea(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	w := newcomer(t, s)
	testbed.Check(t, os.WriteFile(w.dotenvPath(), []byte("# Ours\nPOINTBOT_SWEEP=1h\n"), 0o644))
	args := giteaSetup(w, testbed.SharedGitea(t), s.Team)
	admin := args[len(args)-1]
	printed := w.exits(0, args...)
	wantText(t, printed, "Created 14 labels", "Set a webhook", "Downloading", "ALLOWED_HOST_LIST")

	file, err := os.Stat(w.dotenvPath())
	testbed.Check(t, err)
	text, err := os.ReadFile(w.dotenvPath())
	testbed.Check(t, err)
	if file.Mode().Perm() != 0o600 || !strings.HasPrefix(string(text), "# Ours\nPOINTBOT_SWEEP=1h\n") ||
		strings.Contains(string(text), admin[len(admin)-20:]) {
		t.Errorf(".env has mode %v and the text:\n%s", file.Mode(), text)
	}
	for _, name := range []string{"GITEA_TOKEN", "GITEA_WEBHOOK_SECRET", "POINTBOT_ADMIN_TOKEN"} {
		if secret := w.dotenv()[name]; len(secret) < 32 || strings.Contains(printed, secret) {
			t.Errorf("%s is short, missing or printed", name)
		}
	}

	state, values := stateOf(t, s.Team), w.dotenv()
	for _, again := range [][]string{args, {"setup", admin}} {
		wantText(t, w.run(again...), ".env is up to date", "The webhook is up to date")
	}
	if diff := cmp.Diff(state, stateOf(t, s.Team)) + cmp.Diff(values, w.dotenv()); diff != "" || len(state.Hooks) != 1 {
		t.Errorf("the second run changed something:\n%s", diff)
	}

	w.start()
	commit(t, s.Team, "README.md", "The shop")
	issue := w.estimated(export)
	w.command(issue, scene.Stranger, "/estimate 1")
	w.wantPoints(issue, 3)
	w.command(issue, scene.Maintainer, "/estimate 8")
	w.wantPoints(issue, 8)
	if log := w.bot.Log(); strings.Contains(log, "required scope") || w.metric("tracker_errors_total") > 0 {
		t.Errorf("the documented scopes are not enough:\n%s", log)
	}
	healthy := w.exits(0, "doctor")
	wantText(t, w.exits(0, "doctor", admin), "It sends issue and comment events", "A test delivery arrived")
	if got := w.metric(`events_total{status="200"`); got != 3 {
		t.Errorf("%v deliveries were of no interest, want doctor's two pings and Gitea's test, but no real push", got)
	}
	wantText(
		t,
		healthy,
		"It is running",
		"All 14 are there",
		"A test delivery arrived",
		"estimated a trial story",
		"gCO2",
	)
	if strings.Contains(healthy, "warning") {
		t.Error("doctor warns of a sound installation")
	}
}

func TestDoctorNamesEachFaultOnGitea(t *testing.T) {
	t.Parallel()
	s, server := scene.NewGitea(t), testbed.SharedGitea(t)
	w := newcomer(t, s)
	args := giteaSetup(w, server, s.Team)
	admin := args[len(args)-1]
	wantText(t, w.diagnose(""), "run pointbot setup")
	w.run(args...)
	wantText(t, w.exits(0, "doctor"), "It is not running", "has no issue to announce")
	s.Open(scene.Maintainer, export)

	for setting, want := range map[string]string{
		"GITEA_TOKEN=wrong": "GITEA_TOKEN was refused",
		"GITEA_TOKEN=" + tokenWith(t, server, s.Team.Bot, "read:issue read:repository read:user"): "required=[write:issue]",
		"GITEA_TOKEN=" + s.Team.Stranger.Token:                                                    "Give the account write access",
		"GITEA_WEBHOOK_SECRET=wrong":                                                              "not the bot's GITEA_WEBHOOK_SECRET",
		"POINTBOT_MODEL=qwen-typo":                                                                "has no qwen-typo",
		"POINTBOT_PROJECTS=" + s.Project() + "s":                                                  "no repository",
		"POINTBOT_SWEEP=often":                                                                    "POINTBOT_SWEEP",
		"POINTBOT_GRID=Atlantis":                                                                  "POINTBOT_GRID",
		"POINTBOT_DATABASE=" + filepath.Join(w.bot.Dir, ".env"):                                   "POINTBOT_DATABASE",
	} {
		if broken := w.diagnose(setting); !strings.Contains(broken, want) || strings.Count(broken, "\n") != 1 {
			t.Errorf("with %s, want one fault with %q, got:\n%s", setting, want, broken)
		}
	}

	// A new secret reaches the webhook, and the running bot only by a restart.
	w.start()
	wantText(
		t,
		w.diagnose("GITEA_WEBHOOK_SECRET=wrong", admin),
		"The running bot does not accept",
		"made with another secret",
	)
	w.run("setup", "--new-secret", admin)
	wantText(t, w.diagnose("", admin), "Restart the bot", "wrong signature")
	w.restart()
	wantText(t, w.exits(0, "doctor", admin), "A test delivery arrived")

	hooks := stateOf(t, s.Team).Hooks
	if len(hooks) != 1 {
		t.Fatalf("the repository has %d webhooks, want 1", len(hooks))
	}
	_, err := s.Team.Owner.Client.EditRepoHook(
		s.Team.Repo.Owner,
		s.Team.Repo.Name,
		hooks[0].ID,
		gitea.EditHookOption{Events: []string{"push"}},
	)
	testbed.Check(t, err)
	wantText(t, w.diagnose("", admin), "lacks the events issues", "--bot-url "+w.bot.URL+" with")
	w.run("setup", "--bot-url", w.bot.URL, admin)

	commit(
		t,
		s.Team,
		".gitea/ISSUE_TEMPLATE/bug.md",
		"---\nname: Bug\nabout: A fault\nlabels: [bug, points/1]\n---\nWhat happened?\n",
	)
	w.bot.Env = append(w.bot.Env, "GITEA_TOKEN="+s.Team.Owner.Token)
	wantText(t, w.exits(0, "doctor"), `adds the label "points/1"`, "belongs to a person", "administers the repository")
}

func TestDoctorRecognisesBlockedHosts(t *testing.T) {
	t.Parallel()
	server := testbed.NewGitea(t, testbed.GiteaOptions{AllowedHosts: "external"})
	team, err := server.NewTeam("")
	testbed.Check(t, err)
	commit(t, team, "README.md", "The shop")
	w := newcomer(t, nil)
	args := giteaSetup(w, server, team)
	w.run(args...)
	w.start()
	wantText(
		t,
		w.diagnose("", args[len(args)-1]),
		"never arrived, though the bot answers",
		"ALLOWED_HOST_LIST = external,127.0.0.1 under both [webhook] and [security]",
	)
	wantText(t, server.Log(), "webhook can only call allowed HTTP servers")
}

func TestSetupAdoptsLabelsAndServesAnOrganisation(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	for _, label := range []string{"sp/3", "sp/5", "8 points"} {
		s.Open(scene.Maintainer, scene.Draft{Title: "Sized as " + label, Labels: []string{label}})
	}
	w := newcomer(t, s)
	all := s.Team.Repo.Owner + "/*"
	args := append(giteaSetup(w, testbed.SharedGitea(t), s.Team), "--projects", all, "--model", "none")
	wantText(t, w.exits(0, args...), "labels like sp/{n}", "3 issues with points")
	w.run(args...)
	state := stateOf(t, s.Team)
	if w.dotenv()["POINTBOT_POINTS_LABEL"] != "sp/{n}" || len(state.Labels) != 15 || len(state.Hooks) != 0 ||
		len(state.OrgHooks) != 1 {
		t.Errorf("got the pattern %q, %d labels, %d webhooks and %d of the organisation",
			w.dotenv()["POINTBOT_POINTS_LABEL"], len(state.Labels), len(state.Hooks), len(state.OrgHooks))
	}
	wantText(t, w.exits(0, "doctor"), "A test delivery arrived", "history alone")

	// A second tracker joins the first, in a mode of its own.
	site := scene.NewJira(t, jira.DataCenter).Site
	wantText(
		t,
		w.exits(0, "setup", "--url", site.URL, "--token", jira.BotToken, "--projects", "SHOP", "--mode", "shadow"),
		"No webhook was added",
	)
	if got := w.dotenv(); got["POINTBOT_PROJECTS"] != all+",SHOP" || got["POINTBOT_MODE"] != "SHOP=shadow" {
		t.Errorf("got the projects %q in the modes %q", got["POINTBOT_PROJECTS"], got["POINTBOT_MODE"])
	}
	wantText(t, w.exits(0, "doctor"), "the bot only polls")
}

func TestSetupWithoutAnAdministratorOrWithWrongAnswers(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	w := newcomer(t, s)
	args := giteaSetup(w, testbed.SharedGitea(t), s.Team)
	args = slices.Clip(args[:len(args)-1])
	wantText(t, w.exits(2, "setup"), "--url is missing")
	for _, test := range []struct {
		flag, value string
		status      int
		want        string
	}{
		{"--token", "wrong", 1, "GITEA_TOKEN was refused"},
		{"--token", s.Team.Stranger.Token, 1, "write access"},
		{"--projects", "nobody/*", 1, "no project that matches"},
		{"--mode", "loud", 2, "is not a mode"},
		{"--bot-url", "pointbot:8080", 2, "--bot-url must be"},
		{"--tracker", "trello", 2, "gitea or jira"},
	} {
		wantText(t, w.exits(test.status, append(args, test.flag, test.value)...), test.want)
	}
	if _, err := os.Stat(w.dotenvPath()); err == nil {
		t.Error("a run that was refused wrote .env")
	}

	wantText(t, w.exits(0, append(args, "--mode", "shadow")...), "Add Webhook", w.bot.URL+"/webhooks/gitea")
	if state := stateOf(t, s.Team); len(state.Labels)+len(state.Hooks) != 0 {
		t.Errorf("shadow mode without an administrator made %+v", state)
	}
	wantText(t, w.diagnose("", "--gitea-admin-token", s.Team.Owner.Token), "no webhook")
	wantText(t, w.exits(1, append(args, "--gitea-admin-token", "wrong")...), "--gitea-admin-token was refused")
	wantText(t, w.exits(2, "setup", "--url", w.model.URL), "--token is missing")

	_, err := s.Team.Repo.AddWebhook(w.bot.URL+"/webhooks/gitea", w.dotenv()["GITEA_WEBHOOK_SECRET"])
	testbed.Check(t, err)
	s.Open(scene.Maintainer, export)
	wantText(t, w.exits(0, "doctor"), "A test delivery arrived")
}

func TestSetupAndDoctorOnJira(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		w := newcomer(t, s)
		args := []string{
			"setup",
			"--url",
			s.Site.URL,
			"--user=" + s.Site.User(),
			"--token",
			jira.BotToken,
			"--projects",
			"shop",
			"--bot-url",
			w.bot.URL,
		}
		admin := []string{"--jira-admin-token", jira.AdminToken}
		if s.Site.Flavour == jira.Cloud {
			admin = append(admin, "--jira-admin-user", jira.AdminEmail)
		}
		doctor := append([]string{"doctor"}, admin...)
		wantText(t, w.exits(0, args...), "System > WebHooks")
		wantText(t, w.diagnose("", admin...), "SHOP webhook: There is none")
		w.run(slices.Concat(args, admin)...)
		w.run(slices.Concat([]string{"setup", "--new-secret"}, admin)...)
		hooks := s.Site.Webhooks()
		wantText(t, w.run(slices.Concat(args, admin)...), ".env is up to date", "The webhook is up to date")
		if len(hooks) != 1 || hooks[0].Secret != w.dotenv()["JIRA_WEBHOOK_SECRET"] ||
			fmt.Sprint(hooks) != fmt.Sprint(s.Site.Webhooks()) {
			t.Fatalf("the webhooks were %v and are %v", hooks, s.Site.Webhooks())
		}

		w.start()
		w.wantPoints(w.estimated(export), 3)
		wantText(t, w.exits(0, doctor...), "sends issue and comment events", `"Story Points" (`+jira.StoryPoints)
		wantText(t, w.exits(0, "doctor"), "Pass --jira-admin-token")
		wantText(t, w.diagnose("JIRA_TOKEN=wrong"), "JIRA_TOKEN was refused")
		wantText(
			t,
			w.diagnose("JIRA_WEBHOOK_SECRET=wrong", admin...),
			"does not accept JIRA_WEBHOOK_SECRET",
			"made with another secret",
		)
		wantText(t, w.diagnose("JIRA_POINTS_FIELD=Size"), `no field "Size"`)
		s.Configure(func(p *jira.Project) { p.OffScreen, p.NoBoard = []string{jira.StoryPoints}, true })
		wantText(t, w.diagnose(""), "edit screen")
		s.Configure(func(p *jira.Project) { p.BotOnlyComments = true })
		wantText(t, w.exits(1, "doctor"), "Without Edit Issues", "Without Assign Issues")
	})
}
