package queue_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/schedule"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// withPlaceholder returns an issue whose estimate failed and is planned again. The model is back, and no webhook will
// bring a visit.
func withPlaceholder(r *rig.Rig) rig.Issue {
	r.Model.SetScript(func(api.ChatRequest) testbed.Reply { return testbed.Reply{Error: "out of memory"} })
	issue := open(r, rig.Export.Title)
	r.Deaf = true
	r.Work()
	r.Holds(issue.Text(), "placeholder")
	r.Answer(3)
	return issue
}

// interruptTask starts a task at the terminal, and cancels it when it reads the issue.
func interruptTask(task reconcile.Task) func(*rig.Rig, rig.Issue) {
	return func(r *rig.Rig, issue rig.Issue) {
		ctx, interrupt := context.WithCancel(r.T.Context())
		defer interrupt()
		r.BeforeNext(memory.Issue, interrupt)
		if _, err := r.Queue.VisitNow(ctx, issue.Stored, r.Info().ID, task); err == nil {
			r.T.Fatal("the task was not interrupted")
		}
	}
}

// whileSet has the planned visit come while some settings hold, and then changes them to others.
func whileSet(before, after []string) func(*rig.Rig, rig.Issue) {
	return func(r *rig.Rig, issue rig.Issue) {
		r.Restart(before...)
		for range 2 {
			r.Pass(time.Hour)
			r.Work()
		}
		wantPoints(r, issue, 0)
		r.Restart(after...)
	}
}

func TestNothingDropsAPlannedEstimate(t *testing.T) {
	t.Parallel()
	forbidden := &trackers.Error{Status: http.StatusForbidden}
	for name, disturb := range map[string]func(*rig.Rig, rig.Issue){
		"Ctrl-C while a backfill waits for the model": func(r *rig.Rig, issue rig.Issue) {
			backfillInBackground(r, issue)()
		},
		"Ctrl-C during a backfill": interruptTask(reconcile.Backfill),
		"Ctrl-C during an import":  interruptTask(reconcile.Learn),
		"Ctrl-C during an undo":    interruptTask(reconcile.Undo),
		"a task that is killed": func(r *rig.Rig, issue rig.Issue) {
			_, err := r.Store.Claim(r.T.Context(), issue.Stored, schedule.NoJob)
			testbed.Check(r.T, err)
		},
		"an import that succeeds": func(r *rig.Rig, issue rig.Issue) {
			_, err := r.Queue.VisitNow(r.T.Context(), issue.Stored, r.Info().ID, reconcile.Learn)
			testbed.Check(r.T, err)
		},
		"an import without access": func(r *rig.Rig, issue rig.Issue) {
			r.SetAccess(false)
			if _, err := r.Queue.VisitNow(r.T.Context(), issue.Stored, r.Info().ID, reconcile.Learn); err == nil {
				r.T.Fatal("the import succeeded")
			}
			r.Work()
			r.SetAccess(true)
		},
		"a reading that is refused": func(r *rig.Rig, _ rig.Issue) {
			stop := r.Intercept(func(call memory.Call, do func() error) error {
				if call.Method == memory.Issue {
					return forbidden
				}
				return do()
			})
			defer stop()
			r.Pass(time.Minute)
			r.Work()
			r.Holds(r.Output.String(), "gave up")
		},
		"a project that is not served for a while": whileSet([]string{"PROJECTS=acme/other"}, []string{"PROJECTS=acme/*"}),
		"an issue that is ignored for a while": func(r *rig.Rig, issue rig.Issue) {
			issue.AddLabel("later")
			whileSet([]string{"IGNORE=label:later"}, []string{"IGNORE=label:never"})(r, issue)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			issue := withPlaceholder(r)
			disturb(r, issue)
			r.Pass(time.Hour)
			r.Settle()
			wantPoints(r, issue, 3)
		})
	}
}

func TestATaskKeepsTheHintsOfAParkedVisit(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	issue := open(r, rig.Export.Title)
	r.Deaf = true
	r.SetAccess(false)
	r.Work()
	r.SetAccess(true)
	_, err := r.Queue.VisitNow(t.Context(), issue.Stored, r.Info().ID, reconcile.Learn)
	testbed.Check(t, err)
	r.Settle()
	wantPoints(r, issue, 3)
}

func TestATaskLeavesACommandInLine(t *testing.T) {
	t.Parallel()
	for name, task := range map[string]reconcile.Task{"import": reconcile.Learn, "undo": reconcile.Undo} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			issue := r.File(rig.Export)
			answer := occupyModel(r)
			command := issue.Comment(maintainer, "/estimate")
			r.RunJobs()
			r.Deaf = true
			_, err := r.Queue.VisitNow(t.Context(), issue.Stored, r.Info().ID, task)
			testbed.Check(t, err)
			r.Answer(8)
			answer()
			r.Settle()
			wantPoints(r, issue, 8)
			if thumbs := issue.Reactions(command); len(thumbs) != 1 || thumbs[0] != "+1" {
				t.Errorf("the command has %v", thumbs)
			}
		})
	}
}

func TestACommentThatIsRefusedDoesNotStopLaterEstimates(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	stop := r.Intercept(func(call memory.Call, do func() error) error {
		if call.Method == memory.Post {
			return &trackers.Error{Status: http.StatusForbidden}
		}
		return do()
	})
	defer stop()
	issue := r.File(rig.Export)
	issue.Reword(8)
	wantPoints(r, issue, 8)
}
