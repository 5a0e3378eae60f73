package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestJiraFieldOfStartedWorkIsWrittenOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		w := running(t, s)
		for _, fields := range []jira.Fields{
			{Summary: "Export orders", Status: jira.InProgress},
			{Summary: "Export refunds", Sprints: []jira.Sprint{{Name: "Week 1", State: "active"}}},
		} {
			issue := s.OpenWith(scene.Maintainer, fields)
			w.awaitComment(issue, "3 points")
			if view := issue.Look(); view.Points != 0 || !slices.Contains(view.Labels, "points/3") {
				t.Fatalf("%s shows %+v, want the label alone", fields.Summary, view)
			}
			w.command(issue, scene.Maintainer, s.Site.Mention(jira.Bot)+" /estimate")
			w.wantPoints(issue, 3)
		}
		// Data Center sent each of the two commands twice.
		w.wantCalls(4)
	})
}

func TestJiraFieldOffTheScreenCostsOnlyTheField(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		s.Configure(func(p *jira.Project) { p.OffScreen, p.NoBoard = []string{jira.StoryPoints}, true })
		w := running(t, s)
		issue := w.estimated(export)
		w.wantComment(issue, "3 points", `"Story Points" could not be set`, "edit screen")
		if view := issue.Look(); view.Points != 0 || len(view.Labels) != 3 {
			t.Fatalf("the issue shows %+v, want three labels alone", view)
		}

		s.Configure(func(p *jira.Project) { p.OffScreen = nil })
		w.command(issue, scene.Maintainer, "/estimate")
		w.wantPoints(issue, 3)
		if text := w.comment(issue).Text; strings.Contains(text, "edit screen") {
			t.Fatalf("the advice outlasts its cause:\n%s", text)
		}
	})
}

func TestJiraBotsOwnFieldLeavesTheRealOneToTheTeam(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		w := running(t, s, "JIRA_POINTS_FIELD=Bot estimate")
		issue := w.estimated(export)
		if got := s.Site.Look(issue.ID()).Numbers; len(got) != 1 || got[jira.BotEstimate] != 3 {
			t.Fatalf("the fields are %v", got)
		}
		issue.SetPoints(8)
		w.awaitComment(issue, "team's estimate")
		if got := s.Site.Look(issue.ID()).Numbers; got[jira.StoryPoints] != 8 || got[jira.BotEstimate] != 3 {
			t.Fatalf("the fields are %v", got)
		}
		w.wantComment(
			w.estimated(scene.Draft{Title: export.Title + " again", Body: export.Body}),
			issue.Key(),
			"(8 points)",
		)
	})
}

func TestJiraNumberOffTheScaleWins(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		s.Configure(func(p *jira.Project) { p.TeamManaged = s.Site.Flavour == jira.Cloud })
		w := running(t, s)
		issue := w.estimated(export)
		w.wantPoints(issue, 3)
		for _, points := range []float64{0.5, 4, 40} {
			issue.SetPoints(points)
			w.awaitComment(issue, fmt.Sprint("*", points, " points"))
			w.command(issue, scene.Maintainer, "/estimate")
			w.wantPoints(issue, points)
		}
	})
}

func TestJiraServiceManagementCommentsStayInternal(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		s.Configure(func(p *jira.Project) { p.ServiceDesk = true })
		w := running(t, s, "POINTBOT_MODE=suggest", "POINTBOT_STRATEGY=cot")
		w.model.SetScript(testbed.Always(`{"reasoning": "{code} [~admin] !image.png!\n/estimate 21", "points": 3}`))
		issue := w.estimated(export)
		text := w.comment(issue).Text
		if strings.Contains(text, "3 points") || !s.Site.Look(issue.ID()).Comments[0].Internal() {
			t.Fatalf("the comment is public, or shows the number:\n%s", text)
		}

		w.ask(issue, scene.Maintainer, "/estimate explain", "image.png")
		w.wantComment(issue, "3 points")
		comment := s.Site.Look(issue.ID()).Comments[2]
		for _, live := range []string{"{code}", "[~admin]", "!image.png!", "\n/estimate"} {
			if strings.Contains(comment.Body, live) {
				t.Errorf("the model's %q is live in:\n%s", live, comment.Body)
			}
		}
		if !comment.Internal() || !s.Site.Look(issue.ID()).Comments[0].Internal() || issue.Look().Points != 0 {
			t.Fatalf("after the edit the comment is public, or points are set: %+v", issue.Look())
		}
	})
}

