package e2e

import (
	"fmt"
	"strings"
	"testing"

	"code.gitea.io/sdk/gitea"

	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// secretWord is in the title of each issue that must not stay on show.
const secretWord = "zeppelin"

// vault is a second public repository of a team. It has one sized issue for each of some stories.
type vault struct {
	*testbed.Repo
	t    *testing.T
	team *testbed.Team
}

func newVault(t *testing.T, team *testbed.Team, stories ...string) vault {
	t.Helper()
	repo, err := team.Owner.NewRepo(team.Repo.Owner, "vault")
	testbed.Check(t, err)
	testbed.Check(t, repo.AddCollaborator(team.Bot, gitea.AccessModeWrite))
	client := team.Owner.Client
	label := must(client.CreateLabel(repo.Owner, repo.Name, gitea.CreateLabelOption{Name: "sp/8", Color: "#cccccc"}))
	for _, story := range stories {
		must(client.CreateIssue(repo.Owner, repo.Name, gitea.CreateIssueOption{
			Title:  export.Title + " for the " + secretWord,
			Body:   story,
			Labels: []int64{label.ID},
			Closed: true,
		}))
	}
	return vault{Repo: repo, t: t, team: team}
}

// env returns the settings that put the vault and the team's own repository in one team.
func (v vault) env() []string {
	return []string{
		fmt.Sprintf("POINTBOT_PROJECTS=%s,%s", v.team.Repo, v.Repo),
		fmt.Sprintf("POINTBOT_TEAMS=core=%s/*", v.Owner),
	}
}

// mentions counts the comments in the team's own repository, and their earlier versions, that name the vault's issues.
func (v vault) mentions() int {
	v.t.Helper()
	count := 0
	for _, text := range []string{secretWord, v.String()} {
		found, err := testbed.SharedGitea(v.t).CountVersions(v.t.Context(), v.team.Repo, text)
		testbed.Check(v.t, err)
		count += found
	}
	return count
}

func TestGiteaKeepsNoVersionOfACommentThatCitedAPrivateIssue(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	other := newVault(t, s.Team, export.Body)
	w := newWorld(t, s, append(other.env(), "POINTBOT_SWEEP=1s")...)
	w.run("import", other.String())
	w.start()
	s.Hook(w.bot.URL)
	issue := w.estimated(export)
	w.command(issue, scene.Maintainer, "/estimate explain")
	w.command(issue, scene.Maintainer, "/estimate 5")
	w.do(issue.Close)
	w.wantComment(issue, secretWord)

	testbed.Check(t, other.MakePrivate())
	testbed.Eventually(t, "the retraction", func() bool { return other.mentions() == 0 })
	w.idle()
	w.wantComment(issue, "The team's estimate", "The bot's estimate")
	w.wantPoints(issue, 5)
	if comments := issue.Look().By(scene.Bot); len(comments) != 2 {
		t.Errorf("the bot has the comments %+v", comments)
	}
}

// No webhook is set, and the issue is in no listing once it is hidden.
func TestJiraRetractsAnIssueThatALevelHidesFromTheBot(t *testing.T) {
	t.Parallel()
	scene.EachJira(t, func(t *testing.T, s *scene.Jira) {
		secret := s.Open(
			scene.Maintainer,
			scene.Draft{Title: export.Title + " " + secretWord, Body: export.Body, Points: 8},
		)
		s.Open(scene.Maintainer, scene.Draft{Title: export.Title + " weekly", Body: export.Body, Points: 5})
		w := newWorld(t, s, "POINTBOT_PROJECTS=SHOP", "POINTBOT_SWEEP=1s")
		w.run("import", "SHOP")
		w.start()
		issue := w.estimated(export)
		w.wantComment(issue, secretWord)
		before := w.comment(issue)

		s.Site.Update(string(scene.Maintainer), secret.ID(), func(f *jira.Fields) {
			f.Security = "Board"
			f.HiddenFromBot = true
		})
		testbed.Eventually(t, "the retraction", func() bool {
			return !strings.Contains(w.comment(issue).Text, secretWord)
		})
		w.wantComment(issue, "weekly (5 points)")
		if after := w.comment(issue); after.ID != before.ID {
			t.Errorf("the comment was replaced, and not edited: %+v", after)
		}
	})
}
