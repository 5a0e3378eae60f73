package estimator_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"pointbot/estimator"
	"pointbot/internal/test/testbed"
)

func TestRefusedConnectionNeedsNoPause(t *testing.T) {
	engine, server := scripted(t, testbed.Always("3"), estimator.Options{})
	server.Down()
	want := estimator.Failure{Cause: "the model server could not be reached", Passing: true}
	if got := engine.Estimate(t.Context(), titled("Export orders")); got.Failure != want {
		t.Errorf("while down: %+v", got)
	}
	server.Up()
	if got := engine.Estimate(t.Context(), titled("Export orders")); got.Points.Int() != 3 {
		t.Errorf("once up: %+v", got)
	}
}

func TestHangingModelIsNotWaitedOnForEveryStory(t *testing.T) {
	engine, server := scripted(t, testbed.Always("3"), estimator.Options{Timeout: 500 * time.Millisecond})
	release := server.Hold()
	want := estimator.Failure{Cause: "the model did not answer in time", Passing: true}
	for range 20 {
		if got := engine.Estimate(t.Context(), titled("Export orders")); got.Failure != want {
			t.Fatalf("got %+v", got)
		}
	}
	if calls := len(server.Requests()); calls > 3 {
		t.Errorf("20 stories waited on %d calls, want the first and a probe", calls)
	}
	release()
	testbed.Eventually(t, "a probe finds the model back", func() bool {
		return !engine.Estimate(t.Context(), titled("Export orders")).Fallback
	})
}

func TestCallsAreLimited(t *testing.T) {
	engine, server := scripted(t, testbed.Always("3"), estimator.Options{Calls: 2})
	release := server.Hold()
	var callers sync.WaitGroup
	for range 6 {
		callers.Go(func() {
			if got := engine.Estimate(t.Context(), titled("Export orders")); got.Fallback {
				t.Errorf("got %+v", got)
			}
		})
	}
	server.AwaitRequests(2)
	impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if got := engine.Estimate(impatient, titled("Export orders")); !got.Failure.Passing || len(server.Requests()) != 2 {
		t.Errorf("%d calls are in flight, and another gave %+v", len(server.Requests()), got)
	}
	release()
	callers.Wait()
}
