// Package report works out how the bot has done in each project, from the
// database alone. The dashboard and `pointbot report` show these figures.
package report

import (
	"context"
	"slices"
	"time"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
)

const shownFailures = 10

// Report is the figures of some projects.
type Report struct {
	// Team is set in the report of a team.
	Team     *Team     `json:"team,omitempty"`
	Projects []Project `json:"projects"`
}

// Project is the figures of one project.
type Project struct {
	Name    string      `json:"project"`
	Tracker string      `json:"tracker"`
	Mode    policy.Mode `json:"mode"`

	Accuracy   Accuracy    `json:"accuracy"`
	Standings  []Standing  `json:"standings"`
	Attention  Attention   `json:"attention"`
	Milestones []Milestone `json:"milestones"`
	// Forecast is about the current milestone, if there is one.
	Forecast forecast.Forecast `json:"forecast"`
	Sizes    forecast.Sizes    `json:"sizes"`
	// These are for the dashboard.
	Scale               points.Scale `json:"-"`
	SprintID, SprintURL string       `json:"-"`
	MilestoneCount      int          `json:"-"`

	Estimates int     `json:"estimates"`
	Grams     float64 `json:"emissions_gco2"`
	// GramsMethod is "measured" only if all the grams were.
	GramsMethod string    `json:"emissions_method"`
	Queue       Queue     `json:"queue"`
	Failures    []Failure `json:"failures"`
	// Notices say what an administrator should change.
	Notices []string `json:"notices,omitempty"`
}

// Queue counts the issues that wait for the bot.
type Queue struct {
	Issues int       `json:"issues"`
	Since  time.Time `json:"since,omitzero"`
}

// Failure is a store.Failure under its JSON names.
type Failure struct {
	Cause   string    `json:"cause"`
	Issues  int       `json:"issues"`
	Example string    `json:"example,omitempty"`
	At      time.Time `json:"at"`
}

// Reporter makes reports.
type Reporter struct {
	Store    *store.Store
	Projects *projects.Directory
	History  *learning.History
	// Hiding leaves out the estimates that the team has not seen.
	Hiding bool
	// Zone is the team's time zone, by default this machine's.
	Zone *time.Location
}

// Report covers the named project or team, or all if the name is empty.
func (r Reporter) Report(ctx context.Context, name string) (Report, error) {
	all, err := r.Projects.Refresh(ctx)
	if err != nil {
		return Report{}, err
	}
	var report Report
	switch named, unknown := projects.Find(all, name); {
	case name == "":
	case unknown == nil:
		all = []projects.Project{named}
	case len(Members(all, name)) == 0:
		return Report{}, unknown
	default:
		all = Members(all, name)
		team, err := r.Team(ctx, all)
		if report.Team = &team; err != nil {
			return Report{}, err
		}
	}
	report.Projects = make([]Project, len(all))
	for i, project := range all {
		if report.Projects[i], err = r.Project(ctx, project, ""); err != nil {
			return Report{}, err
		}
	}
	return report, nil
}

// Project works out one project's figures, with the forecast of a milestone or of the current one.
func (r Reporter) Project(ctx context.Context, project projects.Project, milestone string) (Project, error) {
	activities, err := r.Store.Activities(ctx)
	if err != nil {
		return Project{}, err
	}
	key := project.Key()
	activity := activities[key]
	p := Project{
		Name: project.Name, Tracker: project.Tracker, Mode: project.Mode, Scale: project.Scale,
		Estimates: activity.Estimates, Grams: activity.Grams, GramsMethod: "modelled",
		Queue: Queue{Issues: activity.Waiting, Since: activity.WaitingSince},
	}
	if activity.Grams > 0 && activity.Modelled == 0 {
		p.GramsMethod = "measured"
	}
	record, err := r.History.Record(ctx, project)
	if err != nil {
		return p, err
	}
	p.Accuracy = accuracyOf(record)
	p.Notices = slices.DeleteFunc([]string{project.Conflict, project.Renamed, learning.ScaleAdvice(project, record.Usage)}, func(notice string) bool { return notice == "" })
	if p.Standings, err = r.standings(ctx, key); err != nil {
		return p, err
	}
	if p.Attention, err = r.attention(ctx, project); err != nil {
		return p, err
	}
	if err := r.plan(ctx, key, milestone, &p); err != nil {
		return p, err
	}
	failures, err := r.Store.Failures(ctx, key, shownFailures)
	p.Failures = make([]Failure, len(failures))
	for i, failure := range failures {
		p.Failures[i] = Failure(failure)
	}
	return p, err
}
