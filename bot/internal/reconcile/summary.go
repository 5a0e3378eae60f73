package reconcile

import (
	"time"

	"pointbot/estimator/points"
	"pointbot/trackers"
)

// Standing is how the team's points relate to the bot's estimate. Points set
// after seeing an estimate are a biased sample, so reports keep these apart.
type Standing string

// The standings. An issue that has no estimate from before its points has none.
const (
	Blind     Standing = "blind"
	Accepted  Standing = "accepted"
	Corrected Standing = "corrected"
	Untouched Standing = "untouched"
)

// Summary is what reports need of an issue's state.
type Summary struct {
	// Title is empty for a restricted issue.
	Title string
	// Points and Confidence are those of the last estimate before the team set
	// its points or, where it has not, of the latest.
	Points       points.Points
	Confidence   points.Confidence
	Vague        bool
	Distribution points.Distribution
	Team         points.Given
	TeamSetAt    time.Time
	Standing     Standing
}

// Summary sums the state up. team is the points on the issue that are known
// to be a person's, or 0.
func (s *State) Summary(issue trackers.Issue, team points.Given) Summary {
	summary := Summary{Team: team}
	if !issue.Restricted {
		summary.Title = cut(issue.Title, maxTitle)
	}
	_, chosen := s.Ledger.Choice(issue)
	latest := s.Estimates.Latest
	switch {
	case team.Teaches():
		summary.TeamSetAt = s.Ledger.Changed
		summary.Points, summary.Confidence, summary.Standing = s.Score.Points, s.Score.Confidence, s.Score.standing(team)
	case !chosen && latest.real():
		summary.Points, summary.Confidence, summary.Standing = latest.Points, latest.Confidence, Untouched
		summary.Vague, summary.Distribution = latest.Question != "", latest.Distribution
	}
	return summary
}

func (s Score) standing(team points.Given) Standing {
	switch {
	case s.Points.IsZero():
		return ""
	case s.Blind:
		return Blind
	case points.Given(s.Points.Int()) == team:
		return Accepted
	default:
		return Corrected
	}
}
