package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/stored"
	"pointbot/trackers"
)

// This file keeps the schedule's entries in the table visits. Package schedule
// decides what becomes of them.

// Hint says that an issue needs a visit.
type Hint struct {
	Issue Key
	Lane  schedule.Lane
	schedule.Hints
	// Project is empty where it is unknown. If it is new, the bot arrives there at Arrived.
	Project trackers.Project
	Arrived time.Time
	Command *reconcile.Command
}

// Job asks for a job that visits an issue.
type Job struct {
	Issue Key
	Lane  schedule.Lane
	Place Place
}

// Place is where in its lane a job goes.
type Place int

// The places, from the front.
const (
	// Resumed visits were cut short by a kill, and have had their wait.
	Resumed Place = iota + 1
	InTurn
	// Crowded is for a project that has many issues waiting.
	Crowded
)

// crowd is how many issues a project may have waiting in a lane before its
// next ones give way to other projects'.
const crowd = 20

// Enqueue inserts jobs within a transaction, and returns their ids by issue.
type Enqueue func(ctx context.Context, tx *sql.Tx, jobs []Job) (map[Key]int64, error)

// visit is a row of the table.
type visit struct {
	issue   Key
	project string
	schedule.Entry
	needsJob bool
}

func hintsColumn(hints *schedule.Hints) document[stored.Hints] {
	return asDocument((*stored.Hints)(hints))
}

// visits changes rows within one transaction. Compiling a statement costs SQLite
// more than running it, so each is compiled once.
type visits struct {
	tx      *sql.Tx
	now     time.Time
	locking *sql.Stmt
	rows    []*visit
}

// changeVisits lets change lock and alter rows, and then stores them with their new jobs.
func (s *Store) changeVisits(ctx context.Context, enqueue Enqueue, change func(*visits) error) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		locking, err := tx.PrepareContext(ctx, `
			INSERT INTO visits (tracker, id) VALUES ($1, $2) ON CONFLICT (tracker, id) DO UPDATE SET id = excluded.id
			RETURNING project, hints, lane, since, job, lease, again, wake_at, failures`)
		if err != nil {
			return err
		}
		defer locking.Close()
		v := &visits{tx: tx, now: s.Now(), locking: locking}
		if err := change(v); err != nil {
			return err
		}
		if err := v.queue(ctx, enqueue); err != nil {
			return err
		}
		return v.store(ctx)
	})
}

// lock returns an issue's row. Callers lock in the order of the keys, so that replicas cannot deadlock.
func (v *visits) lock(ctx context.Context, issue Key) (*visit, error) {
	if last := len(v.rows) - 1; last >= 0 && v.rows[last].issue == issue {
		return v.rows[last], nil
	}
	row := &visit{issue: issue}
	v.rows = append(v.rows, row)
	return row, v.locking.QueryRowContext(ctx, issue.Tracker, issue.ID).Scan(
		&row.project, hintsColumn(&row.Hints), &row.Lane, instant{&row.Since}, &row.Job, &row.Lease, &row.Again, instant{&row.WakeAt}, &row.Failures)
}

func (v *visits) queue(ctx context.Context, enqueue Enqueue) error {
	type line struct {
		project Key
		lane    schedule.Lane
	}
	var jobs []Job
	waiting := map[line]int{}
	for _, row := range v.rows {
		if !row.needsJob {
			continue
		}
		in := line{Key{row.issue.Tracker, row.project}, row.Lane}
		count, counted := waiting[in]
		if !counted {
			err := v.tx.QueryRowContext(ctx, `
				SELECT count(*) FROM (SELECT 1 FROM visits WHERE tracker = $1 AND project = $2 AND lane = $3 AND lane > 0 LIMIT $4) AS some_waiting`,
				in.project.Tracker, in.project.ID, in.lane, crowd).Scan(&count)
			if err != nil {
				return err
			}
		}
		job := Job{Issue: row.issue, Lane: row.Lane, Place: InTurn}
		if waiting[in] = count + 1; row.Lease != "" {
			job.Place = Resumed
		} else if count >= crowd {
			job.Place = Crowded
		}
		jobs = append(jobs, job)
	}
	if len(jobs) == 0 {
		return nil
	}
	ids, err := enqueue(ctx, v.tx, jobs)
	for _, row := range v.rows {
		if row.needsJob {
			row.Queue(ids[row.issue], v.now)
		}
	}
	return err
}

