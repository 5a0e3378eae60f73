package memory_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

var draft = scene.Draft{Title: "Export orders"}

func read(t *testing.T, s *memory.Scene, id string) trackers.Issue {
	t.Helper()
	issue, err := s.Tracker().Issue(t.Context(), id)
	testbed.Check(t, err)
	return issue
}

func TestARestoredSiteGivesIDsOutAgain(t *testing.T) {
	s := memory.New(t, memory.Options{})
	kept := s.Open(scene.Author, draft)
	restore := s.Backup()
	kept.SetPoints(3)
	lost, lostProject := read(t, s, s.Open(scene.Author, draft).ID()), s.NewProject("acme/secret").Info()
	restore()
	again, project := read(t, s, s.Open(scene.Author, draft).ID()), s.NewProject("acme/open").Info()
	if again.ID != lost.ID || !again.Created.After(lost.Created) || project.ID != lostProject.ID ||
		!project.Created.After(lostProject.Created) {
		t.Errorf("%+v and %+v follow %+v and %+v", again, project, lost, lostProject)
	}
	if got := kept.Look().Points; got != 0 {
		t.Errorf("%v points outlasted the restore", got)
	}
}

func TestARenamedLabelKeepsItsIDAndSendsNoEvent(t *testing.T) {
	s := memory.New(t, memory.Options{})
	before := read(t, s, s.Open(scene.Maintainer, scene.Draft{Title: "Sized", Points: 3}).ID())
	s.OnEvent(func(event trackers.Event) { t.Errorf("got %+v", event) })
	s.RenameLabel("points/3", "medium")
	after := read(t, s, before.ID)
	if len(after.Marks) > 0 || after.OtherChanges[0].LabelID != before.Changes[0].LabelID ||
		after.OtherChanges[0].Mark.Label != "medium" {
		t.Errorf("the issue reads %+v", after)
	}
}

func TestInterceptors(t *testing.T) {
	memory.Each(t, func(t *testing.T, s *memory.Scene) {
		opened, tracker := s.Open(scene.Author, draft), s.Tracker()
		issue, down := read(t, s, opened.ID()), errors.New("down")
		post := func(want error) {
			t.Helper()
			id, err := tracker.Post(t.Context(), issue, trackers.Comment{})
			if !errors.Is(err, want) || (id == "") == (err == nil) {
				t.Errorf("got %q and %v, want %v", id, err, want)
			}
		}
		s.FailNext(memory.Post, down)
		post(down)
		s.LoseNextReply(memory.Post)
		post(memory.ErrLostReply)
		s.BeforeNext(memory.Post, func() { opened.Comment(scene.Author, "Before") })
		s.AfterNext(memory.Post, func() { opened.Comment(scene.Stranger, "After") })
		post(nil)
		var authors []scene.Role
		for _, comment := range opened.Look().Comments {
			authors = append(authors, comment.By)
		}
		if !slices.Equal(authors, []scene.Role{scene.Bot, scene.Author, scene.Bot, scene.Stranger}) ||
			len(s.Writes()) != 3 {
			t.Errorf("comments by %v, after %+v", authors, s.Writes())
		}
	})
}

func TestAClockThatStandsStillKeepsTheOrder(t *testing.T) {
	noon := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	s := memory.New(t, memory.Options{Now: func() time.Time { return noon }})
	opened := s.Open(scene.Author, draft)
	opened.Comment(scene.Maintainer, "/estimate 5")
	opened.SetPoints(3)
	issue := read(t, s, opened.ID())
	if !issue.Changes[0].At.After(issue.Notes[0].Created) || issue.Updated.Sub(noon) > time.Millisecond {
		t.Errorf("the issue reads %+v", issue)
	}
}
