package queue_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"pointbot/bot/internal/rig"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// fail makes every call of a method fail, until stop is called.
func fail(r *rig.Rig, method memory.Method, err error) (stop func()) {
	return r.Intercept(func(call memory.Call, do func() error) error {
		if call.Method == method {
			return err
		}
		return do()
	})
}

// waitsAfterSweeps makes some sweeps of the rig's project, each when it is due, and returns the wait after each.
func waitsAfterSweeps(r *rig.Rig, sweeps int) []time.Duration {
	r.T.Helper()
	r.Pass(interval)
	var waits []time.Duration
	for range sweeps {
		r.SweepDue()
		next := time.Unix(0, int64(r.Count(`SELECT sweep_at FROM projects`)))
		waits = append(waits, next.Sub(r.Now()))
		r.Pass(next.Sub(r.Now()))
	}
	return waits
}

func wantWaits(r *rig.Rig, want ...time.Duration) {
	r.T.Helper()
	if got := waitsAfterSweeps(r, len(want)); !slices.Equal(got, want) {
		r.T.Fatalf("the waits after the sweeps are %v, want %v", got, want)
	}
}

func TestAFailingSweepBacksOff(t *testing.T) {
	for _, method := range []memory.Method{memory.Issues, memory.Milestones} {
		t.Run(string(method), func(t *testing.T) {
			rig.Each(t, func(_ *testing.T, r *rig.Rig) {
				const s = time.Second
				r.File(rig.Export)
				stop := fail(r, method, errors.New("the connection failed"))
				wantWaits(r, 10*s, 20*s, 40*s, 80*s, 160*s, interval, interval)
				stop()
				wantWaits(r, interval)
				r.File(rig.Export)
				fail(r, method, errors.New("the connection failed"))
				wantWaits(r, 10*s)
			})
		})
	}
}

func TestRefusedMilestonesAreReportedAndLoseNothing(t *testing.T) {
	t.Parallel()
	r := rig.NewLikeJira(t)
	r.AddMilestone("Sprint 1", r.Now())
	r.Sweep()
	fail(r, memory.Milestones, &trackers.Error{Status: http.StatusUnprocessableEntity, Message: "no columns"})
	wantWaits(r, interval, interval)
	project := r.Served(r.Scene)
	failures, err := r.Store.Failures(t.Context(), project.Key(), 1)
	testbed.Check(t, err)
	if !project.LostSince.IsZero() || r.Count(`SELECT count(*) FROM milestones`) != 1 || len(failures) != 1 {
		t.Fatalf("the project is %+v, with the failures %+v", project, failures)
	}
	r.Holds(failures[0].Cause, "cannot read the milestones: no columns")
}

var throttled = &trackers.Error{Status: http.StatusTooManyRequests, RetryAfter: 20 * time.Minute}

func TestThrottledMilestonesPauseTheSweep(t *testing.T) {
	t.Parallel()
	r := rig.NewLikeJira(t)
	r.FailNext(memory.Milestones, throttled)
	wantWaits(r, throttled.RetryAfter, interval)
}

func TestThrottledMilestonesInAVisitPauseTheTracker(t *testing.T) {
	t.Parallel()
	r := rig.NewLikeJira(t)
	issue := r.File(rig.Export)
	issue.MoveTo(r.AddMilestone("Sprint 1", r.Now()))
	r.FailNext(memory.Milestones, throttled)
	r.Work()
	r.Pass(interval)
	wantCalls(r, nil, r.SweepDue)

	r.Pass(throttled.RetryAfter)
	r.Settle()
	if r.Count(`SELECT count(*) FROM milestones`) != 1 {
		t.Error("the visit did not read the milestones after the pause")
	}
}

func TestOnlyTheTrackersErrorsCountAsSuch(t *testing.T) {
	t.Parallel()
	r := rig.NewLikeJira(t)
	r.FailNext(memory.Issues, errors.New("the connection failed"))
	r.Sweep()
	_, err := r.Tables.Exec(`DROP TABLE milestones`)
	testbed.Check(t, err)
	r.Sweep()
	r.Holds(r.Output.String(), "no such table: milestones")
	page := httptest.NewRecorder()
	r.Metrics.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	r.Holds(page.Body.String(), `tracker_errors_total{kind="passing",tracker="jira"} 1`)
}

func TestRegainedAccessWakesOnlyTheVisitsThatWaitedForIt(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		parked := r.File(rig.Export)
		r.Model.SetScript(testbed.Always("I cannot say."))
		r.Open(scene.Maintainer, scene.Draft{Title: "Add a dark theme"})
		for r.Work() > 0 {
			continue // The clock stands still, so the estimate is not made again.
		}
		r.SetAccess(false)
		parked.SetPoints(8)
		r.Work()
		r.SetAccess(true)

		testbed.Check(t, r.Store.RegainAccess(t.Context(), r.Served(r.Scene).Key()))
		woken, err := r.Store.Sleepers(t.Context(), 10)
		testbed.Check(t, err)
		if len(woken) != 1 || woken[0].Issue != parked.Stored || r.Count(`SELECT count(*) FROM visits`) != 2 {
			t.Errorf("woken are %v, want only %v", woken, parked.Stored)
		}
	})
}
