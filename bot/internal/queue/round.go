package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

// The projects of a tracker that is a trackers.Surveyor are swept in rounds. A round starts with one survey, which
// shows the projects that have not changed, so that they need no requests of their own. Each project still has its own
// cursor, lease and time of its next sweep. So a survey that fails or leaves a project out costs requests, and hides no
// change.

// round is what the sweeps of one round share. A sweep outside a round has the zero round.
type round struct {
	found survey
	// next is when the round's projects are due again. They stay together even if the round lasts beyond that.
	next time.Time
}

// joinsRound reports whether a project's due sweep is left to a round. A project that must be listed whatever a survey
// finds is swept on its own, so that a long import or a failing project does not hold up the round.
func (q *Queue) joinsRound(project store.Project) bool {
	isHealthy := project.LostSince.IsZero() && project.Cursor.Failures == 0
	return q.hasRounds(project.Tracker) &&
		isHealthy &&
		q.parts.Projects.Get(project.Key()).Served &&
		!isDueForFullListing(project.Cursor, q.parts.Store.Now())
}

func (q *Queue) hasRounds(tracker string) bool {
	_, isSurveyor := q.parts.Trackers[tracker].(trackers.Surveyor)
	return isSurveyor && q.options.Sweep > 0
}

// SweepRound sweeps those of a tracker's due projects that are left to a round, unless another process is doing so.
func (q *Queue) SweepRound(ctx context.Context, tracker string) {
	lease, err := q.parts.Store.LeaseRound(ctx, tracker)
	if err != nil {
		return // Another process has the round, or the database fails, which the upkeep reports.
	}
	err = lease.Hold(ctx, func(ctx context.Context) error { return q.sweepTogether(ctx, tracker) })

	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.WriteTimeout)
	defer cancel()
	q.logDatabaseError(ctx, errors.Join(err, q.parts.Store.EndRound(releasing, tracker)))
}

// sweepTogether does a round's work. It fails only if the database does.
func (q *Queue) sweepTogether(ctx context.Context, tracker string) error {
	// The due projects are read under the lease, because another process may just have swept them.
	due, err := q.parts.Store.DueForSweep(ctx)
	if err != nil {
		return err
	}
	due = slices.DeleteFunc(due, func(p store.Project) bool { return p.Tracker != tracker || !q.joinsRound(p) })
	if len(due) == 0 {
		return nil
	}
	next, err := q.parts.Store.NextRound(ctx, tracker, q.sweepInterval())
	if err != nil {
		return err
	}
	shared := round{found: q.survey(ctx, tracker, due), next: next}

	var sweeps errgroup.Group
	sweeps.SetLimit(sweepsAtOnce)
	for _, project := range due {
		if ctx.Err() != nil || q.pauseLeft(tracker) > 0 {
			break // The remaining projects stay due.
		}
		sweeps.Go(func() error {
			q.sweep(ctx, project.Key(), shared)
			return nil
		})
	}
	return sweeps.Wait()
}

// survey asks a tracker which of some projects have changed. After a failure it returns the zero survey.
func (q *Queue) survey(ctx context.Context, tracker string, due []store.Project) survey {
	surveyor, ok := q.parts.Trackers[tracker].(trackers.Surveyor)
	if !ok {
		return survey{}
	}
	s := planSurvey(due, q.parts.Store.Now())
	shown := make([]trackers.Project, len(due))
	for i, project := range due {
		shown[i] = project.Project
	}
	found, err := surveyor.Survey(ctx, shown, s.since)
	if ctx.Err() != nil {
		return survey{}
	}
	if err != nil {
		q.noteTrackerError(tracker, err)
		q.parts.Log.Warn("cannot search across projects, so each is listed", "tracker", tracker, "error", err)
		return survey{}
	}
	return s.finish(found, q.parts.Store.Now())
}
