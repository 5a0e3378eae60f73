package jira_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	standin "pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

func TestAFieldOffTheScreenIsWrittenThroughTheBoard(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.Configure(func(p *standin.Project) { p.OffScreen = []string{standin.StoryPoints} })
		issue := s.open(standin.Fields{})
		three := []trackers.Mark{{Slot: trackers.PointsField, Value: "3"}}
		testbed.Check(t, s.tracker.Mark(t.Context(), issue, three, nil))
		equal(t, "marks", s.read(issue.ID).Marks, three)
		findings := s.tracker.Inspect(t.Context(), issue.Project, trackers.Needs{Field: true})
		equal(t, "doctor", findings[1].Verdict, trackers.OK)
		testbed.Check(t, s.tracker.Mark(t.Context(), issue, nil, three))
		equal(t, "marks after the removal", s.read(issue.ID).Marks, nil)
	})
}

func TestATeamManagedProjectGetsItsOwnAdvice(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	s.Configure(func(p *standin.Project) {
		p.TeamManaged = true
		p.NoBoard = true
		p.OffScreen = []string{standin.TeamPoints}
	})
	err := s.add(s.open(standin.Fields{}), trackers.PointsField, "3")
	if err == nil || !strings.Contains(err.Error(), "Features > Estimation") {
		t.Errorf("got %v", err)
	}
}

func TestATranslatedFieldIsFound(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	s.Site.Translate(map[string]string{standin.StoryPoints: "Punkty historyjek", standin.TeamPoints: "Oszacowanie"})
	issue := s.open(standin.Fields{Numbers: map[string]float64{standin.StoryPoints: 5}})
	equal(t, "marks", issue.Marks, []trackers.Mark{{Slot: trackers.PointsField, Value: "5"}})
}

func TestSprintsAreFoundWithoutTheRightToReadBoards(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		due := time.Date(2031, time.March, 14, 7, 0, 0, 0, time.UTC)
		opened := s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"})
		id := s.AddMilestone("Week 1", due)
		opened.MoveTo(id)
		s.answer("/board", http.StatusUnauthorized, `{"message": "Unauthorized; scope does not match"}`)
		found, err := s.tracker.Milestones(t.Context(), s.read(opened.ID()).Project)
		if err != nil || len(found) != 1 || found[0].ID != id || !found[0].Due.Equal(due) {
			t.Errorf("got %+v, %v", found, err)
		}
	})
}

func TestRestrictedAndInternalCommentsAreKnown(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.Configure(func(p *standin.Project) { p.ServiceDesk = true })
		issue := s.open(standin.Fields{})
		s.Site.Comment("maintainer", issue.ID, "For everyone")
		s.Site.Restrict(issue.ID, s.Site.Comment("maintainer", issue.ID, "For developers"), "Developers")
		_, err := s.tracker.Post(t.Context(), issue, saying("Internal"))
		testbed.Check(t, err)
		var restricted []bool
		for _, note := range s.read(issue.ID).Notes {
			restricted = append(restricted, note.Restricted)
		}
		equal(t, "restricted", restricted, []bool{false, true, true})
	})
}
