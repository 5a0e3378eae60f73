package work

import (
	"context"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator/story"
)

// teach keeps the issue's example in step with the points that a person gave it.
func (v *visit) teach(ctx context.Context) error {
	v.team = 0
	choice, chosen := v.state.Ledger.Choice(v.issue)
	trusted := chosen && choice.Source != reconcile.InDoubt
	if trusted && choice.Source == reconcile.AtOpening {
		var err error
		if trusted, err = v.authorCanEdit(ctx); err != nil {
			return err
		}
	}
	if trusted {
		v.team = choice.Mark.Points()
	}
	example := store.Example{ID: v.claim.Issue, Key: v.issue.Key, URL: v.issue.URL}
	v.result.Learned = v.team.Teaches() && !v.issue.Restricted && !v.issue.Unsized
	if v.result.Learned {
		parsed, _ := story.Parse(v.issue.Title, v.issue.Body)
		example.Lesson = store.NewLesson(parsed, v.team, v.issue.Created)
		example.Lesson.Anchored = v.state.Anchored()
		if latest := v.state.Estimates.Latest; latest != nil {
			example.Lesson.ModelPoints = latest.ModelPoints
		}
	}
	if v.issue.Restricted {
		// An export may have brought its text in too.
		if err := v.Store.Teach(ctx, v.project.Key(), store.Example{ID: store.FileID(v.project.Key(), v.issue.Key)}); err != nil {
			return err
		}
	}
	return v.Store.Teach(ctx, v.project.Key(), example)
}

func (v *visit) authorCanEdit(ctx context.Context) (bool, error) {
	key := v.project.Key().String() + " " + v.issue.Author.ID
	cached, _ := v.authors.Get(key)
	if editor, ok := cached.(bool); ok {
		return editor, nil
	}
	editor, err := v.tracker.CanEdit(ctx, v.issue, v.issue.Author)
	if err != nil && !Permanent(err) {
		return false, err
	}
	v.authors.SetDefault(key, editor)
	return editor, nil
}
