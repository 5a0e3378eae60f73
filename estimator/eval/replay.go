// Package eval replays a team's history to show how well its points can be
// estimated. It also makes the fixed samples of public data sets that studies
// compare their results on.
package eval

import (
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
	// Lag is how much older an issue must be for its points to be used in the
	// estimate of another. It does not apply to a history without dates.
	Lag time.Duration
	// Sample, if above 0, is the number of issues to estimate. The same issues are
	// chosen in every run, and the estimator still learns from the others.
	Sample int
	// NoHistory scores the model alone: the estimator learns from no issue.
	NoHistory bool
	// Scale is the scale of every project, unless AutoScale is set.
	Scale points.Scale
	// AutoScale works out each project's scale from its points.
	AutoScale bool
	// Progress, if set, is called after each estimate.
	Progress func(done, total int)
}

// Report is the outcome of a replay.
type Report struct {
	// Items are in the order of the history.
	Items   []Item  `json:"items"`
	Summary Summary `json:"summary"`
	// Notes say what a reader should know before trusting the figures.
	Notes []string `json:"notes"`
}

// Item is the estimate of an issue, with the points that its team gave it.
type Item struct {
	estimator.Result
	Project string    `json:"project,omitempty"`
	Created time.Time `json:"created,omitzero"`
	// Actual is the team's points. It is 0 for an issue without points, which is not scored.
	Actual points.Given `json:"story_points"`
	// Median and Mean are the median and the mean of the team's points that were
	// known when the issue was estimated.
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
	timelines := timelinesOf(issues)
	r := replay{
		Options:        options,
		engine:         engine,
		issues:         issues,
		items:          chooseItems(issues, options.Sample),
		sortedByPoints: isSortedByPoints(issues, timelines),
	}
	if r.sortedByPoints {
		r.NoHistory = true
	}
	for _, project := range timelines {
		if err := r.replayProject(ctx, project); err != nil {
			return Report{}, err
		}
	}

	report := Report{Items: r.itemsInFileOrder()}
	report.Summary = summarize(report.Items, r.scoredItems(timelines))
	report.Summary.History = !r.NoHistory
	// If the model cannot be reached, the digest stays empty, and the notes report the failure.
	report.Summary.Digest, _ = engine.Digest(ctx)
	report.Notes = r.notes(report)
	return report, nil
}

// replay holds the state of one call of Replay.
type replay struct {
	Options
	engine *estimator.Estimator
	issues []estimator.Example
	// items holds the issues to estimate, by their index in issues.
	items map[int]*Item
	// sortedByPoints is true if the history has no dates and is sorted by points.
	sortedByPoints bool
	// done counts the estimates that have been made.
	done int
	// scaleNotes has a note for each project whose scale was worked out, or does not fit its points.
	scaleNotes []string
}

// chooseItems returns an Item, still without an estimate, for each issue to
// estimate. That is every issue, or a sample of those that have points.
func chooseItems(issues []estimator.Example, sampleSize int) map[int]*Item {
	sampling := sampleSize > 0
	var chosen []int
	for i, issue := range issues {
		if !sampling || issue.Points.Teaches() {
			chosen = append(chosen, i)
		}
	}
	if sampling {
		chosen = sample(chosen, sampleSize)
	}
	items := make(map[int]*Item, len(chosen))
	for _, i := range chosen {
		items[i] = &Item{Project: issues[i].Team, Created: issues[i].Created, Actual: issues[i].Points}
	}
	return items
}

func (r *replay) itemsInFileOrder() []Item {
	items := make([]Item, 0, len(r.items))
	for i := range r.issues {
		if item := r.items[i]; item != nil {
			items = append(items, *item)
		}
	}
	return items
}

// scoredItems returns the items that have the team's points, project by project, each in order of creation.
func (r *replay) scoredItems(timelines []timeline) []Item {
	var scored []Item
	for _, project := range timelines {
		for _, i := range project {
			if item := r.items[i]; item != nil && item.Actual.Teaches() {
				scored = append(scored, *item)
			}
		}
	}
	return scored
}

// timeline holds the indexes of one project's issues, in order of creation.
type timeline []int

// timelinesOf returns a timeline for each project, in the order in which the projects first occur.
func timelinesOf(issues []estimator.Example) []timeline {
	var timelines []timeline
	indexes := map[string]int{}
	for i, issue := range issues {
		index, seen := indexes[issue.Team]
		if !seen {
			index = len(timelines)
			indexes[issue.Team] = index
			timelines = append(timelines, nil)
		}
		timelines[index] = append(timelines[index], i)
	}
	for _, project := range timelines {
		slices.SortStableFunc(project, func(a, b int) int { return issues[a].Created.Compare(issues[b].Created) })
	}
	return timelines
}

