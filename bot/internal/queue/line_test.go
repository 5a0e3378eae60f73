package queue_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/schedule"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

const maintainer = scene.Maintainer

// open opens an issue, and does no work.
func open(r *rig.Rig, title string) rig.Issue {
	return r.Wrap(r.OpenWith(maintainer, scene.Draft{Title: title, Body: rig.Export.Body}, memory.Details{}))
}

// occupyModel makes two calls hang, so that all others wait in line.
func occupyModel(r *rig.Rig) (answer func()) {
	open(r, "Export the first list")
	answerFirst := r.HangModel()
	open(r, "Export the second list")
	answerSecond := r.HangModel()
	return func() {
		answerFirst()
		answerSecond()
	}
}

// askedAbout returns the stories of the model's calls, in order.
func askedAbout(r *rig.Rig) []string {
	var stories []string
	for _, request := range r.Model.Requests() {
		stories = append(stories, request.Messages[len(request.Messages)-1].Content)
	}
	return stories
}

func wantModelCalls(r *rig.Rig, want int) {
	r.T.Helper()
	if got := len(r.Model.Requests()); got != want {
		r.T.Fatalf("the model was called %d times, want %d", got, want)
	}
}

func wantPoints(r *rig.Rig, issue rig.Issue, want float64) {
	r.T.Helper()
	if view := issue.Look(); view.Points != want {
		r.T.Fatalf("the issue shows %+v, want %v points", view, want)
	}
}

// botsWords returns the text of all the bot's comments on an issue.
func botsWords(issue rig.Issue) string {
	var words strings.Builder
	for _, comment := range issue.Look().By(scene.Bot) {
		words.WriteString(comment.Text)
	}
	return words.String()
}

func TestWhatNeedsNoModelIsDoneWhileTheModelHangs(t *testing.T) {
	says := func(text string) func(rig.Issue) {
		return func(issue rig.Issue) { issue.Comment(maintainer, text) }
	}
	for _, c := range []struct {
		name    string
		act     func(rig.Issue)
		teaches float64
		words   string
	}{
		{"points by command", says("/estimate 5"), 5, "5 points"},
		{"an acceptance", says("/estimate accept"), 3, "3 points"},
		{"help", says("/estimate help"), 0, "/estimate split"},
		{"a refusal", says("/estimate 4"), 0, "Use 3 or 5"},
		{"points beside a question", says("/estimate explain\n/estimate 13"), 13, "13 points"},
		{"points by hand", func(issue rig.Issue) { issue.SetPoints(8) }, 8, "8 points"},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig.Each(t, func(t *testing.T, r *rig.Rig) {
				called := r.File(rig.Export)
				inLine := r.File(rig.Export)
				called.Comment(maintainer, "/estimate")
				r.HangModel()
				open(r, "Export another list")
				r.HangModel()
				inLine.Comment(maintainer, "/estimate")
				r.RunJobs()

				for _, issue := range []rig.Issue{called, inLine} {
					c.act(issue)
					r.RunJobs()
					r.Holds(botsWords(issue), c.words)
					if issue.Teaches() != c.teaches {
						t.Errorf("the issue teaches %v", issue.Teaches())
					}
				}
				wantModelCalls(r, 4)
			})
		})
	}
}

func TestPointsThatAreSetWhileTheModelWorksDoNotScoreItsAnswer(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		issue := open(r, rig.Export.Title)
		answer := r.HangModel()
		issue.Comment(maintainer, "/estimate 8")
		r.RunJobs()
		wantPoints(r, issue, 8)

		answer()
		r.Settle()
		wantPoints(r, issue, 8)
		wantModelCalls(r, 1)
		if row := issue.Row(); row.Standing != "" {
			t.Errorf("the issue counts as %q", row.Standing)
		}
	})
}

func TestAnAnswerIsAdoptedOnlyIfItIsStillWanted(t *testing.T) {
	for _, c := range []struct {
		name      string
		meanwhile func(rig.Issue)
		points    float64
		calls     int
	}{
		{"assigned", func(i rig.Issue) { i.Assign() }, 3, 1},
		{"asked for", func(i rig.Issue) { i.Comment(maintainer, "/estimate") }, 3, 1},
		{"asked for another way", func(i rig.Issue) { i.Comment(maintainer, "/estimate cot") }, 8, 2},
		{"edited", func(i rig.Issue) { i.Edit(rig.Export.Title, "One row for each line of an order.") }, 8, 2},
		{"closed", func(i rig.Issue) { i.Close() }, 0, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig.Each(t, func(_ *testing.T, r *rig.Rig) {
				issue := open(r, rig.Export.Title)
				answer := r.HangModel()
				c.meanwhile(issue)
				r.RunJobs()
				r.Answer(8)
				answer()
				r.Settle()
				wantPoints(r, issue, c.points)
				wantModelCalls(r, c.calls)
			})
		})
	}
}

