package queue

import (
	"context"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

// staleEvent is the age past which an event, being a redelivery, no longer
// dates the bot's arrival in its project.
const staleEvent = 2 * time.Minute

// Receive returns once a webhook's event is on disk. It reports false, and
// stores nothing, if the event's project is not in POINTBOT_PROJECTS.
func (q *Queue) Receive(ctx context.Context, tracker string, event trackers.Event) (stored bool, err error) {
	if event.Project.Name != "" && !q.Policy.Projects.Allow(event.Project.Name) {
		q.Log.Info("left alone", "delivery", event.Delivery, "project", event.Project.Name, "reason", "it is not in POINTBOT_PROJECTS")
		return false, nil
	}
	hint := hintFor(tracker, event, time.Now())
	if err := q.Add(ctx, hint); err != nil {
		return false, err
	}
	q.Log.Info("stored event", "delivery", event.Delivery, "kind", event.Kind, "issue", hint.Issue)
	return true, nil
}

func hintFor(tracker string, event trackers.Event, now time.Time) store.Hint {
	hint := store.Hint{
		Issue: store.Key{Tracker: tracker, ID: event.IssueID}, Lane: store.IssueLane, Project: event.Project,
		Due:      event.Kind == trackers.Opened || event.Kind == trackers.Assigned,
		Assigned: event.Kind == trackers.Assigned, Delivery: event.Delivery, Arrived: event.At,
	}
	if event.Kind != trackers.Opened {
		// An issue that was created within the same second is still an old one.
		hint.Arrived = event.At.Add(time.Nanosecond)
	}
	if now.Sub(event.At) > staleEvent {
		hint.Arrived = now
	}
	if order, ok := reconcile.OrderIn(event.Note); ok {
		order.Rights = event.Rights
		hint.Order, hint.Edited, hint.Lane = &order, event.Note.Edited, store.CommandLane
	}
	return hint
}
