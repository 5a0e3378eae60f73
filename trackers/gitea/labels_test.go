package gitea_test

import (
	"errors"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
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

func TestAnArchivedLabelIsNotSet(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	tracker := connect(t, s)
	opened := s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"})
	issue, err := tracker.Issue(t.Context(), opened.ID())
	testbed.Check(t, err)
	client := s.Team.Owner.Client
	repo := s.Team.Repo
	create := func(archived bool) {
		label := sdk.CreateLabelOption{Name: "points/3", Color: "#cccccc"}
		_, _, err := client.CreateLabel(repo.Owner, repo.Name, label)
		testbed.Check(t, err)
		labels, _, err := client.ListRepoLabels(repo.Owner, repo.Name, sdk.ListLabelsOptions{})
		testbed.Check(t, err)
		if archived {
			archive := sdk.EditLabelOption{IsArchived: &archived}
			_, _, err = client.EditLabel(repo.Owner, repo.Name, labels[0].ID, archive)
			testbed.Check(t, err)
		}
	}
	three := []trackers.Mark{{Slot: trackers.PointsLabel, Value: "3"}}
	create(true)
	refusal, refused := errors.AsType[*trackers.LabelError](tracker.Mark(t.Context(), issue, three, nil))
	if !refused || refusal.Mark != three[0] || len(opened.Look().Labels) > 0 {
		t.Fatalf("got %v, and the labels %v", refusal, opened.Look().Labels)
	}
	create(false)
	testbed.Check(t, tracker.Mark(t.Context(), issue, three, nil))
}