func (v *visits) store(ctx context.Context) error {
	storing, err := v.tx.PrepareContext(ctx, `
		UPDATE visits SET project = $3, hints = $4, lane = $5, since = $6, job = $7, lease = $8, again = $9, wake_at = $10, failures = $11
		WHERE tracker = $1 AND id = $2`)
	if err != nil {
		return err
	}
	defer storing.Close()
	for _, row := range v.rows {
		if row.IsDone() {
			_, err = v.tx.ExecContext(ctx, `DELETE FROM visits WHERE tracker = $1 AND id = $2`, row.issue.Tracker, row.issue.ID)
		} else {
			_, err = storing.ExecContext(ctx, row.issue.Tracker, row.issue.ID, row.project, hintsColumn(&row.Hints), row.Lane, nanos(row.Since),
				row.Job, row.Lease, row.Again, nanos(row.WakeAt), row.Failures)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Want stores hints, all or none, and sees that each issue has a job.
func (s *Store) Want(ctx context.Context, enqueue Enqueue, hints ...Hint) error {
	return s.changeVisits(ctx, enqueue, func(v *visits) error {
		if err := arriveWith(ctx, v.tx, hints, v.now); err != nil {
			return err
		}
		for _, hint := range slices.SortedStableFunc(slices.Values(hints), func(a, b Hint) int { return a.Issue.compare(b.Issue) }) {
			if err := v.want(ctx, hint); err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *visits) want(ctx context.Context, hint Hint) error {
	row, err := v.lock(ctx, hint.Issue)
	if err != nil {
		return err
	}
	row.project = cmp.Or(hint.Project.ID, row.project)
	row.needsJob = row.Want(hint.Lane, hint.Hints, v.now) || row.needsJob
	if hint.Command == nil {
		return nil
	}
	return storeCommand(ctx, v.tx, hint.Issue, *hint.Command)
}

// Sleeper is an entry whose time has come.
type Sleeper struct {
	Issue Key
	// Job is the job that it is queued for, or 0.
	Job int64
}

// Sleepers returns the entries whose time has come: up to 500 that wait for a
// visit, and up to a number of those whose estimate is to be made again.
func (s *Store) Sleepers(ctx context.Context, redone int) ([]Sleeper, error) {
	const due = `SELECT tracker, id, job FROM visits WHERE wake_at > 0 AND wake_at <= $1`
	return collect(ctx, s.reader, func(s *Sleeper) []any { return []any{&s.Issue.Tracker, &s.Issue.ID, &s.Job} }, `
		SELECT * FROM (`+due+` AND lane > 0 ORDER BY wake_at LIMIT 500) AS waiting
		UNION ALL SELECT * FROM (`+due+` AND lane = 0 ORDER BY wake_at LIMIT $2) AS redone`, nanos(s.Now()), redone)
}

// Wake gives each sleeper a new job, unless its own job is still waiting. It
// returns how many of them a killed process had held.
func (s *Store) Wake(ctx context.Context, enqueue Enqueue, sleepers []Sleeper, isWaiting func(job int64) bool) (abandoned int, err error) {
	err = s.changeVisits(ctx, enqueue, func(v *visits) error {
		for _, sleeper := range slices.SortedFunc(slices.Values(sleepers), func(a, b Sleeper) int { return a.Issue.compare(b.Issue) }) {
			switch row, err := v.lock(ctx, sleeper.Issue); {
			case err != nil:
				return err
			case row.IsDone() || row.WakeAt.After(v.now) || row.Job != sleeper.Job: // Another process was faster.
			case isWaiting(row.Job):
				row.StillQueued(v.now)
			default:
				if row.needsJob = true; row.Lease != "" {
					abandoned++
				}
				row.Wake(v.now)
			}
		}
		return nil
	})
	return abandoned, err
}

// Backlog returns how many issues wait for a visit, and since when.
func (s *Store) Backlog(ctx context.Context) (issues int, since time.Time, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT count(*), min(since) FROM visits WHERE lane > 0`).Scan(&issues, instant{&since})
	return issues, since, err
}
