package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// Task is what a visit is for.
type Task int

// The tasks.
const (
	// Tend does whatever the issue needs.
	Tend Task = iota
	// Learn reads the issue's points, and writes nothing to the tracker.
	Learn
	// Backfill estimates the issue whatever its age, and posts no comment.
	Backfill
	// BackfillWithComment is Backfill with the comment.
	BackfillWithComment
	// Undo removes what the bot wrote.
	Undo
)

// Result is what came of a visit.
type Result struct {
	// Learned says that the issue has points that teach.
	Learned bool
	// Estimate is the issue's latest estimate, if any.
	Estimate *reconcile.Estimate
	// Wrote says that the issue was changed.
	Wrote bool
	// Trouble is a lasting problem that did not stop the visit.
	Trouble string
	// RedoAt is when to visit again, if ever.
	RedoAt time.Time
}

// errGone ends a visit to an issue that is deleted, or not the bot's to serve.
var errGone = errors.New("the issue is gone")

type visit struct {
	*Worker
	claim   *store.Claim
	state   *reconcile.State
	task    Task
	tracker trackers.Tracker
	log     *slog.Logger

	// These are from the latest look.
	issue   trackers.Issue
	project store.Project
	setting reconcile.Setting
	team    points.Given

	result Result
}

// Visit does a task on a claimed issue.
func (w *Worker) Visit(ctx context.Context, claim *store.Claim, task Task) (Result, error) {
	tracker, ok := w.Trackers[claim.Issue.Tracker]
	if !ok {
		return Result{}, fmt.Errorf("%w: the settings name no %s tracker", trackers.ErrRefused, claim.Issue.Tracker)
	}
	v := &visit{Worker: w, claim: claim, state: &claim.State, task: task, tracker: tracker}
	err := v.run(ctx)
	if errors.Is(err, errGone) {
		return Result{}, nil
	}
	v.result.Estimate = v.state.Estimates.Latest
	return v.result, err
}

func (v *visit) run(ctx context.Context) error {
	if err := v.look(ctx); err != nil {
		return err
	}
	switch v.task {
	case Learn:
		v.result.RedoAt = v.state.Redo.At
		return v.save(ctx)
	case Undo:
		return v.undo(ctx)
	default:
		return v.tend(ctx)
	}
}

func (v *visit) tend(ctx context.Context) error {
	v.noteAssignment(ctx)
	v.adopt()
	answered, err := v.obey(ctx)
	if err != nil {
		return err
	}
	defer v.react(ctx, answered)
	if err := v.estimateIfDue(ctx); err != nil {
		return err
	}
	if v.ignored() {
		return v.save(ctx)
	}
	return v.write(ctx)
}

// look reads the issue, accounts for what changed, and learns from it.
func (v *visit) look(ctx context.Context) error {
	self, err := v.Self(ctx, v.tracker)
	if err != nil {
		return err
	}
	issue, err := v.tracker.Issue(ctx, v.claim.Issue.ID)
	if errors.Is(err, trackers.ErrNotFound) {
		v.Log.Info("issue is gone, so what was stored of it is deleted", "issue", v.claim.Issue, "delivery", v.claim.Delivery, "reason", err)
		return cmp.Or(v.claim.Purge(ctx), errGone)
	}
	if err != nil {
		return err
	}
	v.issue = issue
	v.log = v.Log.With("issue", v.issue.Key, "delivery", v.claim.Delivery)
	if !v.Policy.Projects.Allow(v.issue.Project.Name) {
		v.log.Info("left alone", "reason", "its project is not in POINTBOT_PROJECTS")
		return errGone
	}
	if v.project, err = v.Store.Meet(ctx, v.tracker.Name(), v.issue.Project, time.Now()); err != nil {
		return err
	}
	v.setting = reconcile.Setting{Self: self, Mode: v.mode(), Labels: v.Policy.Labels}
	v.state.Observe(v.issue, v.setting)
	return v.teach(ctx)
}

func (v *visit) save(ctx context.Context, ran ...store.Command) error {
	return v.claim.Save(ctx, v.issue, v.state.Summary(v.issue, v.team), ran...)
}

func (v *visit) ignored() bool { return v.Policy.Ignore.Match(v.issue) != "" }

// noteAssignment makes a newly assigned issue due, and logs its metadata.
func (v *visit) noteAssignment(ctx context.Context) {
	at := v.issue.AssignedAt
	unseen := at.After(v.state.Handled) && (v.claim.Due || !at.Before(v.project.Arrived))
	if v.ignored() || !unseen && (!v.claim.Assigned || !v.state.Handled.IsZero()) {
		return
	}
	v.state.Handled, v.claim.Due = at, true
	metadata := v.Estimator.Metadata(ctx, v.issue.Title, v.issue.Body)
	v.log.Info("assigned", "estimated_context", metadata.EstimatedContext, "difficulty", metadata.Difficulty,
		"assigned_agent", metadata.AssignedAgent, "blocks", metadata.Blocks, "blocked_by", metadata.BlockedBy)
}
