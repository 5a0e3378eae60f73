package report

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
)

// sizedIssues is how many of the latest finished issues say what a size takes.
const sizedIssues = 300

// Work is what a forecast is asked about. The zero Work is the current milestone, now.
type Work struct {
	Milestone string
	Points    float64
	At        time.Time
}

func (r Reporter) now() time.Time { return r.Store.Now().In(cmp.Or(r.Zone, time.Local)) }

// Forecast says when some of a named project's work will be done.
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

// ForecastOf is Forecast for a project that has been found.
func (r Reporter) ForecastOf(ctx context.Context, project store.Key, work Work) (forecast.Forecast, error) {
	question, _, err := r.question(ctx, project, work)
	return forecast.Make(question), err
}

// question reads the issues of only those sprints that a forecast can use. It also returns the sprints' addresses.
func (r Reporter) question(ctx context.Context, project store.Key, work Work) (q forecast.Question, urls map[string]string, err error) {
	q.At, q.Scale = cmp.Or(work.At, r.now()), r.Projects.Get(project).Scale
	if q.Past, urls, err = r.sprints(ctx, project, q.At); err != nil {
		return q, nil, err
	}
	coming, past := 0, 0
	for i := range q.Past {
		counter := &coming
		if end := cmp.Or(q.Past[i].Ended, q.Past[i].Due); !end.IsZero() && end.Before(q.At) {
			counter = &past
		}
		if *counter++; *counter <= forecast.PastSprints && err == nil {
			err = r.fill(ctx, project, &q.Past[i])
		}
	}
	if err = cmp.Or(err, q.Choose(work.Milestone, work.Points)); err == nil && q.Sprint != nil {
		err = r.fill(ctx, project, q.Sprint)
	}
	if err != nil {
		return q, nil, err
	}
	if q.Usual, err = r.Store.LatestPoints(ctx, project); err != nil {
		return q, nil, err
	}
	q.Finished, err = r.Store.FinishedByDay(ctx, project, q.At.Add(-forecast.Lookback), q.At)
	return q, urls, err
}

// plan adds the forecast, the milestones and what a size takes.
func (r Reporter) plan(ctx context.Context, project store.Key, milestone string, p *Project) error {
	q, urls, err := r.question(ctx, project, Work{Milestone: milestone})
	if err != nil {
		return err
	}
	p.Forecast, p.MilestoneCount = forecast.Make(q), len(q.Past)
	if q.Sprint != nil {
		p.SprintID, p.SprintURL = q.Sprint.ID, urls[q.Sprint.ID]
	}
	if p.Milestones, err = r.totals(ctx, project, q.Past[:min(len(q.Past), ShownMilestones)], urls); err != nil {
		return err
	}
	closed, err := r.Store.ClosedIssues(ctx, project, time.Time{}, q.At, sizedIssues)
	var finished []forecast.Issue
	for _, stored := range closed {
		if issue := planned(stored); !stored.Unsized && stored.Team > 0 {
			finished = append(finished, issue)
		}
	}
	p.Sizes = forecast.SizesOf(finished)
	return err
}

// Velocity returns what a project finished by week and by sprint.
func (r Reporter) Velocity(ctx context.Context, project store.Key) (forecast.Velocity, error) {
	q, _, err := r.question(ctx, project, Work{})
	q.Sprint = nil
	return forecast.Make(q).Velocity, err
}

// Team is the figures that some projects share.
type Team struct {
	Name     string   `json:"team"`
	Accuracy Accuracy `json:"accuracy"`
	// Forecast is about no work: it has the projects' pace and weeks together.
	Forecast forecast.Forecast `json:"forecast"`
}

// Team works out the figures of some of a team's projects.
func (r Reporter) Team(ctx context.Context, members []projects.Project) (Team, error) {
	q := forecast.Question{At: r.now()}
	for _, member := range members {
		finished, err := r.Store.FinishedByDay(ctx, member.Key(), q.At.Add(-forecast.Lookback), q.At)
		if err != nil {
			return Team{}, err
		}
		q.Finished = append(q.Finished, finished...)
	}
	record, err := r.History.Record(ctx, members[0])
	return Team{Name: members[0].Team, Accuracy: accuracyOf(record), Forecast: forecast.Make(q)}, err
}

// Members returns those of some projects that belong to a team.
func Members(all []projects.Project, team string) []projects.Project {
	return slices.DeleteFunc(slices.Clone(all), func(p projects.Project) bool { return p.Team == "" || !strings.EqualFold(p.Team, team) })
}
