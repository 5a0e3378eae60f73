package gitea_test

import (
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/internal/testbed"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

func TestWhoCanEditAPersonsRepository(t *testing.T) {
	team := testbed.NewTeam(t)
	repo, err := team.Owner.NewRepo(team.Owner.Name, "notes")
	testbed.Check(t, err)
	for user, access := range map[*testbed.User]sdk.AccessMode{team.Bot: sdk.AccessModeWrite, team.Member: sdk.AccessModeWrite, team.Stranger: sdk.AccessModeRead} {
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
