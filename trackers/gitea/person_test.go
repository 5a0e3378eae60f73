package gitea_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "code.gitea.io/sdk/gitea"
	"golang.org/x/sync/errgroup"

	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

// grant is a team's access, by unit.
type grant map[string]string

var (
	writer        = grant{"repo.code": "write", "repo.issues": "write"}
	reader        = grant{"repo.code": "read", "repo.issues": "read"}
	codeWriter    = grant{"repo.code": "write", "repo.issues": "read"}
	codeOnly      = grant{"repo.code": "write"}
	issuesEditor  = grant{"repo.issues": "write"}
	pullsEditor   = grant{"repo.code": "write", "repo.pulls": "write", "repo.issues": "read"}
	wikiOnly      = grant{"repo.wiki": "read"}
	signInScopes  = []sdk.AccessTokenScope{"read:user", "read:repository", "read:issue"}
	accessInWords = []string{"no access", "reads", "edits", "administers"}
)

// organisation is a team's organisation on the shared Gitea, to which a test adds people and repositories.
type organisation struct {
	*testbed.Team
	tb     testing.TB
	server *testbed.Gitea
	made   int
}

func newOrganisation(tb testing.TB) *organisation {
	return &organisation{Team: testbed.NewTeam(tb), tb: tb, server: testbed.SharedGitea(tb)}
}

func (o *organisation) nextName() string {
	o.made++
	return fmt.Sprintf("%s-%d", o.Repo.Owner, o.made)
}

func (o *organisation) newUser() *testbed.User {
	user, err := o.server.NewUser(o.nextName())
	testbed.Check(o.tb, err)
	return user
}

func (o *organisation) newRepos(count int, private bool) []*testbed.Repo {
	repos := make([]*testbed.Repo, count)
	for i := range repos {
		var err error
		repos[i], err = o.Owner.NewRepo(o.Repo.Owner, o.nextName())
		testbed.Check(o.tb, err)
		if private {
			testbed.Check(o.tb, repos[i].MakePrivate())
		}
	}
	return repos
}

// turnCodeOff leaves a repository without its code unit, which the SDK cannot do.
func (o *organisation) turnCodeOff(repo *testbed.Repo) {
	address := o.server.URL + "/api/v1/repos/" + repo.String()
	body := strings.NewReader(`{"has_code": false}`)
	request, err := http.NewRequestWithContext(o.tb.Context(), http.MethodPatch, address, body)
	testbed.Check(o.tb, err)
	request.Header.Set("Content-Type", "application/json")
	request.SetBasicAuth(o.Owner.Name, o.Owner.Password)
	response, err := http.DefaultClient.Do(request)
	testbed.Check(o.tb, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		o.tb.Fatalf("turning the code of %s off: %s", repo, response.Status)
	}
}

// addTeam puts a user in a new team with some repositories, or with all if none is given. It returns the team's id.
func (o *organisation) addTeam(user *testbed.User, units grant, repos ...*testbed.Repo) int64 {
	owner := o.Owner.Client
	team, _, err := owner.CreateTeam(o.Repo.Owner, sdk.CreateTeamOption{
		Name:                    o.nextName(),
		Permission:              sdk.AccessModeRead,
		UnitsMap:                units,
		IncludesAllRepositories: len(repos) == 0,
	})
	testbed.Check(o.tb, err)
	for _, repo := range repos {
		_, err := owner.AddTeamRepository(team.ID, repo.Owner, repo.Name)
		testbed.Check(o.tb, err)
	}
	_, err = owner.AddTeamMember(team.ID, user.Name)
	testbed.Check(o.tb, err)
	return team.ID
}

func (o *organisation) as(user *testbed.User, address string) *gitea.Tracker {
	tracker, err := gitea.New(gitea.Options{URL: address, Token: user.Token})
	testbed.Check(o.tb, err)
	return tracker
}

func (o *organisation) projects(repos ...*testbed.Repo) []trackers.Project {
	tracker := o.as(o.Owner, o.server.URL)
	projects := make([]trackers.Project, len(repos))
	for i, repo := range repos {
		var err error
		projects[i], err = tracker.Project(o.tb.Context(), repo.String())
		testbed.Check(o.tb, err)
	}
	return projects
}

// signInToken returns a token with the scopes that signing in asks for.
func (o *organisation) signInToken(user *testbed.User) string {
	token, err := o.server.NewToken(user, signInScopes...)
	testbed.Check(o.tb, err)
	return token
}

