package jira_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	standin "pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

var (
	sprintEnd   = time.Date(2031, time.March, 14, 7, 0, 0, 0, time.UTC)
	boardScopes = []string{"read:board-scope:jira-software", "read:project:jira"}
)

func (s *site) project() trackers.Project {
	s.t.Helper()
	project, err := s.tracker.Project(s.t.Context(), s.Project())
	testbed.Check(s.t, err)
	return project
}

// planSprint adds a sprint with some issues, which were last updated yesterday. It returns the sprint's id.
func (s *site) planSprint(name string, issues int) string {
	id := s.AddMilestone(name, sprintEnd)
	for range issues {
		issue := s.Open(scene.Maintainer, scene.Draft{Title: "Export orders"})
		issue.MoveTo(id)
		s.Site.Backdate(issue.ID(), 24*time.Hour)
	}
	return id
}

// sprints returns the sorted names of the project's sprints. That of a closed one ends in " (closed)".
func (s *site) sprints() []string {
	s.t.Helper()
	milestones, err := s.tracker.Milestones(s.t.Context(), s.project())
	testbed.Check(s.t, err)
	var names []string
	for _, milestone := range milestones {
		if milestone.Closed {
			milestone.Name += " (closed)"
		}
		names = append(names, milestone.Name)
	}
	slices.Sort(names)
	return names
}

func (s *site) finding(subject string, needs trackers.Needs) trackers.Finding {
	s.t.Helper()
	findings := s.tracker.Inspect(s.t.Context(), s.project(), needs)
	return findings[slices.IndexFunc(findings, func(f trackers.Finding) bool { return f.Subject == subject })]
}

func says(t *testing.T, finding trackers.Finding, verdict trackers.Verdict, phrase string) {
	t.Helper()
	if finding.Verdict != verdict || !strings.Contains(finding.Text, phrase) {
		t.Errorf("doctor finds %+v, want %s and %q", finding, verdict, phrase)
	}
}

func TestOneBrokenBoardLosesNoSprint(t *testing.T) {
	for status, verdict := range map[int]trackers.Verdict{
		http.StatusBadRequest:          trackers.OK,
		http.StatusForbidden:           trackers.Warning,
		http.StatusNotFound:            trackers.Warning,
		http.StatusUnprocessableEntity: trackers.Warning,
	} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			onBoth(t, func(t *testing.T, s *site) {
				s.planSprint("Week 1", 1)
				s.planSprint("Week 2", 0)
				s.Configure(func(p *standin.Project) { p.BrokenBoard = status })
				equal(t, "beside a sound board", s.sprints(), []string{"Week 1", "Week 2"})
				says(t, s.finding("sprints", trackers.Needs{}), verdict, "")

				s.Configure(func(p *standin.Project) { p.NoBoard = true })
				equal(t, "as the only board", s.sprints(), []string{"Week 1"})
			})
		})
	}
}

func TestAMissingScopeLosesNoSprintAndIsNamed(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	s.planSprint("Week 1", 1)
	s.planSprint("Week 2", 0)
	for _, scopes := range [][]string{standin.ClassicScopes, slices.Concat(standin.ClassicScopes, boardScopes)} {
		s.Site.SetScopes(scopes...)
		equal(t, "sprints", s.sprints(), []string{"Week 1"})
		says(t, s.finding("sprints", trackers.Needs{}), trackers.Warning, "read:sprint:jira-software")
	}
	s.Site.SetScopes(slices.Concat(standin.ClassicScopes, boardScopes, []string{"read:sprint:jira-software"})...)
	equal(t, "sprints with all scopes", s.sprints(), []string{"Week 1", "Week 2"})
	says(t, s.finding("sprints", trackers.Needs{}), trackers.OK, "")
}

func TestTheScopesThatDoctorNamesLetAFieldBeWrittenThroughTheBoard(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	s.Configure(func(p *standin.Project) { p.OffScreen = []string{standin.StoryPoints} })
	s.Site.SetScopes(standin.ClassicScopes...)
	issue := s.open(standin.Fields{})
	advises(t, s.add(issue, trackers.PointsField, "3"))

	finding := s.finding("points field", trackers.Needs{Field: true})
	words := strings.FieldsFunc(
		strings.TrimSuffix(finding.Text, "."),
		func(c rune) bool { return c == ' ' || c == ',' },
	)
	s.Site.SetScopes(append(words, standin.ClassicScopes...)...)
	testbed.Check(t, s.add(issue, trackers.PointsField, "3"))
}

func TestARefusalNamesTheMissingScope(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	issue := s.open(standin.Fields{})
	for _, missing := range standin.ClassicScopes {
		isMissing := func(scope string) bool { return scope == missing }
		s.Site.SetScopes(slices.DeleteFunc(slices.Clone(standin.ClassicScopes), isMissing)...)
		_, selfErr := s.tracker.Self(t.Context())
		_, readErr := s.tracker.Issue(t.Context(), issue.ID)
		err := errors.Join(selfErr, readErr, s.add(issue, trackers.PointsLabel, "3"))
		if !errors.Is(err, trackers.ErrToken) || !strings.Contains(err.Error(), "also has "+missing) {
			t.Errorf("without %s: %v", missing, err)
		}
	}
}

func TestSprintsAreKeptCurrentWithoutAFullScan(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.answer("/board", http.StatusForbidden, "")
		complete := func(sprint *standin.Sprint) { sprint.State = "closed" }
		s.ChangeSprint(s.planSprint("Week 1", 20*standin.PageSize), complete)
		active := s.planSprint("Week 2", 2*standin.PageSize)
		renamed := s.planSprint("Week 3", 1)
		deleted := s.planSprint("Week 4", 1)
		scan := s.requests(func() {
			equal(t, "at first", s.sprints(), []string{"Week 1 (closed)", "Week 2", "Week 3", "Week 4"})
		})

		s.ChangeSprint(active, complete)
		s.RenameMilestone(renamed, "Week 3b")
		s.DeleteMilestone(deleted)
		s.Open(scene.Maintainer, scene.Draft{Title: "Export refunds"}).MoveTo(s.AddMilestone("Week 5", sprintEnd))
		update := s.requests(func() {
			equal(t, "later", s.sprints(), []string{"Week 1 (closed)", "Week 2 (closed)", "Week 3b", "Week 5"})
		})
		if update > scan/3 {
			t.Errorf("the update took %d requests, and the full scan %d", update, scan)
		}
	})
}

func TestAThrottledBoardPassesRetryAfterOn(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	project := s.project()
	s.Site.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/sprint") {
			return false
		}
		w.Header().Set("Retry-After", "90")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	_, err := s.tracker.Milestones(t.Context(), project)
	refusal, ok := errors.AsType[*trackers.Error](err)
	if !ok || refusal.RetryAfter != 90*time.Second {
		t.Errorf("got %#v", err)
	}
}

func TestAnExpiredTokenIsNotTakenForAMissingScope(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	s.planSprint("Week 1", 1)
	s.Site.SetScopes(standin.ClassicScopes...)
	project := s.project()
	equal(t, "sprints", s.sprints(), []string{"Week 1"})
	s.Site.ExpireToken(true)
	_, err := s.tracker.Milestones(t.Context(), project)
	equal(t, "error", kind(err), trackers.ErrToken.Error())
}
