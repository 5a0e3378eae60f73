package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/retry"
	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

// ErrNoAccess says that the project's issues cannot be read. Nothing is concluded from what was not found.
var ErrNoAccess = errors.New("no access")

func (v *visit) read(ctx context.Context, step reconcile.ReadIssue) error {
	self, err := v.worker.Self(ctx, v.tracker)
	if err != nil {
		return err
	}
	issue, err := v.tracker.Issue(ctx, v.claim.Issue.ID)
	if Permanent(err) {
		return v.notFound(ctx, err)
	}
	if err != nil {
		return err
	}
	v.issue, v.log = issue, v.Log.With("issue", issue.Key, "delivery", v.claim.Entry.Hints.Delivery)
	if err := v.meetProject(ctx); err != nil {
		return err
	}
	if !store.SameTime(v.claim.Created, issue.Created) {
		v.log.Warn("the tracker gave this issue the id of an earlier one, whose data is set aside", "earlier_created", v.claim.Created)
		return cmp.Or(v.claim.SetAside(ctx), errAnotherIssue)
	}
	if v.claim.Missing {
		if err := v.claim.MarkFound(ctx); err != nil {
			return err
		}
	}
	if v.claim.Missing = false; v.project.Conflict != "" || !v.project.Served {
		v.log.Info("left alone", "reason", cmp.Or(v.project.Conflict, "its project is not in POINTBOT_PROJECTS"))
		return errLeftAlone
	}
	_, reacts := v.tracker.(trackers.Reactor)
	step.Done(issue, reconcile.Setting{Settings: v.project.Settings, Self: self, Arrived: v.project.Arrived, Reacts: reacts})
	return v.meetMilestone(ctx)
}

func (v *visit) meetProject(ctx context.Context) (err error) {
	if v.project, err = v.Projects.Meet(ctx, v.tracker.Name(), v.issue.Project, v.Store.Now()); err != nil || v.project.LostSince.IsZero() {
		return err
	}
	if err := v.Store.RegainAccess(ctx, v.project.Key()); err != nil {
		return err
	}
	v.log.Info("the project can be read again", "project", v.project.Name)
	v.project, err = v.Projects.Meet(ctx, v.tracker.Name(), v.issue.Project, v.Store.Now())
	return err
}

// meetMilestone spares a new or renamed milestone the wait for the next sweep.
func (v *visit) meetMilestone(ctx context.Context) error {
	if v.issue.MilestoneID == "" {
		return nil
	}
	known, err := v.Store.HasMilestone(ctx, v.project.Key(), v.issue.MilestoneID, v.issue.Milestone)
	// A sprint may be on no board that the bot can see, so this is asked at most once a minute.
	if err != nil || known || v.worker.milestonesAsked.Add(v.project.Key().String()+v.issue.MilestoneID+v.issue.Milestone, true, time.Minute) != nil {
		return err
	}
	if err := v.worker.ReadMilestones(ctx, v.project.Project); err != nil {
		v.log.Warn("could not read the milestones", "error", err) // The next sweep tries again.
	}
	return nil
}

// ReadMilestones stores a project's milestones as its tracker has them now.
func (w *Worker) ReadMilestones(ctx context.Context, project store.Project) error {
	lister, ok := w.parts.Trackers[project.Tracker].(trackers.MilestoneLister)
	if !ok {
		return nil
	}
	milestones, err := lister.Milestones(ctx, project.Project)
	if err != nil {
		return err
	}
	return w.parts.Store.SetMilestones(ctx, project.Key(), milestones)
}

// notFound deals with an issue that the tracker does not show. That may be due to
// a proxy or a lost right, so the issue is deleted only on proof.
func (v *visit) notFound(ctx context.Context, cause error) error {
	if v.claim.Entry.Hints.Deleted && errors.Is(cause, trackers.ErrNotFound) {
		return v.purge(ctx, "a webhook told of its deletion")
	}
	if err := v.checkAccess(ctx); err != nil {
		return err
	}
	// The fault may have ended between the two requests.
	switch _, err := v.tracker.Issue(ctx, v.claim.Issue.ID); {
	case err == nil:
		return fmt.Errorf("the issue was missing for a moment: %s", cause.Error())
	case !errors.Is(err, trackers.ErrNotFound):
		return err
	}
	if prover, ok := v.tracker.(trackers.DeletionProver); ok && !v.claim.Missing {
		deleted, err := prover.IsDeleted(ctx, v.claim.Issue.ID)
		if err != nil || !deleted {
			return fmt.Errorf("the issue is missing, and not known to be deleted: %s", cmp.Or(err, cause).Error())
		}
		if may, err := v.Store.MayPurge(ctx, v.projectKey()); err != nil {
			return err
		} else if may {
			return v.purge(ctx, "the tracker has proved its deletion")
		}
	}
	if !v.claim.Missing {
		v.log.Info("issue is missing, so it is no longer cited; its text is dropped after 30 days", "reason", cause)
	}
	return cmp.Or(v.claim.MarkMissing(ctx), errLeftAlone)
}

func (v *visit) purge(ctx context.Context, reason string) error {
	v.log.Info("issue is gone, so what was stored of it is deleted", "reason", reason)
	return cmp.Or(v.claim.Purge(ctx), errLeftAlone)
}

func (v *visit) projectKey() store.Key {
	return store.Key{Tracker: v.claim.Issue.Tracker, ID: cmp.Or(v.project.ID, v.claim.Project)}
}

// checkAccess returns nil only if the tracker has just shown that it answers, and
// that the project's issues can be read. Otherwise it records the failure.
func (v *visit) checkAccess(ctx context.Context) error {
	checker, ok := v.tracker.(trackers.AccessChecker)
	if !ok || v.projectKey().ID == "" {
		_, err := v.worker.askForSelf(ctx, v.tracker)
		return err
	}
	err := checker.CheckAccess(ctx, trackers.Project{ID: v.projectKey().ID})
	if !Permanent(err) {
		return err
	}
	return errors.Join(fmt.Errorf("%w: %s", ErrNoAccess, err.Error()), v.Store.LoseAccess(ctx, v.projectKey(), err.Error(), v.Store.Now().Add(retry.LostAccess.First)))
}

// unlessRefused returns nil for a refusal that concerns one request alone, and otherwise an error that ends the visit.
func (v *visit) unlessRefused(ctx context.Context, err error) error {
	if Permanent(err) {
		return v.checkAccess(ctx)
	}
	return err
}
