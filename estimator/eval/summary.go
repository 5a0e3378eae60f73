package eval

import (
	"slices"
	"time"

	"pointbot/estimator"
	"pointbot/estimator/points"
)

// Summary holds the scores and the cost of a replay.
type Summary struct {
	Model      string             `json:"model"`
	Strategy   estimator.Strategy `json:"strategy"`
	Digest     string             `json:"model_digest"`
	PromptHash string             `json:"prompt_hash"`
	// History is false if the estimates were made without the team's earlier issues.
	History bool `json:"history"`

	Outcome
	Baselines Baselines `json:"baselines"`
	// ModelAlone scores the model's own answers, on the issues for which it gave one.
	ModelAlone Score `json:"model_alone,omitzero"`
	// Projects has the outcome of each project. It is nil unless there are several.
	Projects []Project `json:"projects,omitempty"`
	OverTime []Period  `json:"over_time"`
	// Confusion is the confusion matrix on the default scale. Its first index is
	// the step of the team's points, and its second the step of the estimate.
	Confusion [points.Steps][points.Steps]int `json:"confusion"`
	// Scale is set if all projects share a scale that is not the default.
	// ScaleConfusion is then the confusion matrix on that scale.
	Scale          points.Scale `json:"scale,omitzero"`
	ScaleConfusion [][]int      `json:"scale_confusion,omitempty"`

	// FailureRate is the share of model calls that gave no estimate.
	FailureRate float64 `json:"failure_rate"`
	// Fallbacks is the number of issues that got a placeholder for lack of any estimate.
	Fallbacks int     `json:"fallbacks"`
	Seconds   float64 `json:"latency_s"`
	Grams     float64 `json:"emissions_gco2"`
	// GramsMethod is "measured" only if the emissions of every estimate were measured.
	GramsMethod string `json:"emissions_method"`
}

// Project is one project's part of a replay.
type Project struct {
	Name string `json:"project"`
	Outcome
}

// Baselines holds the scores of three guesses that ignore the text of a story: the
// team's median so far, its mean so far, and the middle value of the scale.
type Baselines struct {
	Median   Score `json:"median"`
	Mean     Score `json:"mean"`
	Constant Score `json:"constant_5"`
}

// Score is the accuracy of one way of guessing. Its fields are as in estimator.Record.
type Score struct {
	MAE           float64 `json:"mae"`
	Exact         float64 `json:"exact"`
	WithinOneStep float64 `json:"within_one_step"`
}

// Period holds the mean absolute error over a run of consecutive issues.
type Period struct {
	// Until is when the last of the issues was created, if the history has dates.
	Until     time.Time `json:"until,omitzero"`
	Issues    int       `json:"issues"`
	MAE       float64   `json:"mae"`
	MedianMAE float64   `json:"median_mae"`
}

// summarize takes the cost from all the items, and the accuracy from the scored
// ones. Those must be grouped by project, and in order of creation within each.
func summarize(all, scored []Item) Summary {
	summary := Summary{
		Outcome: OutcomeOf(scored),
		Baselines: Baselines{
			Median:   scoreOf(scored, func(item Item) points.Given { return item.Median }),
			Mean:     scoreOf(scored, func(item Item) points.Given { return item.Mean }),
			Constant: scoreOf(scored, func(item Item) points.Given { return item.Estimate().Scale.Placeholder() }),
		},
		ModelAlone: scoreOf(scored, func(item Item) points.Given { return item.Estimate().ModelPoints }),
		Projects:   projectsOf(scored),
		OverTime:   periodsOf(scored),
	}
	for _, item := range scored {
		summary.Confusion[item.Actual.Snap().Step()][item.Points.Step()]++
	}
	summary.Scale, summary.ScaleConfusion = scaleConfusionOf(scored)
	summary.addCosts(all)
	return summary
}

