package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"pointbot/bot/internal/retry"
	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

// A 404 or a 403 may come from a proxy, or mean that the bot has lost a right. This file finds out what such an
// answer means before anything is concluded from it.

// ErrNoAccess says that the bot cannot read the project's issues at all.
var ErrNoAccess = errors.New("no access")

// handleAbsence deals with an issue that the tracker does not show. It deletes what is stored of the issue only on
// proof of its deletion, and otherwise marks it as missing. It always returns an error, which ends the visit.
func (p trackerPort) handleAbsence(ctx context.Context, cause error) error {
	if p.claim.Entry.Hints.Deleted && errors.Is(cause, trackers.ErrNotFound) {
		return p.purge(ctx, "a webhook told of its deletion")
	}
	if err := p.checkAccess(ctx); err != nil {
		return err
	}
	// A fault may have ended just before the check of the access, so the issue is asked for once more.
	_, err := p.tracker.Issue(ctx, p.claim.Issue.ID)
	if err == nil {
		return fmt.Errorf("the issue was missing for a moment: %s", cause.Error())
	}
	if !errors.Is(err, trackers.ErrNotFound) {
		return err
	}

	if !p.claim.Missing {
		mayPurge, err := p.mayPurge(ctx, cause)
		if err != nil {
			return err
		}
		if mayPurge {
			return p.purge(ctx, "the tracker has proved its deletion")
		}
		p.log.Info("issue is missing, so it is no longer cited; its text is dropped after 30 days", "reason", cause)
	}
	if err := p.claim.MarkMissing(ctx); err != nil {
		return err
	}
	return errLeftAlone
}

// mayPurge reports whether the tracker proves that the issue is deleted, and the project is within its daily limit of
// deletions without a webhook. If a tracker that is a DeletionProver does not confirm the deletion, mayPurge returns an
// error. That does not wrap the tracker's error, so it counts as transient and the visit is tried again.
func (p trackerPort) mayPurge(ctx context.Context, cause error) (bool, error) {
	prover, ok := p.tracker.(trackers.DeletionProver)
	if !ok {
		return false, nil
	}
	const unproven = "the issue is missing, and not known to be deleted: %s"
	deleted, err := prover.IsDeleted(ctx, p.claim.Issue.ID)
	if err != nil {
		return false, fmt.Errorf(unproven, err.Error())
	}
	if !deleted {
		return false, fmt.Errorf(unproven, cause.Error())
	}
	return p.Store.MayPurge(ctx, p.projectKey())
}

// purge deletes what is stored of the issue, and then fails with errLeftAlone.
func (p trackerPort) purge(ctx context.Context, reason string) error {
	p.log.Info("issue is gone, so what was stored of it is deleted", "reason", reason)
	if err := p.claim.Purge(ctx); err != nil {
		return err
	}
	return errLeftAlone
}

// projectKey returns the key of the issue's project. Its ID is "" if neither a reading nor the database has told it.
func (p trackerPort) projectKey() store.Key {
	return store.Key{Tracker: p.claim.Issue.Tracker, ID: cmp.Or(p.project.ID, p.claim.Project)}
}

// checkAccess returns nil only if the tracker has just shown that it answers, and that the bot can read the project's
// issues. If the bot has lost its access, it records that and returns ErrNoAccess.
func (p trackerPort) checkAccess(ctx context.Context) error {
	project := p.projectKey()
	checker, ok := p.tracker.(trackers.AccessChecker)
	if !ok || project.ID == "" {
		_, err := p.worker.askForSelf(ctx, p.tracker)
		return err
	}
	err := checker.CheckAccess(ctx, trackers.Project{ID: project.ID})
	if !Permanent(err) {
		return err
	}
	noAccess := fmt.Errorf("%w: %s", ErrNoAccess, err.Error())
	sweepBy := p.Store.Now().Add(retry.LostAccess.First)
	return errors.Join(noAccess, p.Store.LoseAccess(ctx, project, err.Error(), sweepBy))
}

// confirmRefusal returns a request's error. If the tracker refused the request or answered "not found", it first checks
// the bot's access to the whole project. If that check fails, it returns the check's error instead.
func (p trackerPort) confirmRefusal(ctx context.Context, err error) error {
	if Permanent(err) {
		if lost := p.checkAccess(ctx); lost != nil {
			return lost
		}
	}
	return err
}

// ignoreRefusal is confirmRefusal for a request that the visit can do without. It returns nil if the tracker refused
// only that request.
func (p trackerPort) ignoreRefusal(ctx context.Context, err error) error {
	if Permanent(err) {
		return p.checkAccess(ctx)
	}
	return err
}
