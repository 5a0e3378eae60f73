package queue_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"testing"
	"time"

	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/schedule"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

func TestAKilledProcessesWorkGoesAheadOfTheBacklog(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	var last rig.Issue
	for range 30 {
		last = r.Wrap(r.OpenWith(scene.Maintainer, rig.Export, memory.Details{}))
	}
	_, err := r.Store.Claim(t.Context(), last.Stored, 0)
	testbed.Check(t, err)
	r.Pass(schedule.LeaseLife)
	testbed.Check(t, r.Queue.Wake(t.Context(), 0))
	var next string
	testbed.Check(
		t,
		r.Tables.QueryRow(`SELECT v.id FROM visits v JOIN river_job j ON j.id = v.job ORDER BY j.priority, j.id`).
			Scan(&next),
	)
	if next != last.ID() {
		t.Fatalf("issue %s is next", next)
	}
}

func TestASweepThatIsCutShortIsSoonDueAgain(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	r.BeforeNext(memory.Issues, kill)
	r.Pass(time.Hour)
	r.Queue.Sweep(ctx, r.Served(r.Scene).Project)
	for _, want := range []int{0, 1} {
		if due, err := r.Store.DueForSweep(t.Context()); err != nil || len(due) != want {
			t.Fatalf("%d sweeps are due, want %d (%v)", len(due), want, err)
		}
		r.Pass(schedule.LeaseLife)
	}
}

// brokenListing is a tracker whose listings fail after their last issue, as if a further page could not be read.
type brokenListing struct{ trackers.Tracker }

func (b brokenListing) Issues(
	ctx context.Context,
	project trackers.Project,
	query trackers.Query,
) iter.Seq2[trackers.Issue, error] {
	return func(yield func(trackers.Issue, error) bool) {
		for issue, err := range b.Tracker.Issues(ctx, project, query) {
			// This many hints are stored before the listing ends.
			for range 50 {
				if !yield(issue, err) {
					return
				}
			}
		}
		yield(trackers.Issue{}, errors.New("the next page failed"))
	}
}

// Update times may be whole seconds, so an issue can change again within the second in which it was listed.
func TestAnIssueCountsAsSeenOnlyAfterItsSecondIsOver(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	issue := r.File(rig.Export)
	isSeen := func() bool {
		known, err := r.Store.KnownIssues(t.Context(), r.Served(r.Scene).Key(), time.Time{})
		testbed.Check(t, err)
		return !known[issue.ID()].Listed.IsZero()
	}
	tracker := r.Trackers["gitea"]

	r.Trackers["gitea"] = brokenListing{tracker}
	readsBefore := len(r.Calls())
	r.Sweep()
	visited := slices.ContainsFunc(r.Calls()[readsBefore:], func(call memory.Call) bool {
		return call.Method == memory.Issue
	})
	if !visited || isSeen() {
		t.Fatalf("after a listing that failed, visited is %v and seen is %v", visited, isSeen())
	}

	r.Trackers["gitea"] = tracker
	r.Sweep()
	if !isSeen() {
		t.Fatal("a whole listing did not mark the issue as seen")
	}
}

func TestTheSweepFindsWhatNoWebhookTold(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		r.Deaf = true
		imported := r.File(rig.Export)
		imported.SetTimes(r.Now(), r.Now().Add(24*time.Hour))
		for range 2 {
			r.Sweep()
			r.Pass(time.Hour)
		}
		issue := r.File(rig.Export)
		issue.Comment(scene.Maintainer, "/estimate 8")
		r.FailNext(memory.Issues, errors.New("the page failed"))
		r.Sweep()
		if r.Sweep(); issue.Teaches() != 8 {
			t.Fatalf("after an issue that was updated tomorrow, the next one shows %+v", issue.Look())
		}
	})
}

func TestPlaceholdersAreMadeAgain(t *testing.T) {
	for name, remedy := range map[string]func(*rig.Rig){
		"with a model":   func(r *rig.Rig) { r.Restart("MODEL=scripted") },
		"with a history": func(r *rig.Rig) { r.Teach(6) },
	} {
		t.Run(name, func(t *testing.T) {
			rig.Each(t, func(_ *testing.T, r *rig.Rig) {
				issue := r.File(rig.Export)
				r.Sweep()
				r.Holds(issue.Text(), "placeholder")
				remedy(r)
				r.Sweep()
				r.Holds(issue.Text(), "3 points", "!placeholder")
			}, "MODEL=none")
		})
	}
}

func TestEachModelIsTriedOnThePastWithoutSeeingItsPoints(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Teach(6)
	older := r.File(scene.Draft{Title: "Export the zeppelin list as CSV", Points: 13})
	r.File(scene.Draft{Title: "Export the marzipan list as CSV", Points: 21})
	try := func() (tried int) {
		for ; ; tried++ {
			trial, err := r.Queue.Try(t.Context())
			if testbed.Check(t, err); trial == nil {
				return tried
			}
			r.Restart()
		}
	}
	if tried := try(); tried != 3 {
		t.Fatalf("%d of the five latest issues were tried, of which two had an answer already", tried)
	}
	r.Answer(21)
	older.Say(scene.Maintainer, "/estimate")
	if r.Count(`SELECT count(*) FROM answers WHERE points = 3`) != 5 {
		t.Error("a later answer replaced the one from before the team's points")
	}
	r.Restart("MODEL=another")
	before := len(r.Model.Requests())
	if tried := try(); tried != 5 {
		t.Fatalf("another model was tried on %d issues", tried)
	}
	r.Holds(fmt.Sprint(r.Model.Requests()[before+1].Messages), "zeppelin", "!marzipan")
	record, err := r.History.Record(t.Context(), r.Served(r.Scene))
	testbed.Check(t, err)
	r.Holds(record.Model.Sentence(), "another")
}
