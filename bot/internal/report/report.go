// Package report works out how the bot has done in each project, from the
// database alone. The dashboard and `pointbot report` show these figures.
package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
)

const shownFailures = 10

// ErrUnknownProject says that the database holds no project of a name.
var ErrUnknownProject = errors.New("nothing is stored of the project")

// Report is the figures of some projects.
type Report struct {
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

	Estimates int     `json:"estimates"`
	Grams     float64 `json:"emissions_gco2"`
	// GramsMethod is "measured" only if all the grams were.
	GramsMethod string    `json:"emissions_method"`
	Queue       Queue     `json:"queue"`
	Failures    []Failure `json:"failures"`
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
	Store *store.Store
	Modes policy.Modes
}

// Report covers the named project, or all if the name is empty.
func (r Reporter) Report(ctx context.Context, name string) (Report, error) {
	activities, err := r.Store.Activities(ctx)
	if err != nil {
		return Report{}, err
	}
	if name != "" {
		named, err := Find(activities, name)
		if err != nil {
			return Report{}, err
		}
		activities = []store.Activity{named}
	}
	report := Report{Projects: make([]Project, len(activities))}
	for i, activity := range activities {
		if report.Projects[i], err = r.Project(ctx, activity); err != nil {
			return Report{}, err
		}
	}
	return report, nil
}

// Find picks a project by its name, in any letter case.
func Find(activities []store.Activity, name string) (store.Activity, error) {
	i := slices.IndexFunc(activities, func(activity store.Activity) bool { return strings.EqualFold(activity.Name, name) })
	if i < 0 {
		return store.Activity{}, fmt.Errorf("%w %q", ErrUnknownProject, name)
	}
	return activities[i], nil
}

// Project works out one project's figures.
func (r Reporter) Project(ctx context.Context, activity store.Activity) (Project, error) {
	p := Project{
		Name: activity.Name, Tracker: activity.Tracker, Mode: r.Modes.Of(activity.Name),
		Estimates: activity.Estimates, Grams: activity.Grams, GramsMethod: "modelled",
		Queue: Queue{Issues: activity.Waiting, Since: activity.WaitingSince},
	}
	if activity.Grams > 0 && activity.Modelled == 0 {
		p.GramsMethod = "measured"
	}
	key := activity.Key()
	var err error
	if p.Accuracy, err = r.accuracy(ctx, key); err != nil {
		return p, err
	}
	if p.Standings, err = r.standings(ctx, key); err != nil {
		return p, err
	}
	if p.Attention, err = r.attention(ctx, key); err != nil {
		return p, err
	}
	if p.Milestones, err = r.milestones(ctx, key); err != nil {
		return p, err
	}
	failures, err := r.Store.Failures(ctx, key, shownFailures)
	p.Failures = make([]Failure, len(failures))
	for i, failure := range failures {
		p.Failures[i] = Failure(failure)
	}
	return p, err
}
