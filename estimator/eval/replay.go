// Package eval replays a team's history to show how well its points can be
// estimated, and makes the seeded data sets that studies compare on.
package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pointbot/estimator"
	"pointbot/estimator/internal/history"
	"pointbot/estimator/points"
)

// DefaultLag is about how long a team takes to give an issue its points.
const DefaultLag = 7 * 24 * time.Hour

// Options configure a replay.
type Options struct {
	// Estimator names the model and the strategy under test.
	Estimator estimator.Options
	// Lag is how much older than an issue another must be to teach it. It does
	// not apply to a history without dates.
	Lag time.Duration
	// Sample, if above 0, is the number of issues to estimate. The choice is the
	// same in every run, and the other issues still teach.
	Sample int
	// NoHistory scores the model alone.
	NoHistory bool
	// Scale is that of every project, unless AutoScale takes each one's from its points.
	Scale     points.Scale
	AutoScale bool
	// Progress, if set, is called after each estimate.
	Progress func(done, total int)
}

// Report is the outcome of a replay.
type Report struct {
	// Items are in the order of the history.
	Items   []Item  `json:"items"`
	Summary Summary `json:"summary"`
	// Notes say what limits the result.
	Notes []string `json:"notes"`
}

// Item is an issue's estimate beside its team's points.
type Item struct {
	estimator.Result
	Project string    `json:"project,omitempty"`
	Created time.Time `json:"created,omitzero"`
	// Actual is 0 for an issue without points, which is not scored.
	Actual points.Given `json:"story_points"`
	// Median and Mean are those of the points that were known at the time.
	Median points.Given `json:"median_sp"`
	Mean   points.Given `json:"mean_sp"`
}

// Replay estimates each issue from the earlier ones of its team, with the code
// that the bot runs, and scores the estimates. It fails only on a wrong option,
// or when ctx ends.
func Replay(ctx context.Context, issues []estimator.Example, options Options) (Report, error) {
	engine, err := estimator.New(options.Estimator)
	if err != nil {
		return Report{}, err
	}
	r := replay{Options: options, engine: engine, issues: issues, items: chooseItems(issues, options.Sample)}
	projects := timelines(issues)
	if r.sorted = sortedByPoints(issues, projects); r.sorted {
		r.NoHistory = true
	}
	var scored []Item
	for _, timeline := range projects {
		if err := r.project(ctx, timeline); err != nil {
			return Report{}, err
		}
		for _, i := range timeline {
			if item := r.items[i]; item != nil && item.Actual.Teaches() {
				scored = append(scored, *item)
			}
		}
	}
	report := Report{Items: make([]Item, 0, len(r.items))}
	for i := range issues {
		if item := r.items[i]; item != nil {
			report.Items = append(report.Items, *item)
		}
	}
	report.Summary = summarize(report.Items, scored)
	report.Summary.History = !r.NoHistory
	// A model that is away has no digest, and the notes give its failure.
	report.Summary.Digest, _ = engine.Digest(ctx)
	report.Notes = r.notes(report)
	return report, nil
}

type replay struct {
	Options
	engine *estimator.Estimator
	issues []estimator.Example
	// items are the issues to estimate, by their index in issues.
	items  map[int]*Item
	sorted bool
	done   int
	// advice has a note for each project whose scale does not fit it.
	advice []string
}

// chooseItems picks every issue, or a sample of those that can be scored.
func chooseItems(issues []estimator.Example, size int) map[int]*Item {
	var chosen []int
	for i, issue := range issues {
		if size <= 0 || issue.Points.Teaches() {
			chosen = append(chosen, i)
		}
	}
	if size > 0 {
		chosen = sample(chosen, size)
	}
	items := make(map[int]*Item, len(chosen))
	for _, i := range chosen {
		items[i] = &Item{Project: issues[i].Team, Created: issues[i].Created, Actual: issues[i].Points}
	}
	return items
}