// tryAccess finds a user's access to a repository's issues by reading and changing its first issue.
func tryAccess(user *testbed.User, repo *testbed.Repo) trackers.Access {
	if _, _, err := user.Client.ListRepoHooks(repo.Owner, repo.Name, sdk.ListHooksOptions{}); err == nil {
		return trackers.Administers
	}
	if _, err := user.Client.ClearIssueLabels(repo.Owner, repo.Name, 1); err == nil {
		return trackers.Edits
	}
	if _, _, err := user.Client.GetIssue(repo.Owner, repo.Name, 1); err == nil {
		return trackers.Reads
	}
	return trackers.NoAccess
}

// countingProxy returns the address of a proxy to a server, and the number of requests that it has passed on.
func countingProxy(tb testing.TB, server string) (string, *atomic.Int64) {
	target, err := url.Parse(server)
	testbed.Check(tb, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	requests := &atomic.Int64{}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		forward.ServeHTTP(w, r)
	}))
	tb.Cleanup(proxy.Close)
	return proxy.URL, requests
}

// Each person is signed in with few projects, which are read one by one, and with many, which are listed.
func TestSigningInGivesTheAccessThatGiteaEnforces(t *testing.T) {
	t.Parallel()
	o := newOrganisation(t)
	private := o.newRepos(3, true)
	withoutCode := private[1]
	public := o.newRepos(11, false)
	given := []*testbed.Repo{private[0], withoutCode, public[0]}
	tried := append(slices.Clone(given), private[2], public[1])
	for _, repo := range tried {
		_, _, err := o.Owner.Client.CreateIssue(repo.Owner, repo.Name, sdk.CreateIssueOption{Title: "Export orders"})
		testbed.Check(t, err)
	}
	few := o.projects(tried...)
	many := append(o.projects(public[2:]...), few...)

	people := map[string]*testbed.User{"an owner": o.Owner, "a site's admin": o.server.Admin, "a stranger": o.Stranger}
	for name, c := range map[string]struct {
		teams        []grant
		collaborator sdk.AccessMode
		restricted   bool
	}{
		"a writer":                         {teams: []grant{writer}},
		"a reader":                         {teams: []grant{reader}},
		"a code writer":                    {teams: []grant{codeWriter}},
		"a code writer without issues":     {teams: []grant{codeOnly}},
		"a restricted one":                 {teams: []grant{codeOnly}, restricted: true},
		"an issues editor":                 {teams: []grant{issuesEditor}},
		"a wiki's reader":                  {teams: []grant{wikiOnly}},
		"a member of two teams":            {teams: []grant{codeOnly, issuesEditor}},
		"a collaborator who reads":         {collaborator: sdk.AccessModeRead},
		"a collaborator who writes":        {collaborator: sdk.AccessModeWrite},
		"a code writer who collaborates":   {teams: []grant{codeWriter}, collaborator: sdk.AccessModeWrite},
		"one without issues who may read":  {teams: []grant{codeOnly}, collaborator: sdk.AccessModeRead},
		"a wiki's reader who collaborates": {teams: []grant{wikiOnly}, collaborator: sdk.AccessModeWrite},
	} {
		user := o.newUser()
		people[name] = user
		for _, units := range c.teams {
			o.addTeam(user, units, given...)
		}
		if c.collaborator != "" {
			for _, repo := range given {
				testbed.Check(t, repo.AddCollaborator(user, c.collaborator))
			}
		}
		if c.restricted {
			restrict := sdk.EditUserOption{LoginName: user.Name, Restricted: new(true)}
			_, err := o.server.Admin.Client.AdminEditUser(user.Name, restrict)
			testbed.Check(t, err)
		}
	}

	// This comes last, because Gitea adds no team to a repository without code.
	o.turnCodeOff(withoutCode)

	bot := o.as(o.Bot, o.server.URL)
	for name, user := range people {
		token := o.signInToken(user)
		_, ofFew, err := bot.Person(t.Context(), token, few)
		testbed.Check(t, err)
		who, ofMany, err := bot.Person(t.Context(), token, many)
		testbed.Check(t, err)
		if who.Login != user.Name {
			t.Errorf("%s signed in as %s", user.Name, who.Login)
		}
		for i, repo := range tried {
			want := tryAccess(user, repo)
			id := few[i].ID
			if ofFew[id] != want || ofMany[id] != want {
				t.Errorf("%s in repository %d: got %q among few and %q among many, want %q",
					name, i, accessInWords[ofFew[id]], accessInWords[ofMany[id]], accessInWords[want])
			}
		}
	}
}

