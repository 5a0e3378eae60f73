package queue

import (
	"context"
	"errors"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/trackers"
)

// retractQuotes queues a visit for each of a project's issues on which the bot quotes an issue that has become private.
// It compares the stored quotes with the stored projects and issues, so it does not matter which process saw a change,
// or when.
func (q *Queue) retractQuotes(ctx context.Context, project projects.Project) error {
	quoted, err := q.parts.Store.QuotedExamples(ctx, project.Key())
	if err != nil {
		return err
	}
	// The failure of one step does not keep the others from running.
	return errors.Join(
		q.forbidQuotes(ctx, project, quoted),
		q.forbidUnknownQuotes(ctx, project),
		q.queueRetractions(ctx, project),
		q.findHiddenIssues(ctx, quoted),
	)
}

func (q *Queue) queueRetractions(ctx context.Context, project projects.Project) error {
	ids, err := q.parts.Store.IssuesToRetract(ctx, project.Key())
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return nil
	}
	if project.Mode == policy.Shadow {
		const message = "the bot's comments name issues that are now private, and in shadow mode it cannot remove them"
		q.parts.Log.Warn(message, "project", project.Name, "issues", len(ids))
		return nil
	}
	hints := make([]store.Hint, len(ids))
	for i, id := range ids {
		hints[i] = store.Hint{
			Issue:   store.Key{Tracker: project.Tracker, ID: id},
			Project: project.Project.Project,
			Lane:    schedule.IssueLane,
			Hints:   schedule.Hints{Delivery: "retraction"},
		}
	}
	return q.parts.Store.Want(ctx, q.enqueue, hints...)
}

// forbidQuotes marks a project's quotes of the issues that its readers may no longer see.
func (q *Queue) forbidQuotes(ctx context.Context, project projects.Project, quoted []store.QuotedExample) error {
	var forbidden []store.Key
	for _, example := range quoted {
		if example.Hidden || project.MustNotCite(q.parts.Projects.Get(example.Project)) {
			forbidden = append(forbidden, example.ID)
		}
	}
	return q.parts.Store.ForbidQuotes(ctx, project.Key(), forbidden)
}

// forbidUnknownQuotes deals with the comments whose quotes were not recorded. They may quote any project that their own
// project could cite at the last sweep, so they are all retracted once one of those may no longer be cited.
func (q *Queue) forbidUnknownQuotes(ctx context.Context, project projects.Project) error {
	db := q.parts.Store
	hasUnknown, err := db.HasUnknownQuotes(ctx, project.Key())
	if err != nil {
		return err
	}
	if !hasUnknown {
		return nil
	}
	before, err := db.CitableProjects(ctx, project.Key())
	if err != nil {
		return err
	}
	for _, other := range before {
		if project.MustNotCite(q.parts.Projects.Get(other)) {
			return db.ForbidUnknownQuotes(ctx, project.Key())
		}
	}
	var citable []store.Key
	for _, other := range q.parts.Projects.Sharing(project.History) {
		if !project.MustNotCite(other) {
			citable = append(citable, other.Key())
		}
	}
	return db.SetCitableProjects(ctx, project.Key(), citable)
}

// findHiddenIssues queues a visit for each quoted issue that its tracker no longer finds. No listing of updates tells
// of such an issue. If the visit confirms that it is missing, the next sweep retracts it.
func (q *Queue) findHiddenIssues(ctx context.Context, quoted []store.QuotedExample) error {
	idsByTracker := map[string][]string{}
	for _, example := range quoted {
		isReadable := q.parts.Projects.Get(example.Project).LostSince.IsZero()
		if example.HasIssue && !example.Hidden && isReadable {
			idsByTracker[example.ID.Tracker] = append(idsByTracker[example.ID.Tracker], example.ID.ID)
		}
	}
	var hints []store.Hint
	for tracker, ids := range idsByTracker {
		hider, canHide := q.parts.Trackers[tracker].(trackers.IssueHider)
		if !canHide {
			continue
		}
		hidden, err := hider.Hidden(ctx, ids)
		if err != nil {
			// This says nothing of the project's own access, so the sweep does not fail. The next one asks again.
			q.noteTrackerError(tracker, err)
			q.parts.Log.Warn("cannot check that the cited issues are still visible", "tracker", tracker, "error", err)
			continue
		}
		for _, id := range hidden {
			hints = append(hints, store.Hint{
				Issue: store.Key{Tracker: tracker, ID: id},
				Lane:  schedule.IssueLane,
				Hints: schedule.Hints{Delivery: "sweep"},
			})
		}
	}
	if len(hints) == 0 {
		return nil
	}
	return q.parts.Store.Want(ctx, q.enqueue, hints...)
}
