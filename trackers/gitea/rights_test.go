package gitea_test

import (
	"fmt"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

func TestWhoCanEditAPersonsRepository(t *testing.T) {
	team := testbed.NewTeam(t)
	repo, err := team.Owner.NewRepo(team.Owner.Name, "notes")
	testbed.Check(t, err)
	for user, access := range map[*testbed.User]sdk.AccessMode{
		team.Bot:      sdk.AccessModeWrite,
		team.Member:   sdk.AccessModeWrite,
		team.Stranger: sdk.AccessModeRead,
	} {
		testbed.Check(t, repo.AddCollaborator(user, access))
	}
	as := func(user *testbed.User) *gitea.Tracker {
		tracker, err := gitea.New(gitea.Options{URL: testbed.SharedGitea(t).URL, Token: user.Token})
		testbed.Check(t, err)
		return tracker
	}
	issue := trackers.Issue{Project: trackers.Project{Name: repo.String()}}
	for user, want := range map[*testbed.User]bool{team.Owner: true, team.Member: true, team.Stranger: false} {
		who, err := as(user).Self(t.Context())
		testbed.Check(t, err)
		if got, err := as(team.Bot).CanEdit(t.Context(), issue, who); got != want || err != nil {
			t.Errorf("%s: got %v, %v", user.Name, got, err)
		}
	}
}

func TestWhoCanEditBesideAReadOnlyTeam(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		private bool
		botTeam string
	}{
		"a public repository":                        {},
		"a private one, the bot with the writers":    {true, "writers"},
		"a private one, the bot with the readers":    {true, "readers"},
		"a public one, the bot in a team of its own": {false, "bots"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.NewGitea(t)
			team := s.Team
			owner := team.Owner.Client
			writer, err := testbed.SharedGitea(t).NewUser("writer-" + team.Owner.Name)
			testbed.Check(t, err)
			members := map[string][]*testbed.User{"writers": {writer}, "readers": {team.Stranger}}
			members[c.botTeam] = append(members[c.botTeam], team.Bot)
			for name, access := range map[string]sdk.AccessMode{
				"writers": sdk.AccessModeWrite,
				"bots":    sdk.AccessModeWrite,
				"readers": sdk.AccessModeRead,
			} {
				made, _, err := owner.CreateTeam(team.Repo.Owner, sdk.CreateTeamOption{
					Name:                    name,
					Permission:              access,
					IncludesAllRepositories: true,
					Units: []sdk.RepoUnitType{
						sdk.RepoUnitCode,
						sdk.RepoUnitIssues,
						sdk.RepoUnitPulls,
					},
				})
				testbed.Check(t, err)
				for _, member := range members[name] {
					_, err = owner.AddTeamMember(made.ID, member.Name)
					testbed.Check(t, err)
				}
			}
			if c.private {
				testbed.Check(t, team.Repo.MakePrivate())
			}
			tracker := connect(t, s)
			issue, err := tracker.Issue(t.Context(), s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"}).ID())
			testbed.Check(t, err)
			for user, want := range map[*testbed.User]bool{writer: true, team.Member: true, team.Stranger: false} {
				account, _, err := user.Client.GetMyUserInfo()
				testbed.Check(t, err)
				who := trackers.User{ID: fmt.Sprint(account.ID), Login: user.Name}
				// Gitea makes a team's new member watch its repositories in the background.
				testbed.Eventually(t, fmt.Sprintf("%s to be an editor: %v", user.Name, want), func() bool {
					got, err := tracker.CanEdit(t.Context(), issue, who)
					testbed.Check(t, err)
					return got == want
				})
			}
		})
	}
}

func TestARepositoryOfAHiddenOwnerIsNotPublic(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	for visibility, public := range map[sdk.VisibleType]bool{
		sdk.VisibleTypePublic:  true,
		sdk.VisibleTypeLimited: false,
		sdk.VisibleTypePrivate: false,
	} {
		_, err := s.Team.Owner.Client.EditOrg(s.Team.Repo.Owner, sdk.EditOrgOption{Visibility: visibility})
		testbed.Check(t, err)
		project, err := connect(t, s).Project(t.Context(), s.Project())
		if err != nil || project.Public != public || project.Internal == public {
			t.Errorf("under a %s owner: %+v, %v", visibility, project, err)
		}
	}
}

// A webhook tells only whether someone pushes, and the bot then asks as a visit does.
func TestCommandsFollowTheAccessToIssues(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"public", "private", "the bot administers"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			o := newOrganisation(t)
			if setting != "public" {
				testbed.Check(t, o.Repo.MakePrivate())
			}
			if setting == "the bot administers" {
				testbed.Check(t, o.Repo.AddCollaborator(o.Bot, sdk.AccessModeAdmin))
			}
			bot := o.as(o.Bot, o.server.URL)
			issue := trackers.Issue{Project: o.projects(o.Repo)[0]}
			want := func(name string, user *testbed.User, pushes, canEdit bool) {
				t.Helper()
				who, err := o.as(user, o.server.URL).Self(t.Context())
				testbed.Check(t, err)
				ask := bot.CanEdit
				if pushes {
					ask = bot.CodeWriterCanEdit
				}
				if got, err := ask(t.Context(), issue, who); got != canEdit || err != nil {
					t.Errorf("%s: got %v, %v", name, got, err)
				}
			}

			editor := o.newUser()
			o.addTeam(editor, issuesEditor)
			want("an issues editor", editor, false, true)

			developer := o.newUser()
			o.addTeam(developer, writer)
			readers := o.addTeam(o.newUser(), reader)
			want("a writer beside a hidden team of readers", developer, true, true)

			coder := o.newUser()
			coders := o.addTeam(coder, codeWriter)
			want("a code writer in a hidden team", coder, true, false)
			want("the same without a webhook", coder, false, false)

			for _, team := range []int64{readers, coders} {
				_, err := o.Owner.Client.AddTeamMember(team, o.Bot.Name)
				testbed.Check(t, err)
			}
			want("a code writer in the bot's team", coder, true, false)
			want("a writer beside that team", developer, true, true)
			want("an issues editor beside that team", editor, false, true)
		})
	}
}

// Gitea's API can still make a team whose overall access is "write", whichever units it has.
func TestATeamsOverallAccessDoesNotMakeAnEditor(t *testing.T) {
	t.Parallel()
	o := newOrganisation(t)
	testbed.Check(t, o.Repo.AddCollaborator(o.Bot, sdk.AccessModeAdmin))
	team, _, err := o.Owner.Client.CreateTeam(o.Repo.Owner, sdk.CreateTeamOption{
		Name:                    "coders",
		Permission:              sdk.AccessModeWrite,
		Units:                   []sdk.RepoUnitType{sdk.RepoUnitCode},
		IncludesAllRepositories: true,
	})
	testbed.Check(t, err)
	_, err = o.Owner.Client.AddTeamMember(team.ID, o.Stranger.Name)
	testbed.Check(t, err)
	who, err := o.as(o.Stranger, o.server.URL).Self(t.Context())
	testbed.Check(t, err)
	got, err := o.as(o.Bot, o.server.URL).CanEdit(t.Context(), trackers.Issue{Project: o.projects(o.Repo)[0]}, who)
	if got || err != nil {
		t.Errorf("with the permission %q: got %v, %v", team.Permission, got, err)
	}
}
