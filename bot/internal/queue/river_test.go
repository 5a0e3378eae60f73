package queue_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"pointbot/bot/internal/rig"
	"pointbot/internal/test/testbed"
)

func TestTheRowOfAKilledJobDoesNotStayRunning(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		checkKilledJobs(t, rig.New(t))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		checkKilledJobs(t, rig.New(t, "DATABASE="+testbed.NewDatabase(t)))
	})
}

func checkKilledJobs(t *testing.T, r *rig.Rig) {
	jobs := r.Store.Driver().GetExecutor()
	// River goes by the real clock.
	insertRunning := func(began time.Time) int64 {
		job, err := jobs.JobInsertFull(t.Context(), &riverdriver.JobInsertFullParams{
			Kind:        "visit",
			EncodedArgs: []byte(`{"issue": {"tracker": "gitea", "id": "1/1"}}`),
			Queue:       "issues",
			Priority:    1,
			State:       rivertype.JobStateRunning,
			Attempt:     1,
			MaxAttempts: 25,
			AttemptedAt: &began,
			Metadata:    []byte(`{}`),
			Tags:        []string{},
		})
		testbed.Check(t, err)
		return job.ID
	}
	stateOf := func(id int64) rivertype.JobState {
		job, err := jobs.JobGetByID(t.Context(), &riverdriver.JobGetByIDParams{ID: id})
		testbed.Check(t, err)
		return job.State
	}
	killed := insertRunning(time.Now().Add(-40 * time.Minute))
	working := insertRunning(time.Now().Add(-5 * time.Minute))

	ctx, stop := context.WithCancel(t.Context())
	var bot sync.WaitGroup
	defer bot.Wait()
	defer stop()
	bot.Go(func() { _ = r.Queue.Run(ctx, r.Now()) })
	testbed.Eventually(
		t,
		"the killed job to end",
		func() bool { return stateOf(killed) == rivertype.JobStateCompleted },
	)
	if state := stateOf(working); state != rivertype.JobStateRunning {
		t.Errorf("a job that may still be at work is %s", state)
	}
}