// addCosts sets the fields that say which model ran, what it cost and how often it failed.
func (s *Summary) addCosts(items []Item) {
	failures := 0
	for _, item := range items {
		s.Model = item.Model
		s.Strategy = item.Strategy
		hasUnmeasuredGrams := item.Grams > 0 && item.GramsMethod != "measured"
		if s.Grams == 0 || hasUnmeasuredGrams {
			s.GramsMethod = item.GramsMethod
		}
		s.Seconds += item.Seconds
		s.Grams += item.Grams
		if item.Fallback {
			s.Fallbacks++
		}
		if modelFailed(item) {
			failures++
		}
	}
	s.FailureRate = float64(failures) / float64(max(len(items), 1))
	if s.Strategy != "" {
		s.PromptHash = s.Strategy.PromptHash()
	}
}

func modelFailed(item Item) bool {
	return item.Model != estimator.NoModel && item.ModelPoints.IsZero()
}

// scaleConfusionOf returns the scale that all the items share, and their confusion
// matrix on it. It returns zero values if that is the default scale, or if they share none.
func scaleConfusionOf(items []Item) (points.Scale, [][]int) {
	if len(items) == 0 || items[0].Scaled == nil {
		return points.Scale{}, nil
	}
	scale := items[0].Scaled.Scale
	counts := make([][]int, scale.Len())
	for step := range counts {
		counts[step] = make([]int, scale.Len())
	}
	for _, item := range items {
		if item.Estimate().Scale != scale {
			return points.Scale{}, nil
		}
		counts[scale.Step(item.Actual)][scale.Step(item.Scaled.Points)]++
	}
	return scale, counts
}

func recordOf(items []Item) estimator.Record {
	var record estimator.Record
	for _, item := range items {
		estimate := item.Estimate()
		record.AddOn(estimate.Scale, estimate.Points, item.Confidence, item.Median, item.Actual)
	}
	return record
}

// scoreOf scores a way of guessing. It skips the items for which the guess is 0.
func scoreOf(items []Item, guess func(Item) points.Given) Score {
	var record estimator.Record
	for _, item := range items {
		if given := guess(item); given > 0 {
			// A Score does not depend on the confidence or on the median that are passed here.
			record.AddOn(item.Estimate().Scale, given, points.Low, given, item.Actual)
		}
	}
	return scoreIn(record)
}

func scoreIn(record estimator.Record) Score {
	return Score{MAE: record.MAE, Exact: record.Exact, WithinOneStep: record.WithinOneStep}
}

// projectsOf returns the outcome of each project, or nil if there are fewer than
// two. The items must be grouped by project.
func projectsOf(items []Item) []Project {
	var groups [][]Item
	start := 0
	for i, item := range items {
		isLastOfProject := i == len(items)-1 || items[i+1].Project != item.Project
		if isLastOfProject {
			groups = append(groups, items[start:i+1])
			start = i + 1
		}
	}
	if len(groups) < 2 {
		return nil
	}
	projects := make([]Project, len(groups))
	for i, group := range groups {
		projects[i] = Project{Name: group[0].Project, Outcome: OutcomeOf(group)}
	}
	return projects
}

// periodsOf sorts the items by time, and splits them into periods of about equal
// size. A period has up to 20 issues, unless that would make too many periods.
func periodsOf(items []Item) []Period {
	const (
		issuesPerPeriod = 20
		maxPeriods      = 24
	)
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b Item) int { return a.Created.Compare(b.Created) })
	count := min((len(items)+issuesPerPeriod-1)/issuesPerPeriod, maxPeriods)
	periods := make([]Period, count)
	for i := range periods {
		start := i * len(items) / count
		end := (i + 1) * len(items) / count
		record := recordOf(items[start:end])
		periods[i] = Period{
			Until:     items[end-1].Created,
			Issues:    end - start,
			MAE:       record.MAE,
			MedianMAE: record.MedianMAE,
		}
	}
	return periods
}
