package work

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

// visit is what the steps of one visit share.
type visit struct {
	Parts
	worker  *Worker
	claim   *store.Claim
	task    reconcile.Task
	tracker trackers.Tracker
	log     *slog.Logger

	// These are from the latest reading.
	issue   trackers.Issue
	project projects.Project
}

func (v *visit) carryOut(ctx context.Context, step reconcile.Step) error {
	switch step := step.(type) {
	case reconcile.ReadIssue:
		return v.read(ctx, step)
	case reconcile.CheckRights:
		return v.checkRights(ctx, step)
	case reconcile.Save:
		return v.save(ctx, step)
	case reconcile.Teach:
		return v.teach(ctx, step)
	case reconcile.CheckLoad:
		return v.checkLoad(ctx, step)
	case reconcile.EstimateStory:
		return v.estimate(ctx, step)
	case reconcile.SplitStory:
		return v.split(ctx, step)
	case reconcile.WriteMarks:
		return v.writeMarks(ctx, step)
	case reconcile.WriteComment:
		return v.writeComment(ctx, step)
	case reconcile.DeleteComment:
		return v.deleteComment(ctx, step)
	case reconcile.React:
		return v.react(ctx, step)
	case reconcile.NoteAssignment:
		metadata := v.Estimator.Metadata(ctx, v.issue.Title, v.issue.Body)
		v.log.Info("assigned", "estimated_context", metadata.EstimatedContext, "difficulty", metadata.Difficulty,
			"assigned_agent", metadata.AssignedAgent, "blocks", metadata.Blocks, "blocked_by", metadata.BlockedBy)
	case reconcile.NoteSkip:
		if step.Reason == "" {
			v.Metrics.CacheHits.Inc()
		} else if v.claim.Entry.Lane != schedule.HistoryLane {
			v.log.Info("not estimated", "reason", step.Reason)
		}
	default:
		return fmt.Errorf("there is no such step as %T", step)
	}
	return nil
}

// checkRights fails on a transient error, so that the visit is tried again.
func (v *visit) checkRights(ctx context.Context, step reconcile.CheckRights) error {
	key := v.project.Key().String() + " " + step.User.ID
	cached, _ := v.worker.editors.Get(key)
	editor, known := cached.(bool)
	if !known || step.Fresh {
		var err error
		if editor, err = v.tracker.CanEdit(ctx, v.issue, step.User); err != nil {
			// A refusal says nothing of the user if the bot has lost the project meanwhile.
			if err = v.unlessRefused(ctx, err); err != nil {
				return err
			}
		}
		v.worker.editors.SetDefault(key, editor)
	}
	step.Done(editor)
	return nil
}

func (v *visit) save(ctx context.Context, step reconcile.Save) error {
	if err := v.claim.Save(ctx, step); err != nil {
		return err
	}
	for _, command := range step.Ran {
		v.Metrics.Commands.WithLabelValues(string(command.Outcome)).Inc()
		v.log.Info("command", "action", command.Action, "by", command.By.Login, "comment", command.ID, "outcome", command.Outcome)
	}
	return nil
}

func (v *visit) teach(ctx context.Context, step reconcile.Teach) error {
	if v.issue.Restricted {
		// An export may have brought its text in too.
		if err := v.Store.Teach(ctx, store.Example{ID: store.FileID(v.project.Key(), v.issue.Key)}); err != nil {
			return err
		}
	}
	return v.Store.Teach(ctx, store.Example{ID: v.claim.Issue, Project: v.project.ID, Key: v.issue.Key, URL: v.issue.URL, Example: step.Example})
}

func (v *visit) writeMarks(ctx context.Context, step reconcile.WriteMarks) error {
	err := v.tracker.Mark(ctx, v.issue, step.Add, step.Remove)
	if err == nil {
		v.log.Info("wrote marks", "added", step.Add, "removed", step.Remove)
		return step.Done(nil)
	}
	v.log.Warn("could not write marks", "error", err)
	if Permanent(err) {
		if lost := v.checkAccess(ctx); lost != nil {
			return lost
		}
	}
	return step.Done(err)
}

func (v *visit) writeComment(ctx context.Context, step reconcile.WriteComment) error {
	cited, err := v.History.Citations(ctx, v.project, step.Cites)
	if err != nil {
		return err
	}
	noteID := step.NoteID
	if noteID == "" {
		noteID, err = v.tracker.Post(ctx, v.issue, step.Comment(cited))
	} else {
		err = v.tracker.Edit(ctx, v.issue, noteID, step.Comment(cited))
	}
	if err == nil {
		v.log.Info("wrote comment", "comment", noteID)
	} else if Permanent(err) {
		if lost := v.checkAccess(ctx); lost != nil {
			return lost
		}
	}
	return step.Done(noteID, err)
}

func (v *visit) deleteComment(ctx context.Context, step reconcile.DeleteComment) error {
	err := v.tracker.Delete(ctx, v.issue, step.NoteID)
	if err == nil {
		v.log.Info("deleted comment", "comment", step.NoteID)
	} else if errors.Is(err, trackers.ErrRefused) {
		v.log.Warn("could not delete a comment", "comment", step.NoteID, "error", err)
	}
	return v.unlessRefused(ctx, err)
}

func (v *visit) react(ctx context.Context, step reconcile.React) error {
	reactor, ok := v.tracker.(trackers.Reactor)
	if !ok {
		return nil
	}
	err := reactor.React(ctx, v.issue, step.NoteID, step.Up)
	if Permanent(err) {
		v.log.Warn("could not react to a command", "comment", step.NoteID, "error", err)
	}
	return v.unlessRefused(ctx, err)
}
