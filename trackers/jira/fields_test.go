package jira_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	standin "pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/jira"
)

type numbers = map[string]float64

func TestPointsGoIntoTheProjectsOwnField(t *testing.T) {
	for name, c := range map[string]struct {
		project   standin.Project
		had, want numbers
	}{
		"company-managed": {want: numbers{standin.StoryPoints: 5}},
		"team-managed":    {project: standin.Project{TeamManaged: true}, want: numbers{standin.TeamPoints: 5}},
		"with a value left over from a move": {
			had: numbers{standin.TeamPoints: 13}, want: numbers{standin.TeamPoints: 13, standin.StoryPoints: 5},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, scene.NewJira(t, standin.Cloud))
			s.Configure(func(p *standin.Project) { p.TeamManaged = c.project.TeamManaged })
			issue := s.open(standin.Fields{Numbers: c.had})
			equal(t, "marks before", issue.Marks, nil)
			testbed.Check(t, s.add(issue, trackers.PointsField, "5"))
			equal(t, "fields", s.Site.Look(issue.ID).Numbers, c.want)
			equal(t, "marks after", s.read(issue.ID).Marks, []trackers.Mark{{Slot: trackers.PointsField, Value: "5"}})
		})
	}
}

func TestANamedField(t *testing.T) {
	own := []trackers.Slot{trackers.PointsField, trackers.EstimateField}
	for name, want := range map[string][]trackers.Slot{
		standin.BotEstimate: own, "10090": own, "bot ESTIMATE": own,
		standin.StoryPoints: own[:1], "Story Points": own[:1],
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, s *site) {
				s.tracker = s.connect(func(o *jira.Options) { o.PointsField = name })
				issue := s.open(standin.Fields{Numbers: numbers{standin.StoryPoints: 4}})
				equal(t, "slots", issue.Fields, want)
				if len(want) == 1 {
					return
				}
				testbed.Check(t, s.add(issue, trackers.EstimateField, "5"))
				wantNumbers := numbers{standin.StoryPoints: 4, standin.BotEstimate: 5}
				equal(t, "fields", s.Site.Look(issue.ID).Numbers, wantNumbers)
				wantMarks := []trackers.Mark{{Slot: own[0], Value: "4"}, {Slot: own[1], Value: "5"}}
				equal(t, "marks", s.read(issue.ID).Marks, wantMarks)
			})
		})
	}
}

func TestASiteWithoutAStoryPointsField(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.answer("/field", http.StatusOK, `[{"id": "customfield_10090", "name": "Puntos"}]`)
		issue := s.open(standin.Fields{Numbers: numbers{standin.BotEstimate: 8}})
		equal(t, "slots", issue.Fields, nil)
		s.tracker = s.connect(func(o *jira.Options) { o.PointsField = "Puntos" })
		eight := []trackers.Mark{{Slot: trackers.PointsField, Value: "8"}}
		equal(t, "the named field is the team's", s.read(issue.ID).Marks, eight)
	})
}

// advises checks that err is a FieldError whose advice contains each of the words.
func advises(t *testing.T, err error, words ...string) {
	t.Helper()
	field, ok := errors.AsType[*trackers.FieldError](err)
	if !ok {
		t.Fatalf("got %v, want a FieldError", err)
	}
	for _, word := range words {
		if !strings.Contains(field.Advice, word) {
			t.Errorf("%q lacks %q", field.Advice, word)
		}
	}
}

func TestAFieldThatCannotBeWrittenNamesCauseAndFix(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.Configure(func(p *standin.Project) {
			p.NoBoard = true
			p.OffScreen = []string{standin.StoryPoints}
		})
		issue := s.open(standin.Fields{Numbers: numbers{standin.StoryPoints: 2}})
		two := []trackers.Mark{{Slot: trackers.PointsField, Value: "2"}}
		equal(t, "a field off the screen is still read", issue.Marks, two)
		advises(t, s.add(issue, trackers.PointsField, "5"), `"Story Points"`, "edit screen of Story issues in SHOP")
		testbed.Check(t, s.add(issue, trackers.PointsLabel, "5"))

		s.Configure(func(p *standin.Project) { p.OffScreen = nil })
		testbed.Check(t, s.add(issue, trackers.PointsField, "5"))

		s.Configure(func(p *standin.Project) { p.BotOnlyComments = true })
		advises(t, s.add(issue, trackers.PointsLabel, "8"), `"Labels"`, "Edit Issues")

		s.tracker = s.connect(func(o *jira.Options) { o.PointsField = "Bot estimat" })
		advises(t, s.add(s.read(issue.ID), trackers.EstimateField, "5"), `"Bot estimat"`, "JIRA_POINTS_FIELD")
	})
}

func TestLabelSpellings(t *testing.T) {
	for pattern, want := range map[string]string{
		"":           "points-5",
		"points/{n}": "points-5",
		"sp/{n}":     "sp/5",
		"{n} points": "5-points",
	} {
		s := newSite(t, scene.NewJira(t, standin.DataCenter))
		s.tracker = s.connect(func(o *jira.Options) { o.PointsLabel = pattern })
		issue := s.open(standin.Fields{Labels: []string{"Points-3", "web"}})
		five := []trackers.Mark{{Slot: trackers.PointsLabel, Value: "5"}}
		testbed.Check(t, s.tracker.Mark(t.Context(), issue, five, issue.Marks))
		equal(t, pattern, s.Site.Look(issue.ID).Labels, []string{"web", want})
	}
}

func TestWatchersAreSparedWhereJiraAllows(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.Configure(func(p *standin.Project) { p.BotAdministers = true })
		issue := s.open(standin.Fields{})
		testbed.Check(t, s.add(issue, trackers.PointsLabel, "1"))
		testbed.Check(t, s.add(issue, trackers.PointsField, "1"))
		equal(t, "mails", s.Site.Look(issue.ID).Mails, 0)

		s.Configure(func(p *standin.Project) { p.BotAdministers = false })
		testbed.Check(t, s.add(issue, trackers.PointsLabel, "2"))
		requests := s.requests(func() { testbed.Check(t, s.add(issue, trackers.PointsLabel, "3")) })
		equal(t, "requests, once refused", requests, 1)
		equal(t, "mails", s.Site.Look(issue.ID).Mails, 2)
	})
}
