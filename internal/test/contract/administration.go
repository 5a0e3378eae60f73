package contract

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"pointbot/estimator/points"
	"pointbot/internal/test/scene"
	"pointbot/trackers"
)

// as returns the tracker as one of the optional interfaces that every adapter has.
func as[T any](s suite) T {
	s.Helper()
	able, ok := s.Tracker.(T)
	if !ok {
		s.Fatalf("the tracker is no %T", &able)
	}
	return able
}

// listingError lists a project's issues, and returns all errors that the listing gave.
func (s suite) listingError(project trackers.Project, query trackers.Query) error {
	var all error
	for _, err := range s.Tracker.Issues(s.Context(), project, query) {
		all = errors.Join(all, err)
	}
	return all
}

// lostAccess checks that a project that cannot be read never looks empty.
func (s suite) lostAccess() {
	kept := s.open()
	deleted := s.open()
	project := s.project()
	deleted.Delete()
	prover, proves := s.Tracker.(trackers.DeletionProver)
	s.check(as[trackers.AccessChecker](s).CheckAccess(s.Context(), project))

	s.Scene.SetAccess(false)
	s.fails("CheckAccess", as[trackers.AccessChecker](s).CheckAccess(s.Context(), project), trackers.ErrRefused)
	s.fails("Issues", s.listingError(project, trackers.Query{}), trackers.ErrRefused)
	if proves {
		gone, _ := prover.IsDeleted(s.Context(), kept.ID())
		equal(s, "deleted, without access", gone, false)
	}

	s.Scene.SetAccess(true)
	s.check(s.listingError(project, trackers.Query{}))
	if proves {
		for issue, want := range map[scene.Issue]bool{kept: false, deleted: true} {
			gone, err := prover.IsDeleted(s.Context(), issue.ID())
			s.check(err)
			equal(s, "deleted", gone, want)
		}
	}
}

func (s suite) renaming() {
	opened := s.open()
	want := s.project()
	s.Scene.RenameProject()
	want.Name = s.Scene.Project()
	got, err := as[trackers.ProjectReader](s).ProjectByID(s.Context(), want.ID)
	s.check(err)
	equal(s, "the renamed project", got, want)
	equal(s, "its issue's key", s.read(opened).Key, opened.Key())
}

// longLists checks an issue that has more labels and events than fit on a page of 30.
func (s suite) longLists() {
	const others = 32
	opened := s.open()
	for n := range others {
		opened.AddLabel(fmt.Sprint("area-", n))
	}
	opened.SetPoints(8)
	last := opened.Comment(scene.Maintainer, "/estimate")
	low := []trackers.Mark{{Slot: trackers.ConfidenceLabel, Value: "low"}}
	s.check(s.Tracker.Mark(s.Context(), s.read(opened), low, nil))
	issue := s.read(opened)
	equal(s, "changes of other labels", len(issue.OtherChanges), others)
	equal(s, "changes of marks", len(issue.Changes), 2)
	equal(s, "notes", len(issue.Notes), 1)
	if !s.Failed() {
		equal(s, "the last note", issue.Notes[0].ID, last)
		equal(s, "another label's change", issue.OtherChanges[0].Mark, trackers.Mark{Label: "area-0"})
		equal(s, "labels have ids", issue.Changes[1].LabelID != "" && issue.OtherChanges[0].LabelID != "", true)
	}
	s.check(s.Tracker.Mark(s.Context(), issue, nil, low))
	equal(s, "the label stays after its removal", slices.Contains(opened.Look().Labels, "confidence/low"), false)
}

func (s suite) spelling() {
	scale, err := points.ParseScale("S:1 M:4 L:9")
	s.check(err)
	as[trackers.Speller](s).SpellWith(func(trackers.Project) trackers.Spelling {
		return trackers.Spelling{Pattern: "size/{n}", Scale: scale}
	})
	opened := s.open()
	medium := []trackers.Mark{{Slot: trackers.PointsLabel, Value: "4"}}
	s.check(s.Tracker.Mark(s.Context(), s.read(opened), medium, nil))
	equal(s, "labels", opened.Look().Labels, []string{"size/M"})
	equal(s, "marks", s.read(opened).Marks, medium)
}

func (s suite) milestones() {
	due := time.Date(2031, time.March, 14, 23, 59, 59, 0, time.UTC)
	var ids []string
	for n := range 12 {
		ids = append(ids, s.Scene.AddMilestone(fmt.Sprint("Sprint ", n), due))
	}
	done := s.open()
	dropped := s.open()
	done.MoveTo(ids[11])
	s.Scene.RenameMilestone(ids[11], "Launch")
	s.Scene.DeleteMilestone(ids[0])
	done.Close()
	dropped.Drop()

	milestones, err := as[trackers.MilestoneLister](s).Milestones(s.Context(), s.project())
	s.check(err)
	at := slices.IndexFunc(milestones, func(m trackers.Milestone) bool { return m.ID == ids[11] })
	if len(milestones) != 11 || at < 0 {
		s.Fatalf("the milestones are %+v", milestones)
	}
	launch := milestones[at]
	if launch.Name != "Launch" || !launch.Due.Equal(due) || launch.URL == "" {
		s.Errorf("the renamed milestone is %+v", launch)
	}
	issue := s.read(done)
	inLaunch := issue.MilestoneID == ids[11] && issue.Milestone == "Launch"
	if !inLaunch || issue.ClosedAt.Before(issue.Created) || issue.Dropped {
		s.Errorf("a finished issue reads %+v", issue)
	}
	equal(s, "a duplicate is dropped", s.read(dropped).Dropped, true)
	done.Reopen()
	equal(s, "closed at, after reopening", s.read(done).ClosedAt, time.Time{})
	s.check(s.listingError(s.project(), trackers.Query{Milestone: "Launch"}))
	for _, mistyped := range []trackers.Query{{Milestone: "Lunch"}, {Filter: "lables = api"}} {
		if s.listingError(s.project(), mistyped) == nil {
			s.Errorf("%+v was taken", mistyped)
		}
	}
}
