package gitea_test

import (
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/internal/testbed"
	"pointbot/internal/testbed/scene"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

func TestTheScaleIsWholeThoughItsCreationWasCutShort(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	dice := testbed.NewDice(1, map[testbed.Fault]float64{testbed.LostReply: 1})
	tracker, err := gitea.New(gitea.Options{URL: testbed.NewFaultProxy(t, s.URL, dice), Token: s.Team.Bot.Token})
	testbed.Check(t, err)
	issue, err := tracker.Issue(t.Context(), s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"}).ID())
	testbed.Check(t, err)
	scale := trackers.PointsLabel.Values()
	one := []trackers.Mark{{Slot: trackers.PointsLabel, Value: "1"}}
	if tracker.Mark(t.Context(), issue, one, nil) == nil {
		t.Fatal("a lost reply went unnoticed")
	}
	dice.Calm()
	testbed.Check(t, tracker.Mark(t.Context(), issue, one, nil))

	labels, _, err := s.Team.Owner.Client.ListRepoLabels(s.Team.Repo.Owner, s.Team.Repo.Name, sdk.ListLabelsOptions{})
	testbed.Check(t, err)
	if len(labels) != len(scale) {
		t.Fatalf("the repository has %d labels for the scale %v", len(labels), scale)
	}
}
