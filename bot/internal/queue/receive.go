package queue

import (
	"context"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

// staleEvent is the age past which an event, being a redelivery, no longer
// dates the bot's arrival in its project.
const staleEvent = 2 * time.Minute

// Receive returns once a webhook's event is on disk. It reports false, and
// stores nothing, if the event's project is not in POINTBOT_PROJECTS.
func (q *Queue) Receive(ctx context.Context, tracker string, event trackers.Event) (stored bool, err error) {
	if event.Project.Name != "" && !q.parts.Projects.Settings(tracker, event.Project).Served {
		q.parts.Log.Info("left alone", "delivery", event.Delivery, "project", event.Project.Name, "reason", "it is not in POINTBOT_PROJECTS")
		return false, nil
	}
	hint := hintFor(tracker, event, q.parts.Store.Now())
	if err := q.Add(ctx, hint); err != nil {
		return false, err
	}
	q.parts.Log.Info("stored event", "delivery", event.Delivery, "kind", event.Kind, "issue", hint.Issue)
	return true, nil
}

func hintFor(tracker string, event trackers.Event, now time.Time) store.Hint {
	hint := store.Hint{
		Issue: store.Key{Tracker: tracker, ID: event.IssueID}, Lane: schedule.IssueLane, Project: event.Project,
		Arrived: event.At, Hints: schedule.Hints{
			Due: event.Kind == trackers.Opened || event.Kind == trackers.Assigned, Assigned: event.Kind == trackers.Assigned,
			Deleted: event.Kind == trackers.Deleted, Delivery: event.Delivery,
		},
	}
	if event.Kind != trackers.Opened {
		// An issue that was created within the same second is still an old one.
		hint.Arrived = event.At.Add(time.Nanosecond)
	}
	if now.Sub(event.At) > staleEvent {
		hint.Arrived = now
	}
	if command, ok := reconcile.CommandIn(event.Note); ok {
		if command.Rights = event.Rights; event.Note.Edited {
			command.Outcome = reconcile.Edited // It is recorded so that it never runs.
		}
		hint.Command, hint.Lane = &command, schedule.CommandLane
	}
	return hint
}
