package gitea_test

import (
	"testing"

	"pointbot/internal/test/contract"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

func TestContract(t *testing.T) {
	t.Parallel()
	contract.Run(t, func(t *testing.T) contract.Subject { return subject(t, scene.NewGitea(t)) })
}

func TestContractWhereEveryListIsPaged(t *testing.T) {
	t.Parallel()
	contract.Run(t, func(t *testing.T) contract.Subject {
		s := scene.NewGitea(t)
		proxy := testbed.NewProxy(t, s.URL)
		proxy.PageByDefault.Store(true)
		s.URL = proxy.URL
		return subject(t, s)
	})
}

func TestContractWithPagesOfTen(t *testing.T) {
	t.Parallel()
	server := testbed.NewGitea(t, testbed.GiteaOptions{MaxPage: 10})
	contract.Run(t, func(t *testing.T) contract.Subject { return subject(t, scene.NewGiteaOn(t, server)) })
}

func subject(t *testing.T, s *scene.Gitea) contract.Subject {
	locked, err := gitea.New(gitea.Options{URL: s.URL, Token: "revoked"})
	testbed.Check(t, err)
	return contract.Subject{Scene: s, Tracker: connect(t, s), Locked: locked, Points: trackers.PointsLabel}
}

func connect(t *testing.T, s *scene.Gitea) *gitea.Tracker {
	tracker, err := gitea.New(gitea.Options{URL: s.URL, Token: s.Team.Bot.Token, WebhookSecret: scene.Secret})
	testbed.Check(t, err)
	return tracker
}