func TestNothingIsStoredOfAnIssueThatIsDeletedWhileTheModelWorks(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	issue := open(r, rig.Export.Title)
	answer := r.HangModel()
	issue.Delete()
	r.RunJobs()
	answer()
	r.Settle()
	for _, table := range []string{"issues", "answers", "visits"} {
		if rows := r.Count(`SELECT count(*) FROM ` + table); rows != 0 {
			t.Errorf("%s has %d rows", table, rows)
		}
	}
}

func TestAnAnswerOutlastsAFailedReading(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	issue := open(r, rig.Export.Title)
	answer := r.HangModel()
	r.FailNext(memory.Issue, errors.New("the tracker is restarting"))
	answer()
	r.Restart()
	r.Settle()
	wantPoints(r, issue, 3)
	wantModelCalls(r, 1)
}

func TestTheLineServesCommandsFirstAndACrowdLast(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	commanded := r.File(scene.Draft{Title: "Export the commanded list"})
	quiet := r.NewProject("acme/quiet")
	r.FileIn(quiet, maintainer, rig.Export)
	answer := occupyModel(r)
	for i := range 25 {
		open(r, fmt.Sprint("Export list number ", i))
		r.RunJobs()
		r.Pass(time.Millisecond)
	}
	quiet.OpenWith(maintainer, scene.Draft{Title: "Export the quiet list"}, memory.Details{})
	commanded.Comment(maintainer, "/estimate")
	r.RunJobs()
	waiting, _, err := r.Store.Backlog(t.Context())
	if err != nil || waiting != 29 {
		t.Fatalf("%d issues wait (%v)", waiting, err)
	}
	activity, err := r.Store.Activity(t.Context(), r.Served(r.Scene).Key())
	if err != nil || activity.Waiting != 28 {
		t.Fatalf("the project's activity is %+v (%v)", activity, err)
	}

	answer()
	r.Settle()
	stories := askedAbout(r)[4:]
	r.Holds(stories[0], "commanded")
	r.Holds(stories[1], "number 0")
	r.Holds(stories[19], "quiet")
	r.Holds(stories[len(stories)-1], "number 24")
}

func TestTheTurnOfAKilledProcessIsTakenUp(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	issue := open(r, rig.Export.Title)
	_, err := r.Store.TakeTurn(t.Context(), issue.Stored)
	testbed.Check(t, err)
	r.Pass(schedule.LeaseLife - 1)
	r.Work()
	wantModelCalls(r, 0)
	r.Pass(1)
	r.Work()
	wantPoints(r, issue, 3)
}

func TestTheLimitOnAnAuthorsCallsHoldsForIssuesInLine(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	answer := occupyModel(r)
	for range 55 {
		r.OpenWith(scene.Stranger, rig.Export, memory.Details{})
	}
	r.RunJobs()
	answer()
	r.Settle()
	wantModelCalls(r, 2+50)
}

// backfillInBackground starts a backfill of one issue, and returns once the model has its call. The model does not
// answer. interrupt ends the backfill as Ctrl-C does.
func backfillInBackground(r *rig.Rig, issue rig.Issue) (interrupt func()) {
	calls := len(r.Model.Requests())
	release := r.Model.Hold()
	ctx, cancel := context.WithCancel(r.T.Context())
	var backfill sync.WaitGroup
	backfill.Go(func() {
		if _, err := r.Queue.VisitNow(ctx, issue.Stored, r.Info().ID, reconcile.Backfill); err == nil {
			r.T.Error("the backfill was not interrupted")
		}
	})
	r.Model.AwaitRequests(calls + 1)
	return func() {
		cancel()
		backfill.Wait()
		release()
	}
}

func TestACommandDoesNotWaitForABackfillsCall(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Deaf = true
	issue := open(r, rig.Export.Title)
	r.Deaf = false
	interrupt := backfillInBackground(r, issue)
	defer interrupt()
	issue.Comment(maintainer, "/estimate 5")
	r.Work()
	wantPoints(r, issue, 5)
	wantModelCalls(r, 1)
}

func TestABackfillEstimatesAStoryThatIsEditedDuringItsCall(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Deaf = true
	issue := open(r, rig.Export.Title)
	r.AfterNext(memory.Issue, func() { issue.Edit(rig.Export.Title, "One row for each line of an order.") })
	result, err := r.Queue.VisitNow(t.Context(), issue.Stored, r.Info().ID, reconcile.Backfill)
	if err != nil || !result.Estimate.IsReal() {
		t.Fatalf("the backfill gave %+v (%v)", result, err)
	}
	r.Holds(askedAbout(r)[1], "each line of an order")
	if view := issue.Look(); view.Points != 3 || len(view.Comments) > 0 {
		t.Fatalf("the issue shows %+v", view)
	}
}
