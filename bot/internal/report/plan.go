package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
)

// sizesSample is how many of the latest closed issues are used to work out how long each size takes.
const sizesSample = 300

// Work says what to forecast. The zero Work is the current milestone, as of now.
type Work struct {
	// Milestone is a milestone's name, or "id:" and its id.
	Milestone string
	// Points is an amount of work. With a Milestone, it is added to that milestone's open issues.
	Points float64
	// At is the time from which to forecast.
	At time.Time
}

// Forecast says when some work will be done in the project with a name.
func (r Reporter) Forecast(ctx context.Context, name string, work Work) (forecast.Forecast, error) {
	all, err := r.Projects.Refresh(ctx)
	if err != nil {
		return forecast.Forecast{}, err
	}
	project, err := projects.Find(all, name)
	if err != nil {
		return forecast.Forecast{}, err
	}
	return r.ForecastOf(ctx, project.Key(), work)
}

// ForecastOf is like Forecast, but takes the project's key.
func (r Reporter) ForecastOf(ctx context.Context, project store.Key, work Work) (forecast.Forecast, error) {
	question, _, err := r.readQuestion(ctx, project, work)
	if err != nil {
		return forecast.Forecast{}, err
	}
	return forecast.Make(question), nil
}

// Velocity returns the points that a project finished in each recent week and sprint.
func (r Reporter) Velocity(ctx context.Context, project store.Key) (forecast.Velocity, error) {
	question, _, err := r.readQuestion(ctx, project, Work{})
	if err != nil {
		return forecast.Velocity{}, err
	}
	question.Sprint = nil // This saves working out a finish date.
	return forecast.Make(question).Velocity, nil
}

// readQuestion reads all that forecast.Make needs from the database. It also returns the sprints' addresses.
func (r Reporter) readQuestion(
	ctx context.Context,
	project store.Key,
	work Work,
) (forecast.Question, sprintURLs, error) {
	at := cmp.Or(work.At, r.now())
	scale := r.Projects.Get(project).Scale
	sprints, urls, err := r.readSprints(ctx, project, at)
	if err != nil {
		return forecast.Question{}, nil, err
	}
	if err := r.readNearSprints(ctx, project, sprints, at); err != nil {
		return forecast.Question{}, nil, err
	}

	question := forecast.Question{At: at, Scale: scale, Past: sprints}
	if err := question.Choose(work.Milestone, work.Points); err != nil {
		return forecast.Question{}, nil, err
	}
	if question.Sprint != nil {
		if err := r.readSprintIssues(ctx, project, question.Sprint); err != nil {
			return forecast.Question{}, nil, err
		}
	}
	question.Usual, err = r.Store.LatestPoints(ctx, project)
	if err != nil {
		return forecast.Question{}, nil, err
	}
	question.Finished, err = r.Store.FinishedByDay(ctx, project, at.Add(-forecast.Lookback), at)
	if err != nil {
		return forecast.Question{}, nil, err
	}
	return question, urls, nil
}

// readNearSprints reads the issues of the next few and the last few of some ordered sprints. A forecast uses no others,
// and a project may have a thousand.
func (r Reporter) readNearSprints(
	ctx context.Context,
	project store.Key,
	sprints []forecast.Sprint,
	at time.Time,
) error {
	var coming, past []*forecast.Sprint
	for i := range sprints {
		sprint := &sprints[i]
		end := cmp.Or(sprint.Ended, sprint.Due)
		if !end.IsZero() && end.Before(at) {
			past = append(past, sprint)
		} else {
			coming = append(coming, sprint)
		}
	}
	near := slices.Concat(firstN(coming, forecast.PastSprints), firstN(past, forecast.PastSprints))
	for _, sprint := range near {
		if err := r.readSprintIssues(ctx, project, sprint); err != nil {
			return err
		}
	}
	return nil
}

// addPlan adds to a project's figures the forecast of a milestone, the milestones' totals, and how long each size
// takes.
func (r Reporter) addPlan(ctx context.Context, figures *Project, project store.Key, milestone string) error {
	question, urls, err := r.readQuestion(ctx, project, Work{Milestone: milestone})
	if err != nil {
		return err
	}
	figures.Forecast = forecast.Make(question)
	if question.Sprint != nil {
		figures.SprintID = question.Sprint.ID
		figures.SprintURL = urls[question.Sprint.ID]
	}

	figures.MilestoneCount = len(question.Past)
	figures.Milestones, err = r.milestonesOf(ctx, project, firstN(question.Past, shownMilestones), urls)
	if err != nil {
		return err
	}
	figures.Sizes, err = r.sizes(ctx, project, question.At)
	return err
}

// sizes works out how long each size takes, from the issues that the team sized and closed before a time.
func (r Reporter) sizes(ctx context.Context, project store.Key, before time.Time) (forecast.Sizes, error) {
	closed, err := r.Store.ClosedIssues(ctx, project, time.Time{}, before, sizesSample)
	if err != nil {
		return forecast.Sizes{}, err
	}
	var sized []forecast.Issue
	for _, stored := range closed {
		if !stored.Unsized && stored.Team > 0 {
			sized = append(sized, plannedIssue(stored))
		}
	}
	return forecast.SizesOf(sized), nil
}
