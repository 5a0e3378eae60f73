package queue_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pointbot/bot/internal/queue"
	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/work"
	"pointbot/bot/policy"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// interval is the rig's time between sweeps.
const interval = 5 * time.Minute

// organisation is a rig that serves several projects, and gets no webhooks.
type organisation struct {
	*rig.Rig
	// projects have one issue each, and were last updated days apart. The rig's own project has none.
	projects []*memory.Scene
	issues   []rig.Issue
}

// newOrganisation returns an organisation that has been quiet for some sweeps.
func newOrganisation(t *testing.T) organisation {
	t.Parallel()
	o := organisation{Rig: rig.New(t, "PROJECTS=acme/*")}
	for _, name := range []string{"acme/api", "acme/app", "acme/site"} {
		project := o.NewProject(name)
		o.projects = append(o.projects, project)
		o.issues = append(o.issues, o.FileIn(project, scene.Maintainer, rig.Export))
		o.Pass(48 * time.Hour)
	}
	o.Deaf = true
	o.rest()
	return o
}

// rest lets enough sweeps pass for the cursors to move past all updates.
func (o organisation) rest() {
	for range 4 {
		o.nextSweep()
	}
}

func (o organisation) nextSweep() {
	o.Pass(interval)
	o.SweepDue()
	o.Settle()
}

// calls counts the calls of the tracker while act runs.
func calls(r *rig.Rig, act func()) map[memory.Method]int {
	before := len(r.Calls())
	act()
	counts := map[memory.Method]int{}
	for _, call := range r.Calls()[before:] {
		counts[call.Method]++
	}
	return counts
}

func wantCalls(r *rig.Rig, want map[memory.Method]int, act func()) {
	r.T.Helper()
	if got := calls(r, act); !maps.Equal(got, want) {
		r.T.Fatalf("the tracker's calls are %v, want %v", got, want)
	}
}

var oneSurvey = map[memory.Method]int{memory.Surveys: 1}

// replica returns the queue of a second process.
func replica(r *rig.Rig) *queue.Queue {
	options := queue.Options{Sweep: interval, Projects: policy.Projects{"acme/*"}}
	second, err := queue.New(r.Parts, work.New(r.Parts), options)
	testbed.Check(r.T, err)
	return second
}

func TestAQuietSweepIsOneSurvey(t *testing.T) {
	o := newOrganisation(t)
	wantCalls(o.Rig, oneSurvey, o.nextSweep)
	o.Restart()
	wantCalls(o.Rig, oneSurvey, o.Sweep)

	stranger := o.NewProject("stranger/busy")
	for range 3 {
		stranger.Open(scene.Stranger, rig.Export)
		wantCalls(o.Rig, oneSurvey, o.nextSweep)
	}
	// Otherwise each survey would bring up more of the stranger's issues than the one before.
	if behind := o.Now().Sub(o.Served(o.Scene).Cursor.Since); behind > 2*interval {
		t.Errorf("the next survey starts %v ago", behind)
	}
}

func TestOnlyAChangedProjectIsListed(t *testing.T) {
	o := newOrganisation(t)
	o.issues[0].SetPoints(8)
	if got := calls(o.Rig, o.nextSweep); got[memory.Issues] != 1 || o.issues[0].Teaches() != 8 {
		t.Fatalf("after the calls %v, the issue teaches %v", got, o.issues[0].Teaches())
	}
	o.rest()
	wantCalls(o.Rig, oneSurvey, o.nextSweep)
}

func TestAProjectThatWasSweptAloneJoinsTheNextRound(t *testing.T) {
	o := newOrganisation(t)
	o.Pass(interval / 2)
	o.Deaf = false
	o.FileIn(o.NewProject("acme/late"), scene.Maintainer, rig.Export)
	o.SweepDue()
	var surveys int
	for range 3 * interval / time.Minute {
		o.Pass(time.Minute)
		surveys += calls(o.Rig, o.SweepDue)[memory.Surveys]
	}
	if surveys != 3 {
		t.Errorf("three intervals had %d surveys", surveys)
	}
}

func TestARoundThatOutlastsTheIntervalIsNotSplit(t *testing.T) {
	o := newOrganisation(t)
	o.issues[0].SetPoints(8)
	o.AfterNext(memory.Issues, func() { o.Pass(2 * interval) })
	o.nextSweep()
	if times := o.Count(`SELECT count(DISTINCT sweep_at) FROM projects`); times != 1 {
		t.Errorf("the projects are due at %d different times", times)
	}
}

func TestTheNextSweepNoticesWhatUpdatesNoIssue(t *testing.T) {
	o := newOrganisation(t)
	o.projects[0].SetPublic(true)
	o.projects[1].Rename("acme/mobile")
	o.projects[2].SetAccess(false)
	o.nextSweep()
	published, renamed, lost := o.Served(o.projects[0]), o.Served(o.projects[1]), o.Served(o.projects[2])
	if !published.Public || renamed.Name != "acme/mobile" || lost.LostSince.IsZero() {
		t.Fatalf("the projects are %+v, %+v and %+v", published, renamed, lost)
	}

	o.issues[2].SetPoints(8)
	o.issues[0].SetPoints(5)
	o.rest()
	o.projects[2].SetAccess(true)
	o.nextSweep()
	if o.issues[2].Teaches() != 8 {
		t.Error("the change that was made while the access was lost is missed")
	}
}

