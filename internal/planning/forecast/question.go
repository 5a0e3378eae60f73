package forecast

import (
	"time"

	"pointbot/estimator/points"
)

// Lookback is how much of a team's past a forecast reads: three years.
const Lookback = 3 * 52 * 7 * 24 * time.Hour

// Question holds all that a forecast is made from.
type Question struct {
	// At is the moment of the forecast. Its time zone is the team's.
	At time.Time
	// Finished is the work that the team has done, in any order.
	Finished []Finished
	// Usual counts the points of the team's latest issues. Their average is
	// assumed for an issue without points.
	Usual points.Usage
	Scale points.Scale
	// Past are the team's sprints, sorted by Order. Those that are over show how
	// much the team usually finishes in one.
	Past []Sprint
	// The work to forecast is the open issues of Sprint, which may be nil, plus Points.
	Sprint *Sprint
	Points float64
}

// Finished is an amount of work that was finished, such as one issue.
type Finished struct {
	At     time.Time
	Points float64
}

// Sprint is a milestone or a sprint. Its times may be zero.
type Sprint struct {
	ID, Name   string
	Start, Due time.Time
	// Ended is when the sprint was closed.
	Ended  time.Time
	Issues []Issue
}

// openAt returns the sprint's issues that existed and were open at a moment.
func (s Sprint) openAt(at time.Time) []Issue {
	var open []Issue
	for _, issue := range s.Issues {
		if !issue.Created.After(at) && !isSetAndBefore(issue.Closed, at) {
			open = append(open, issue)
		}
	}
	return open
}

// Issue is an issue of a sprint.
type Issue struct {
	Key, Title, URL string
	// Points are 0 for an issue that has none.
	Points points.Given
	// Guess holds the chance of each size, if Points are the bot's estimate.
	Guess points.Chances
	// Unseen is true if the team has not been shown Points, so the forecast must not list them.
	Unseen          bool
	Created, Closed time.Time
	// Dropped is true if the issue was closed without being done.
	Dropped bool
	// Tracked is the time that people logged on the issue.
	Tracked time.Duration
}

func (i Issue) doneBefore(end time.Time) bool {
	return isSetAndBefore(i.Closed, end) && !i.Dropped
}
