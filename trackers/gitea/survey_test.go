package gitea_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/google/go-cmp/cmp"

	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

// surveyPage is the page size of the surveyed server. It is small, so that a few items take several pages.
const surveyPage = 3

// surveyed is a team with several repositories, and an adapter that reaches Gitea through a proxy.
type surveyed struct {
	*testbed.Team
	t       *testing.T
	server  *testbed.Gitea
	tracker *gitea.Tracker
	// projects are those to survey, as they were when they were added.
	projects []trackers.Project
	// since lies after the issues of earlier tests, and after backdated ones.
	since time.Time
	// onRequest sees each of the adapter's requests first.
	onRequest func(*http.Request)
}

func newSurveyed(t *testing.T, server *testbed.Gitea) *surveyed {
	s := &surveyed{Team: server.NextTeam(t), t: t, server: server, onRequest: func(*http.Request) {}}
	site, err := url.Parse(server.URL)
	testbed.Check(t, err)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.onRequest(r)
		httputil.NewSingleHostReverseProxy(site).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	token, err := server.NewToken(s.Bot, "write:issue", "read:repository", "read:organization", "read:user")
	testbed.Check(t, err)
	s.tracker, err = gitea.New(gitea.Options{URL: proxy.URL, Token: token})
	testbed.Check(t, err)
	s.since = time.Now().Truncate(time.Second).Add(time.Second)
	<-time.After(time.Until(s.since))
	return s
}

// add makes a private repository of the team's organisation, in which the bot may write.
func (s *surveyed) add(name string) *testbed.Repo {
	repo, err := s.Owner.NewRepo(s.Repo.Owner, name)
	testbed.Check(s.t, err)
	testbed.Check(s.t, repo.AddCollaborator(s.Bot, sdk.AccessModeWrite))
	testbed.Check(s.t, repo.MakePrivate())
	s.include(repo)
	return repo
}

func (s *surveyed) include(repo *testbed.Repo) {
	project, err := s.tracker.Project(s.t.Context(), repo.String())
	testbed.Check(s.t, err)
	s.projects = append(s.projects, project)
}

func (s *surveyed) open(repo *testbed.Repo) *sdk.Issue {
	issue, _, err := s.server.Admin.Client.CreateIssue(repo.Owner, repo.Name, sdk.CreateIssueOption{Title: "Export"})
	testbed.Check(s.t, err)
	return issue
}

func (s *surveyed) edit(repo *testbed.Repo, options sdk.EditRepoOption) {
	_, _, err := s.Owner.Client.EditRepo(repo.Owner, repo.Name, options)
	testbed.Check(s.t, err)
}