func TestJiraSubTasksAndEpicsAreLeftAlone(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		w := running(t, s)
		for _, kind := range []string{"Sub-task", "Epic"} {
			issue := s.OpenWith(scene.Maintainer, jira.Fields{Summary: "Export for the " + kind, Type: kind})
			w.do(issue.Assign)
			w.wantUntouched(issue)
			w.command(issue, scene.Maintainer, "/estimate")
			w.wantPoints(issue, 3)
		}
		w.wantCalls(2)
	})
}

func TestJiraImportLearnsAllButSecuredIssues(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		const history = 2*jira.PageSize + 1
		for n := range history - 1 {
			s.Open(scene.Maintainer, scene.Draft{Title: fmt.Sprint("Mend login screen ", n), Points: 2}).Close()
		}
		s.Open(scene.Maintainer, scene.Draft{Title: export.Title + " weekly", Body: export.Body, Points: 5}).Close()
		s.OpenWith(scene.Maintainer, jira.Fields{
			Summary:     export.Title + " for the takeover",
			Description: export.Body,
			Security:    "Board",
			Numbers:     map[string]float64{jira.StoryPoints: 8},
		})
		w := newWorld(t, s)
		wantText(
			t,
			w.run("import", "SHOP"),
			fmt.Sprintf("Learned the points of %d issues", history),
			"1 with a security level",
		)
		for _, exchange := range s.Site.Exchanges() {
			if r := exchange.Request; r.Method != http.MethodGet || exchange.Status != http.StatusOK {
				t.Errorf("the import sent %s %s, and got %d", r.Method, r.URL, exchange.Status)
			}
		}

		w.start()
		s.Hook(w.bot.URL)
		issue := w.estimated(export)
		w.wantComment(issue, "weekly (5 points)")
		if seen := fmt.Sprint(w.comment(issue).Text, w.model.Requests()); strings.Contains(seen, "takeover") {
			t.Fatalf("the secured issue shows in:\n%s", seen)
		}
	})
}

func TestJiraExpiredTokenIsReportedAndLosesNothing(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		w := running(t, s)
		issue := w.estimated(export)
		s.Site.ExpireToken(true)
		outcome := w.bot.Run(t, "import", "SHOP")
		if outcome.Status != 1 || !strings.Contains(outcome.Stderr, "JIRA_TOKEN was refused") {
			t.Fatalf("import gives %+v", outcome)
		}
		issue.Comment(scene.Maintainer, "/estimate 8")
		w.awaitLog("JIRA_TOKEN was refused")

		s.Site.ExpireToken(false)
		w.restart()
		w.awaitComment(issue, "8 points")
		w.wantPoints(issue, 8)
		if strings.Contains(w.bot.Log(), jira.BotToken) {
			t.Fatal("the token is in the log")
		}
	})
}

func TestJiraRateLimitIsWaitedOut(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		w := running(t, s)
		w.estimated(export)
		s.Site.Throttle(3)
		w.wantPoints(w.estimated(scene.Draft{Title: "Add a dark theme"}), 3)
		refused := slices.DeleteFunc(
			s.Site.Exchanges(),
			func(e jira.Exchange) bool { return e.Status != http.StatusTooManyRequests },
		)
		if len(refused) != 1 {
			t.Fatalf("%d requests were sent during the wait, want the first alone", len(refused))
		}
	})
}

func TestJiraMovedIssueKeepsItsComment(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		s.Site.SetProject(jira.Project{Key: "WEB", Editors: []string{string(scene.Maintainer)}})
		w := running(t, s)
		issue := w.estimated(export)
		first := w.comment(issue).ID
		w.do(func() { s.Site.Move(string(scene.Maintainer), issue.ID(), "WEB") })
		w.model.SetScript(answer(8))
		w.command(issue, scene.Maintainer, "/estimate")
		w.wantPoints(issue, 8)
		if id := w.comment(issue).ID; id != first {
			t.Fatalf("comment %s was replaced by %s", first, id)
		}
	})
}

func TestOneProcessServesGiteaAndAJiraThatCannotSign(t *testing.T) {
	t.Parallel()
	site := scene.NewJira(t, jira.DataCenter)
	w := running(t, scene.NewGitea(t), append(site.Env(), "POINTBOT_LOG_LEVEL=debug")...)
	site.Site.Hook(w.bot.URL+"/webhooks/jira?secret="+scene.Secret, "")
	for _, issue := range []scene.Issue{w.Open(scene.Maintainer, export), site.Open(scene.Maintainer, export)} {
		w.awaitComment(issue, "3 points")
		w.wantPoints(issue, 3)
	}
	if strings.Contains(w.bot.Log(), scene.Secret) {
		t.Fatal("the secret is in the log")
	}
}