func TestARoundNoticesAnIDThatWasGivenOutAgain(t *testing.T) {
	o := newOrganisation(t)
	restore := o.Backup()
	o.Deaf = false
	o.FileIn(o.NewProject("acme/new"), scene.Maintainer, rig.Export)
	o.Deaf = true
	o.rest()
	restore()
	again := o.NewProject("acme/new")
	o.nextSweep()
	if got := o.Served(again); got.Project.Project != again.Info() {
		t.Errorf("the bot knows %+v, and the tracker has %+v", got, again.Info())
	}
}

func TestRenamedLabelsAndMilestonesAreNoticedWithinADay(t *testing.T) {
	o := newOrganisation(t)
	project := o.projects[0]
	milestone := project.AddMilestone("Sprint 1", o.Now())
	o.issues[0].MoveTo(milestone)
	o.rest()
	project.RenameMilestone(milestone, "Sprint 2")
	project.RenameLabel("points/3", "points/5")
	o.Pass(24 * time.Hour)
	o.nextSweep()
	stored, err := o.Store.Milestones(t.Context(), o.Served(project).Key())
	if row := o.issues[0].Row(); err != nil || stored[0].Name != "Sprint 2" || row.Milestone != "Sprint 2" {
		t.Errorf("the milestones are %+v, and the issue is %+v (%v)", stored, row, err)
	}
}

func TestEachProjectIsListedWhenTheSurveyFails(t *testing.T) {
	o := newOrganisation(t)
	for i, status := range []int{http.StatusNotFound, http.StatusInternalServerError} {
		o.issues[i].SetPoints(8)
		o.FailNext(memory.Surveys, &trackers.Error{Status: status, Message: "no search"})
		o.nextSweep()
		if project := o.Served(o.projects[i]); o.issues[i].Teaches() != 8 || !project.LostSince.IsZero() {
			t.Errorf("after a %d the issue teaches %v, in %+v", status, o.issues[i].Teaches(), project)
		}
	}
	o.rest()
	wantCalls(o.Rig, oneSurvey, o.nextSweep)
}

func TestAThrottledSurveyIsNotFollowedByListings(t *testing.T) {
	o := newOrganisation(t)
	o.issues[0].SetPoints(8)
	o.FailNext(memory.Surveys, &trackers.Error{Status: http.StatusTooManyRequests, RetryAfter: time.Minute})
	wantCalls(o.Rig, oneSurvey, o.nextSweep)
	o.Pass(time.Minute)
	o.SweepDue()
	o.Settle()
	if o.issues[0].Teaches() != 8 {
		t.Error("the round was not made up for after the pause")
	}
}

func TestReplicasShareOneSurveyAndOneDiscovery(t *testing.T) {
	o := newOrganisation(t)
	second := replica(o.Rig)
	started := o.Now()
	both := func() {
		o.Pass(interval)
		o.BeforeNext(memory.Surveys, func() { second.SweepRound(t.Context(), "gitea") })
		for _, process := range []*queue.Queue{o.Queue, second} {
			process.SweepRound(t.Context(), "gitea")
			testbed.Check(t, process.Discover(t.Context(), o.Tracker(), started))
		}
	}
	for range 2 {
		wantCalls(o.Rig, map[memory.Method]int{memory.Surveys: 1, memory.Projects: 1}, both)
	}
}

func TestARoundThatIsCutShortIsTakenUpByAnotherReplica(t *testing.T) {
	o := newOrganisation(t)
	o.issues[0].SetPoints(8)
	o.Pass(interval)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	o.BeforeNext(memory.Issues, stop)
	o.Queue.SweepRound(ctx, "gitea")

	// A process that is killed leaves the round's lease behind as well.
	_, err := o.Store.LeaseRound(t.Context(), "gitea")
	testbed.Check(t, err)
	o.Pass(schedule.LeaseLife)
	replica(o.Rig).SweepRound(t.Context(), "gitea")
	o.Settle()
	if o.issues[0].Teaches() != 8 {
		t.Error("the change is missed")
	}
}

// Each history mixes changes with outages and lost rights. It lasts less than a day, so no full listing makes up for a
// change that the surveys have missed.
func TestRoundsMissNoChange(t *testing.T) {
	testbed.Slow(t)
	o := newOrganisation(t)
	stranger := o.NewProject("stranger/busy")
	var edits int
	histories := rapid.SliceOfN(rapid.IntRange(0, 7*len(o.issues)-1), 25, 25)
	for seed := range 3 {
		for _, step := range histories.Example(seed) {
			which := step % len(o.issues)
			switch step / len(o.issues) {
			case 0, 1:
				edits++
				o.issues[which].Edit(fmt.Sprint("Title ", edits), rig.Export.Body)
			case 2:
				o.projects[which].SetAccess(!o.Served(o.projects[which]).LostSince.IsZero())
			case 3:
				stranger.Open(scene.Stranger, rig.Export)
			case 4:
				o.Pass([]time.Duration{time.Second, 3 * time.Minute, 70 * time.Minute}[which])
			case 5:
				method := []memory.Method{memory.Surveys, memory.Project, memory.Issues}[which]
				stop := fail(o.Rig, method, errors.New("the connection failed"))
				o.Sweep()
				stop()
			case 6:
				o.Sweep()
			}
		}
		for _, project := range o.projects {
			project.SetAccess(true)
		}
		o.Sweep()
		for _, issue := range o.issues {
			current, err := o.Tracker().Issue(t.Context(), issue.ID())
			if err != nil || issue.Row().Title != current.Title {
				t.Fatalf(
					"history %d: the bot has %q, and the tracker %q (%v)",
					seed,
					issue.Row().Title,
					current.Title,
					err,
				)
			}
		}
	}
}