// timelines returns the indexes of each project's issues in order of creation.
func timelines(issues []estimator.Example) (projects [][]int) {
	places := map[string]int{}
	for i, issue := range issues {
		place, seen := places[issue.Team]
		if !seen {
			place, places[issue.Team] = len(projects), len(projects)
			projects = append(projects, nil)
		}
		projects[place] = append(projects[place], i)
	}
	for _, timeline := range projects {
		slices.SortStableFunc(timeline, func(a, b int) int { return issues[a].Created.Compare(issues[b].Created) })
	}
	return projects
}

// sortedByPoints reports whether the order of an undated history is that of
// its points. Replaying it would give each issue's answer away.
func sortedByPoints(issues []estimator.Example, projects [][]int) bool {
	var rises, falls bool
	for _, timeline := range projects {
		var last points.Given
		for _, i := range timeline {
			if !issues[i].Created.IsZero() {
				return false
			}
			if given := issues[i].Points; given.Teaches() {
				rises, falls = rises || last > 0 && given > last, falls || given < last
				last = given
			}
		}
	}
	return rises != falls
}

func (r *replay) project(ctx context.Context, timeline []int) error {
	scale := r.scaleOf(timeline)
	known := baselines{constant: scale.Placeholder()}
	waiting := timeline
	if r.sorted { // With no time to go by, the baselines may see the whole project.
		for _, i := range timeline {
			known.add(r.issues[i].Points)
		}
		waiting = nil
	}
	for _, i := range timeline {
		issue, item := r.issues[i], r.items[i]
		for ; len(waiting) > 0 && waiting[0] != i && r.hasPoints(r.issues[waiting[0]], issue.Created); waiting = waiting[1:] {
			known.add(r.issues[waiting[0]].Points)
			r.learn(waiting[0])
		}
		if item == nil {
			continue
		}
		item.Result = r.engine.Estimate(ctx, estimator.Request{StoryID: issue.StoryID, Project: issue.Team, Team: issue.Team, Story: issue.Story, Scale: scale})
		item.Median, item.Mean = known.guesses()
		if err := ctx.Err(); err != nil {
			return err
		}
		if r.done++; r.Progress != nil {
			r.Progress(r.done, len(r.items))
		}
	}
	return nil
}

// scaleOf returns the scale of a project, and notes where it was chosen or does not fit.
func (r *replay) scaleOf(timeline []int) points.Scale {
	usage, prefix := points.Usage{}, ""
	for _, i := range timeline {
		usage[r.issues[i].Points]++
	}
	if project := r.issues[timeline[0]].Team; project != "" && len(timeline) < len(r.issues) {
		prefix = project + ": "
	}
	scale := r.Scale
	if r.AutoScale {
		scale = usage.Scale()
		r.advice = append(r.advice, fmt.Sprintf("%sThe scale was read from the points: %s.", prefix, strings.Join(scale.Names(), ", ")))
	} else if advice := usage.Advice(scale, func(s points.Scale) string { return fmt.Sprintf("--scale %q", s) }); advice != "" {
		r.advice = append(r.advice, prefix+advice)
	}
	return scale
}

// hasPoints reports whether the team has given an earlier issue its points by now.
func (r *replay) hasPoints(earlier estimator.Example, now time.Time) bool {
	return earlier.Created.IsZero() || now.Sub(earlier.Created) >= r.Lag
}

func (r *replay) learn(i int) {
	if r.NoHistory {
		return
	}
	example := r.issues[i]
	example.ModelPoints, example.ModelAnswer = points.Points{}, 0
	if item := r.items[i]; item != nil {
		example.ModelAnswer = item.Estimate().ModelPoints
	}
	r.engine.Learn(example)
}

// baselines are the guesses that read no text.
type baselines struct {
	median     history.Median
	sum, count points.Given
	// constant is the guess before any points are known.
	constant points.Given
}

func (b *baselines) add(given points.Given) {
	if given.Teaches() {
		b.median.Add(given)
		b.sum += given
		b.count++
	}
}

func (b *baselines) guesses() (median, mean points.Given) {
	return cmp.Or(b.median.Median(), b.constant), cmp.Or(b.sum/max(b.count, 1), b.constant)
}