// want makes a survey, and checks whether it shows each repository as "quiet" or "updated", or has it "left out".
func (s *surveyed) want(want map[string]string) trackers.Survey {
	s.t.Helper()
	survey, err := s.tracker.Survey(s.t.Context(), s.projects, s.since)
	testbed.Check(s.t, err)
	got := map[string]string{}
	for _, project := range s.projects {
		_, name, _ := strings.Cut(project.Name, "/")
		updated, isCovered := survey.Updated[project.ID]
		switch {
		case !isCovered:
			got[name] = "left out"
		case updated.IsZero():
			got[name] = "quiet"
		default:
			got[name] = "updated"
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Errorf("the survey (-want +got):\n%s", diff)
	}
	return survey
}

// A survey sees all public repositories, so these tests take turns on a server of their own.
func TestSurvey(t *testing.T) {
	t.Parallel()
	server := testbed.NewGitea(t, testbed.GiteaOptions{MaxPage: surveyPage})
	for name, test := range map[string]func(*surveyed){
		"finds updates":                    surveyFindsUpdates,
		"leaves out changed repositories":  surveyLeavesOutChangedRepositories,
		"leaves out a changed owner's":     surveyLeavesOutAChangedOwnersRepositories,
		"passes busy strangers by":         surveyPassesBusyStrangersBy,
		"distrusts results that shrink":    surveyDistrustsResultsThatShrink,
		"finds updates without the issues": surveyFindsUpdatesThatTheBotMayNotRead,
	} {
		t.Run(name, func(t *testing.T) { test(newSurveyed(t, server)) })
	}
	t.Run("takes no date in the future for the time", func(t *testing.T) {
		s := newSurveyed(t, server)
		repo := s.add("imported")
		present := s.open(repo)
		testbed.Check(t, server.Backdate(t.Context(), repo, s.open(repo).Index, -time.Hour))
		survey := s.want(map[string]string{"imported": "updated"})
		if !survey.Newest.Equal(present.Updated) {
			t.Errorf("the newest update is at %v, want %v", survey.Newest, present.Updated)
		}
	})
}

func surveyFindsUpdates(s *surveyed) {
	s.add("empty")
	openOld := func(repo *testbed.Repo) *testbed.Repo {
		testbed.Check(s.t, s.server.Backdate(s.t.Context(), repo, s.open(repo).Index, time.Hour))
		return repo
	}
	openOld(s.add("old"))
	commented := openOld(s.add("commented"))
	closed := openOld(s.add("closed"))
	archived := s.add("archived")
	s.open(archived)
	s.edit(archived, sdk.EditRepoOption{Archived: new(true)})
	for _, name := range []string{"open-source", "quiet-open-source"} {
		repo, err := s.Stranger.NewRepo(s.Stranger.Name, name)
		testbed.Check(s.t, err)
		s.include(repo)
	}
	s.open(&testbed.Repo{Owner: s.Stranger.Name, Name: "open-source"})
	withoutTheBot, err := s.Owner.NewRepo(s.Repo.Owner, "without-the-bot")
	testbed.Check(s.t, err)
	s.include(withoutTheBot)

	client := s.Owner.Client
	_, _, err = client.CreateIssueComment(commented.Owner, commented.Name, 1, sdk.CreateIssueCommentOption{Body: "Hi"})
	testbed.Check(s.t, err)
	_, _, err = client.EditIssue(closed.Owner, closed.Name, 1, sdk.EditIssueOption{State: new(sdk.StateClosed)})
	testbed.Check(s.t, err)
	s.want(map[string]string{
		"empty":             "quiet",
		"old":               "quiet",
		"commented":         "updated",
		"closed":            "updated",
		"archived":          "updated",
		"open-source":       "updated",
		"quiet-open-source": "quiet",
		"without-the-bot":   "quiet",
	})
}

func surveyLeavesOutChangedRepositories(s *surveyed) {
	s.add("same")
	s.edit(s.add("renamed"), sdk.EditRepoOption{Name: new("another")})
	s.edit(s.add("published"), sdk.EditRepoOption{Private: new(false)})
	s.edit(s.add("issues-off"), sdk.EditRepoOption{HasIssues: new(false)})
	s.add("restored")
	s.projects[len(s.projects)-1].Created = s.since.Add(-time.Hour).UTC()
	client := s.Owner.Client
	_, err := client.DeleteCollaborator(s.Repo.Owner, s.add("lost").Name, s.Bot.Name)
	testbed.Check(s.t, err)
	_, err = client.DeleteRepo(s.Repo.Owner, s.add("deleted").Name)
	testbed.Check(s.t, err)
	_, _, err = client.TransferRepo(s.Repo.Owner, s.add("moved").Name, sdk.TransferRepoOption{NewOwner: s.Owner.Name})
	testbed.Check(s.t, err)
	s.want(map[string]string{
		"same":       "quiet",
		"renamed":    "left out",
		"published":  "left out",
		"issues-off": "left out",
		"restored":   "left out",
		"lost":       "left out",
		"deleted":    "left out",
		"moved":      "left out",
	})
}

func surveyLeavesOutAChangedOwnersRepositories(s *surveyed) {
	s.include(s.Repo)
	s.want(map[string]string{"shop": "quiet"})
	_, err := s.Owner.Client.EditOrg(s.Repo.Owner, sdk.EditOrgOption{Visibility: sdk.VisibleTypeLimited})
	testbed.Check(s.t, err)
	s.want(map[string]string{"shop": "left out"})

	s.projects = nil
	s.include(s.Repo)
	s.open(s.Repo)
	s.want(map[string]string{"shop": "updated"})

	// The owner is searched for by name once the whole site's results take too many pages.
	for range surveyPage {
		s.open(s.Repo)
	}
	s.projects[0].Name = "former-name/shop"
	s.want(map[string]string{"shop": "left out"})
}

func surveyPassesBusyStrangersBy(s *surveyed) {
	s.add("quiet")
	s.open(s.add("updated"))
	busy, err := s.Stranger.NewRepo(s.Stranger.Name, "busy")
	testbed.Check(s.t, err)
	var last *sdk.Issue
	for range 4 * surveyPage {
		last = s.open(busy)
	}
	var searches int
	s.onRequest = func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/search") {
			searches++
		}
	}
	survey := s.want(map[string]string{"quiet": "quiet", "updated": "updated"})
	if searches != 2 || !survey.Newest.Equal(last.Updated) {
		s.t.Errorf("%d searches found %v as the newest update, want 2 and %v", searches, survey.Newest, last.Updated)
	}

	// Listing one project is cheaper than reading several pages about it.
	s.include(busy)
	s.want(map[string]string{"quiet": "quiet", "updated": "updated", "busy": "left out"})
}

func surveyDistrustsResultsThatShrink(s *surveyed) {
	s.open(s.add("on-the-second-page"))
	busy := s.add("busy")
	for range surveyPage {
		s.open(busy)
	}
	s.want(map[string]string{"on-the-second-page": "updated", "busy": "updated"})
	s.onRequest = func(r *http.Request) {
		if r.FormValue("page") == "2" && strings.HasSuffix(r.URL.Path, "/search") {
			if _, err := s.Owner.Client.DeleteIssue(busy.Owner, busy.Name, 1); err != nil {
				s.t.Error(err)
			}
		}
	}
	s.want(map[string]string{"on-the-second-page": "left out", "busy": "left out"})
}

// No list shows that the bot's team has lost its right to the issues alone. If the search then hid their updates, those
// would be missed.
func surveyFindsUpdatesThatTheBotMayNotRead(s *surveyed) {
	client := s.Owner.Client
	team, _, err := client.CreateTeam(s.Repo.Owner, sdk.CreateTeamOption{
		Name:                    "coders",
		Permission:              sdk.AccessModeWrite,
		Units:                   []sdk.RepoUnitType{sdk.RepoUnitCode},
		IncludesAllRepositories: true,
	})
	testbed.Check(s.t, err)
	_, err = client.AddTeamMember(team.ID, s.Bot.Name)
	testbed.Check(s.t, err)
	repo, err := s.Owner.NewRepo(s.Repo.Owner, "code-only")
	testbed.Check(s.t, err)
	testbed.Check(s.t, repo.MakePrivate())
	s.include(repo)
	s.open(repo)
	if s.tracker.CheckAccess(s.t.Context(), trackers.Project{ID: fmt.Sprint(repo.ID)}) == nil {
		s.t.Fatal("the bot can read the issues")
	}
	s.want(map[string]string{"code-only": "updated"})
}
