package gitea_test

import (
	"testing"

	"pointbot/internal/testbed"
	"pointbot/internal/testbed/scene"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
	"pointbot/trackers/internal/contract"
)

func TestContract(t *testing.T) {
	contract.Run(t, func(t *testing.T) contract.Subject {
		s := scene.NewGitea(t)
		tracker, err := gitea.New(gitea.Options{URL: s.URL, Token: s.Team.Bot.Token, WebhookSecret: scene.Secret})
		testbed.Check(t, err)
		locked, err := gitea.New(gitea.Options{URL: s.URL, Token: "revoked"})
		testbed.Check(t, err)
		return contract.Subject{Scene: s, Tracker: tracker, Locked: locked, Points: trackers.PointsLabel}
	})
}
