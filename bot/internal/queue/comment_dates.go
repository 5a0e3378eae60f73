package queue

import (
	"context"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
)

// checkCommentDatesEvery is longer than the usual time between sweeps, because a check counts the project's work.
const checkCommentDatesEvery = time.Hour

// checkCommentDates queues a visit for each of a project's parents whose date has moved far from the one in its
// comment. No event tells of that, because time and the team's other work move it too.
func (q *Queue) checkCommentDates(ctx context.Context, project projects.Project) error {
	db := q.parts.Store
	checked, err := db.CommentDatesChecked(ctx, project.Key())
	if err != nil {
		return err
	}
	// The last check lies ahead if the clock has been set back.
	if db.Now().Sub(checked).Abs() < checkCommentDatesEvery {
		return nil
	}
	parents, err := q.worker.ParentsWithMovedDates(ctx, project)
	if err != nil {
		return err
	}
	if err := q.queueMovedDates(ctx, project, parents); err != nil {
		return err
	}
	return db.NoteCommentDatesChecked(ctx, project.Key())
}

// queueMovedDates queues the visits in the background, because a fall in the pace can move all dates at once.
func (q *Queue) queueMovedDates(ctx context.Context, project projects.Project, parents []store.Key) error {
	if len(parents) == 0 {
		return nil
	}
	hints := make([]store.Hint, len(parents))
	for i, parent := range parents {
		hints[i] = store.Hint{
			Issue:   parent,
			Project: project.Project.Project,
			Lane:    schedule.HistoryLane,
			Hints:   schedule.Hints{Delivery: "date", DateMoved: true, Background: true},
		}
	}
	return q.parts.Store.Want(ctx, q.enqueue, hints...)
}