func TestSigningInGivesNothingInAnEarlierRepositoryWithTheSameID(t *testing.T) {
	t.Parallel()
	o := newOrganisation(t)
	projects := o.projects(o.Repo)
	projects[0].Created = projects[0].Created.AddDate(0, 0, -1)
	_, access, err := o.as(o.Bot, o.server.URL).Person(t.Context(), o.Owner.Token, projects)
	if err != nil || access[projects[0].ID] != trackers.NoAccess {
		t.Errorf("got %v, %v", access, err)
	}
}

// No list says whether a code writer is also a collaborator, so that is asked for the first projects only.
func TestSigningInTakesNoMoreRequestsForMoreRepositories(t *testing.T) {
	t.Parallel()
	o := newOrganisation(t)
	repos := o.newRepos(30, false)
	projects := o.projects(repos...)
	member := o.newUser()
	o.addTeam(member, writer)
	coder := o.newUser()
	o.addTeam(coder, codeWriter)
	testbed.Check(t, repos[0].AddCollaborator(coder, sdk.AccessModeWrite))

	address, requests := countingProxy(t, o.server.URL)
	bot := o.as(o.Bot, address)
	for user, want := range map[*testbed.User][2]trackers.Access{
		member:     {trackers.Edits, trackers.Edits},
		coder:      {trackers.Edits, trackers.Reads},
		o.Stranger: {trackers.Reads, trackers.Reads},
	} {
		var counts []int64
		for _, served := range [][]trackers.Project{projects[:22], projects} {
			_, access, err := bot.Person(t.Context(), user.Token, served)
			testbed.Check(t, err)
			counts = append(counts, requests.Swap(0))
			if got := [2]trackers.Access{access[served[0].ID], access[served[len(served)-1].ID]}; got != want {
				t.Errorf("%s has %v in the first and the last project, want %v", user.Name, got, want)
			}
		}
		if counts[0] != counts[1] {
			t.Errorf("%s took %d requests for 22 projects, and %d for 30", user.Name, counts[0], counts[1])
		}
	}
}

// BenchmarkSignIn reads one person's access to 300 private repositories. The baseline asks each for its
// permissions and for one issue, eight at a time.
func BenchmarkSignIn(b *testing.B) {
	o := newOrganisation(b)
	repos := o.newRepos(300, true)
	projects := o.projects(repos...)
	address, requests := countingProxy(b, o.server.URL)
	bot := o.as(o.Bot, address)
	member := o.newUser()
	o.addTeam(member, writer)
	mixed := o.newUser()
	o.addTeam(mixed, codeWriter)
	o.addTeam(mixed, issuesEditor, repos[:100]...)

	measure := func(name string, signIn func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			requests.Store(0)
			for b.Loop() {
				signIn(b)
			}
			b.ReportMetric(float64(requests.Load())/float64(b.N), "requests/op")
		})
	}
	wantEdits := func(token string, want int) func(*testing.B) {
		return func(b *testing.B) {
			_, access, err := bot.Person(b.Context(), token, projects)
			testbed.Check(b, err)
			edits := 0
			for _, level := range access {
				if level == trackers.Edits {
					edits++
				}
			}
			if edits != want {
				b.Fatalf("may edit %d projects, want %d", edits, want)
			}
		}
	}
	token := o.signInToken(member)
	measure("baseline", func(b *testing.B) { askEachRepository(b, address, token, repos) })
	measure("one team", wantEdits(token, len(repos)))
	measure("teams that differ by unit", wantEdits(o.signInToken(mixed), 100))
}

func askEachRepository(tb testing.TB, address, token string, repos []*testbed.Repo) {
	client, err := sdk.NewClient(address, sdk.SetToken(token), sdk.SetGiteaVersion(""))
	testbed.Check(tb, err)
	var group errgroup.Group
	group.SetLimit(8)
	for _, repo := range repos {
		group.Go(func() error {
			if _, _, err := client.GetRepoByID(repo.ID); err != nil {
				return err
			}
			oneIssue := sdk.ListIssueOption{ListOptions: sdk.ListOptions{PageSize: 1}}
			_, _, err := client.ListRepoIssues(repo.Owner, repo.Name, oneIssue)
			return err
		})
	}
	testbed.Check(tb, group.Wait())
}
