// Package queue gets issues visited: it stores hints, runs their jobs on River,
// retries what fails, and sweeps the trackers for what no webhook told.
package queue

import (
	"context"
	"database/sql"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/bot/policy"
)

const (
	// stopGrace is how long visits may go on after a shutdown begins.
	stopGrace = 3 * time.Second
	// keepFinished is how long finished jobs stay in the database.
	keepFinished = 10 * time.Minute
)

// Each lane has its own workers, so a command never waits for a free one
// behind bulk work, nor an import behind the model.
var laneNames = map[schedule.Lane]string{schedule.HistoryLane: "history", schedule.IssueLane: "issues", schedule.CommandLane: "commands"}

// Options tune the queue.
type Options struct {
	// Calls is how many model calls may be in flight.
	Calls int
	// Sweep is the time between sweeps; with 0 a project is only imported.
	Sweep time.Duration
	// Projects is POINTBOT_PROJECTS.
	Projects policy.Projects
	// Trials is how many of each team's latest issues the model is tried on.
	Trials int
}

// Queue is one process's part in the shared queue.
type Queue struct {
	parts   work.Parts
	worker  *work.Worker
	options Options
	river   *river.Client[*sql.Tx]
	pauses  pauses

	// open is the batch that hints join while the one before it commits.
	open       *batch
	openLock   sync.Mutex
	commitLock sync.Mutex
	// stored tells the sweeper that a project may be new.
	stored chan struct{}
}

// New returns a queue that takes hints at once, and works on them once it runs.
func New(parts work.Parts, worker *work.Worker, options Options) (*Queue, error) {
	q := &Queue{parts: parts, worker: worker, options: options, stored: make(chan struct{}, 1), pauses: pauses{until: map[string]time.Time{}}}
	workers := river.NewWorkers()
	river.AddWorker(workers, &jobWorker{queue: q})
	var err error
	q.river, err = river.NewClient(parts.Store.Driver(), &river.Config{
		Workers: workers,
		Queues: map[string]river.QueueConfig{
			laneNames[schedule.HistoryLane]: {MaxWorkers: 4},
			laneNames[schedule.IssueLane]:   {MaxWorkers: max(options.Calls, 1) + 1},
			laneNames[schedule.CommandLane]: {MaxWorkers: 2},
		},
		FetchCooldown:     5 * time.Millisecond,
		FetchPollInterval: 250 * time.Millisecond,
		// The lease, not the job, says whether an issue's worker is alive.
		JobTimeout:                  -1,
		SoftStopTimeout:             stopGrace,
		CompletedJobRetentionPeriod: keepFinished,
		CancelledJobRetentionPeriod: keepFinished,
		DiscardedJobRetentionPeriod: keepFinished,
		Logger:                      slog.New(warningsOnly{parts.Log.Handler()}),
	})
	return q, err
}

// warningsOnly keeps River's routine messages out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

// Run works until ctx ends, and then gives up the issues that it holds.
func (q *Queue) Run(ctx context.Context, started time.Time) error {
	for err := q.river.Start(ctx); err != nil; err = q.river.Start(ctx) {
		if !wait(ctx, upkeepEvery) {
			return nil
		}
		q.parts.Log.Error("the database failed", "error", err)
	}
	var tasks sync.WaitGroup
	tasks.Go(func() { q.keepUp(ctx) })
	tasks.Go(func() { q.sweepOn(ctx) })
	tasks.Go(func() { q.tryModel(ctx) })
	for _, tracker := range q.parts.Trackers {
		tasks.Go(func() { q.discoverOn(ctx, tracker, started) })
	}
	tasks.Wait()
	<-q.river.Stopped()
	return nil
}

type batch struct {
	hints  []store.Hint
	commit sync.Once
	err    error
}

// Add returns once the hint is on disk. Hints that come together share one
// transaction, and so one wait for the disk.
func (q *Queue) Add(ctx context.Context, hint store.Hint) error {
	q.openLock.Lock()
	if q.open == nil {
		q.open = &batch{}
	}
	joined := q.open
	joined.hints = append(joined.hints, hint)
	q.openLock.Unlock()

	joined.commit.Do(func() {
		q.commitLock.Lock()
		defer q.commitLock.Unlock()
		q.openLock.Lock()
		q.open = nil
		q.openLock.Unlock()

		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.WriteTimeout)
		defer cancel()
		joined.err = q.parts.Store.Want(ctx, q.enqueue, joined.hints...)
		q.wakeSweeper()
	})
	return joined.err
}

// waitForHints holds a visit back, for a second at most, while hints wait to be
// stored: a tracker gives up on a slow webhook, and a visit can wait.
func (q *Queue) waitForHints(ctx context.Context) {
	for range 20 {
		q.openLock.Lock()
		waiting := q.open != nil
		q.openLock.Unlock()
		if !waiting || !wait(ctx, 50*time.Millisecond) {
			return
		}
	}
}

func (q *Queue) wakeSweeper() {
	select {
	case q.stored <- struct{}{}:
	default:
	}
}

func (q *Queue) enqueue(ctx context.Context, tx *sql.Tx, wanted []store.Job) (map[store.Key]int64, error) {
	jobs := make([]river.InsertManyParams, len(wanted))
	for i, job := range wanted {
		jobs[i].Args = jobArgs{Issue: job.Issue}
		jobs[i].InsertOpts = &river.InsertOpts{Queue: laneNames[job.Lane], Priority: int(job.Place)}
	}
	inserted, err := q.river.InsertManyTx(ctx, tx, jobs)
	if err != nil {
		return nil, err
	}
	// Neither database promises to return rows in the order of their insertion.
	ids := make(map[store.Key]int64, len(inserted))
	for _, result := range inserted {
		var job jobArgs
		if err := json.Unmarshal(result.Job.EncodedArgs, &job); err != nil {
			return nil, err
		}
		ids[job.Issue] = result.Job.ID
	}
	return ids, nil
}

// wait reports whether the time passed before ctx ended.
func wait(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
