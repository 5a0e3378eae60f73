package learning

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"pointbot/bot/internal/comment"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
)

const (
	// answersRead is how many of a project's latest answered estimates are looked at.
	answersRead = 400
	// lately is how many estimates that the team saw and answered count as recent.
	lately = 20
)

// Record is a team's track record. The comment, the dashboard, report and doctor all show this one.
type Record struct {
	Scale points.Scale
	// Blind says that Scored are the bot's real estimates, which the team had not seen.
	// Otherwise they are a replay: each issue estimated from those before it.
	Blind bool
	// Scored are oldest first.
	Scored []Scored
	// Of the latest Answered estimates that the team saw and gave points for, it changed Corrected.
	Answered, Corrected int
	Model               Worth
	// Usage counts the team's latest points.
	Usage points.Usage
}

// Scored is an estimate beside the team's points.
type Scored struct {
	Issue      store.Key
	Created    time.Time
	Points     points.Given
	Confidence points.Confidence
	// Median is that of the team's earlier points.
	Median, Actual points.Given
}

// Record reads the history's trials, which are made as it learns. It replays nothing.
func (h *History) Record(ctx context.Context, project projects.Project) (Record, error) {
	if _, err := h.Ready(ctx, project); err != nil {
		return Record{}, err
	}
	trials, team := h.engine.Track(project.History, project.Scale).Trials, projects.Keys(h.directory.Sharing(project.History))
	var answered []store.Issue
	for _, member := range team {
		issues, err := h.store.AnsweredIssues(ctx, member, answersRead)
		if err != nil {
			return Record{}, err
		}
		answered = append(answered, issues...)
	}
	record := recordOf(trials, answered)
	record.Scale, record.Model.Model = project.Scale, h.model
	var err error
	if record.Model.Issues > 0 {
		record.Model.Cost, err = h.store.AnswerCost(ctx, h.model, team)
	}
	return record, err
}

// recordOf prefers blind estimates once there are enough for a verdict, or more than the replay has.
func recordOf(trials []estimator.Trial, answered []store.Issue) Record {
	record, blindByID := Record{Usage: points.Usage{}}, map[string]store.Issue{}
	slices.SortFunc(answered, func(a, b store.Issue) int { return b.TeamSetAt.Compare(a.TeamSetAt) })
	for _, issue := range answered {
		if issue.Standing == reconcile.Blind {
			blindByID[issue.ID.String()] = issue
		} else if record.Answered < lately {
			if record.Answered++; issue.Standing == reconcile.Corrected {
				record.Corrected++
			}
		}
	}
	var blind []Scored
	for _, trial := range slices.Backward(trials) {
		record.Usage[trial.Actual]++
		scored := Scored{store.ParseKey(trial.StoryID), trial.Created, trial.Points, trial.Confidence, trial.Median, trial.Actual}
		if !trial.Anchored {
			record.Scored = append(record.Scored, scored)
			record.Model.add(trial)
		}
		if issue, ok := blindByID[trial.StoryID]; ok {
			scored.Points, scored.Confidence, scored.Actual = issue.Points, issue.Confidence, cmp.Or(issue.Vote, trial.Actual)
			blind = append(blind, scored)
		}
	}
	if record.Blind = len(blind) >= eval.LeastIssues || len(blind) > 0 && len(blind) >= len(record.Scored); record.Blind {
		record.Scored = blind
	}
	return record
}

// Items returns the scored estimates as eval takes them.
func (r Record) Items() []eval.Item {
	items := make([]eval.Item, len(r.Scored))
	for i, s := range r.Scored {
		items[i] = eval.Item{Result: estimator.Estimate{Points: s.Points, Confidence: s.Confidence, Scale: r.Scale}.Result(), Created: s.Created, Actual: s.Actual, Median: s.Median}
	}
	return items
}

// Figures returns what the comment says of the record.
func (r Record) Figures() reconcile.Record {
	var sums estimator.Record
	for _, s := range r.Scored {
		sums.AddOn(r.Scale, s.Points, s.Confidence, s.Median, s.Actual)
	}
	return reconcile.Record{
		Issues: sums.Issues, Error: sums.MAE, MedianError: sums.MedianMAE, Near: sums.WithinOneStep,
		Blind: r.Blind, Answered: r.Answered, Corrected: r.Corrected,
	}
}

// ScaleAdvice says which scale to set if a tenth of the team's points are off its own, and is otherwise empty.
func ScaleAdvice(project projects.Project, usage points.Usage) string {
	return usage.Advice(project.Scale, func(better points.Scale) string {
		return fmt.Sprintf("the exception %q in POINTBOT_SCALE", project.Name+"="+better.String())
	})
}

// Worth compares the history alone with its blend with the model, on the issues that the model answered.
type Worth struct {
	Model  store.Model
	Issues int
	// These are mean errors in points.
	Without, With float64
	// Cost is that of one answer.
	Cost estimator.Cost
}

func (w *Worth) add(trial estimator.Trial) {
	if trial.WithoutModel > 0 {
		w.Issues++
		w.Without += (math.Abs(float64(trial.WithoutModel-trial.Actual)) - w.Without) / float64(w.Issues)
		w.With += (math.Abs(float64(trial.Points-trial.Actual)) - w.With) / float64(w.Issues)
	}
}

const (
	// enoughTrials are needed to say that a model adds nothing.
	enoughTrials = 40
	// leastGain is the share of the history's error that a useful model takes away.
	leastGain = 0.02
)

// AddsNothing reports whether the model has had enough trials, and has not helped.
func (w Worth) AddsNothing() bool {
	return w.Issues >= enoughTrials && w.With >= (1-leastGain)*w.Without
}

// Sentence says what the model is worth, and is empty if there is none.
func (w Worth) Sentence() string {
	if w.Model.Name == estimator.NoModel {
		return ""
	}
	if w.Issues == 0 {
		return w.Model.Name + " has not been tried on this team's issues yet."
	}
	words := fmt.Sprintf("On %d of the team's issues the history alone is off by %.2f points on average, and with %s (%s) by %.2f. "+
		"The model takes %.1f s and %s CO2 an issue.", w.Issues, w.Without, w.Model.Name, w.Model.Strategy, w.With, w.Cost.Seconds, comment.Mass(w.Cost.Grams))
	switch {
	case w.AddsNothing():
		return words + " It adds nothing here. Set POINTBOT_MODEL=none to save its cost, or try a larger model, or POINTBOT_STRATEGY=team."
	case w.Issues < enoughTrials:
		return words + " That is too few issues to judge it by."
	default:
		return words
	}
}
