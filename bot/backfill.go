package bot

import (
	"context"
	"fmt"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/policy"
	"pointbot/estimator/story"
	"pointbot/trackers"
)

// BackfillPlan is the open issues of a project that have no points.
type BackfillPlan struct {
	Issues int
	Mode   policy.Mode

	project projects.Project
	ids     []string
	sample  story.Story
}

// PlanBackfill lists the issues. It writes nothing to the tracker.
func (b *Bot) PlanBackfill(ctx context.Context, name string) (BackfillPlan, error) {
	var sample story.Story
	project, ids, err := b.list(ctx, name, trackers.Query{OpenOnly: true}, func(project projects.Project, issue trackers.Issue) bool {
		wanted := !issue.HasPoints() && !issue.Unsized && project.Ignore.Match(issue) == ""
		if wanted && sample.Title == "" {
			sample, _ = story.Parse(issue.Title, issue.Body)
		}
		return wanted
	})
	return BackfillPlan{Issues: len(ids), Mode: project.Mode, project: project, ids: ids, sample: sample}, err
}

// BackfillCost estimates one of a plan's issues as a trial, and returns its
// time and grams of CO2 times the number of issues.
func (b *Bot) BackfillCost(ctx context.Context, plan BackfillPlan) (time.Duration, float64, error) {
	request, err := b.parts.History.Ready(ctx, plan.project)
	if err != nil {
		return 0, 0, err
	}
	request.Story = plan.sample
	trial := b.options.Estimator.Size(ctx, request)
	if trial.Failure.Passing {
		return 0, 0, trial.Failure
	}
	issues := float64(plan.Issues)
	return time.Duration(trial.Seconds * issues * float64(time.Second)), trial.Grams * issues, nil
}

// Backfilled counts what a backfill did.
type Backfilled struct {
	// Estimated issues have an estimate now; for Failed ones there was none.
	Estimated, Failed int
	Grams             float64
}

// BackfillOptions say how to backfill.
type BackfillOptions struct {
	// Comments posts the bot's comment too, which notifies each issue's watchers.
	Comments bool
	Progress Progress
}

// Backfill learns the project's history, and then carries out a plan. It stops
// if the model goes down; the next backfill repeats no finished estimate.
func (b *Bot) Backfill(ctx context.Context, plan BackfillPlan, options BackfillOptions) (Backfilled, error) {
	var done Backfilled
	if plan.project.Cursor.Listed.IsZero() {
		if _, err := b.Import(ctx, plan.project.Name, nil); err != nil {
			return done, err
		}
	}
	task := reconcile.Backfill
	if options.Comments {
		task = reconcile.BackfillWithComment
	}
	err := b.visitAll(ctx, plan.project, plan.ids, task, options.Progress, func(result reconcile.Result) error {
		switch estimate := result.Estimate; {
		case estimate == nil:
		case estimate.Failure.Transient:
			return fmt.Errorf("stopped because %s; run the backfill again to go on", estimate.Failure.Cause)
		case estimate.Placeholder:
			done.Failed++
		default:
			done.Estimated++
			done.Grams += estimate.Grams
		}
		return nil
	})
	return done, err
}

// Undo removes the bot's labels, field values and comments from all of a
// project's issues, and nothing of a person's. It returns how many it changed.
func (b *Bot) Undo(ctx context.Context, name string, progress Progress) (int, error) {
	project, ids, err := b.list(ctx, name, trackers.Query{}, func(projects.Project, trackers.Issue) bool { return true })
	if err != nil {
		return 0, err
	}
	changed := 0
	err = b.visitAll(ctx, project, ids, reconcile.Undo, progress, func(result reconcile.Result) error {
		if result.Wrote {
			changed++
		}
		return nil
	})
	return changed, err
}