func hasDates(issues []estimator.Example) bool {
	return slices.ContainsFunc(issues, func(issue estimator.Example) bool { return !issue.Created.IsZero() })
}

// isSortedByPoints reports whether a history has no dates, and its points only
// rise or only fall. Replaying it in that order would give each issue's points away.
func isSortedByPoints(issues []estimator.Example, timelines []timeline) bool {
	if hasDates(issues) {
		return false
	}
	var rises, falls bool
	for _, project := range timelines {
		var previous points.Given
		for _, i := range project {
			given := issues[i].Points
			if !given.Teaches() {
				continue
			}
			if previous > 0 && given > previous {
				rises = true
			}
			if given < previous {
				falls = true
			}
			previous = given
		}
	}
	return rises != falls
}

// replayProject estimates a project's issues in order. Before each estimate, the
// estimator learns the earlier issues that would have had their points by then.
func (r *replay) replayProject(ctx context.Context, project timeline) error {
	scale := r.chooseScale(project)
	known := knownPoints{placeholder: scale.Placeholder()}
	learned := 0 // The issues in project[:learned] have been learned.
	if r.sortedByPoints {
		// The order in time is unknown, so the median and the mean are those of the whole project.
		for _, i := range project {
			known.add(r.issues[i].Points)
		}
		learned = len(project)
	}

	for position, i := range project {
		item := r.items[i]
		if item == nil {
			continue
		}
		issue := r.issues[i]
		for learned < position && r.isSizedBy(project[learned], issue.Created) {
			earlier := project[learned]
			known.add(r.issues[earlier].Points)
			r.learn(earlier)
			learned++
		}

		item.Result = r.engine.Estimate(ctx, estimator.Request{
			StoryID: issue.StoryID,
			Project: issue.Team,
			Team:    issue.Team,
			Story:   issue.Story,
			Scale:   scale,
		})
		item.Median, item.Mean = known.medianAndMean()
		if err := ctx.Err(); err != nil {
			return err
		}
		r.done++
		if r.Progress != nil {
			r.Progress(r.done, len(r.items))
		}
	}
	return nil
}

// chooseScale returns the scale of a project. It adds a note if the scale was
// worked out from the points, or if it does not fit them.
func (r *replay) chooseScale(project timeline) points.Scale {
	usage := points.Usage{}
	for _, i := range project {
		usage[r.issues[i].Points]++
	}
	if r.AutoScale {
		scale := usage.Scale()
		names := strings.Join(scale.Names(), ", ")
		r.addScaleNote(project, fmt.Sprintf("The scale was read from the points: %s.", names))
		return scale
	}
	scaleFlag := func(scale points.Scale) string { return fmt.Sprintf("--scale %q", scale) }
	if advice := usage.Advice(r.Scale, scaleFlag); advice != "" {
		r.addScaleNote(project, advice)
	}
	return r.Scale
}

// addScaleNote puts the project's name before the note if there are several projects.
func (r *replay) addScaleNote(project timeline, note string) {
	name := r.issues[project[0]].Team
	if name != "" && len(project) < len(r.issues) {
		note = name + ": " + note
	}
	r.scaleNotes = append(r.scaleNotes, note)
}

// isSizedBy reports whether the team would have given r.issues[i] its points by a time.
func (r *replay) isSizedBy(i int, now time.Time) bool {
	created := r.issues[i].Created
	return created.IsZero() || now.Sub(created) >= r.Lag
}

// learn gives r.issues[i] to the estimator as an example.
func (r *replay) learn(i int) {
	if r.NoHistory {
		return
	}
	// The model's answer in the example must be the one from this replay, if there is any.
	example := r.issues[i]
	example.ModelPoints = points.Points{}
	example.ModelAnswer = 0
	if item := r.items[i]; item != nil {
		example.ModelAnswer = item.Estimate().ModelPoints
	}
	r.engine.Learn(example)
}

// knownPoints keeps the median and the mean of a project's points so far.
type knownPoints struct {
	median history.Median
	sum    points.Given
	count  int
	// placeholder is used for both until there are any points.
	placeholder points.Given
}

func (k *knownPoints) add(given points.Given) {
	if given.Teaches() {
		k.median.Add(given)
		k.sum += given
		k.count++
	}
}

func (k *knownPoints) medianAndMean() (median, mean points.Given) {
	if k.count == 0 {
		return k.placeholder, k.placeholder
	}
	return k.median.Median(), k.sum / points.Given(k.count)
}
