package reconcile

import "pointbot/estimator/points"

// Standing is how the team's points relate to the bot's estimate. People are swayed by a number that they have seen,
// so reports keep the standings apart. The values are stored.
type Standing string

// The standings. An issue has none unless it was estimated before the team set its points.
const (
	// Blind points were set without seeing the estimate.
	Blind Standing = "blind"
	// Accepted points were set after seeing the estimate, and equal it.
	Accepted Standing = "accepted"
	// Corrected points were set after seeing the estimate, and differ from it.
	Corrected Standing = "corrected"
	// Untouched issues have an estimate, and no points from the team.
	Untouched Standing = "untouched"
)

// score holds the last estimate that was made before the team set its points. The bot's accuracy is measured on it.
type score struct {
	Points     points.Given
	Confidence points.Confidence
	// Blind says that the team had not been shown a number.
	Blind bool
	// Vote is the middle of the votes in a room, if they were cast before a number was shown. Otherwise it is 0.
	Vote points.Given
}

// rescore is called after the team's points were set, changed or removed. It makes the latest estimate the one that
// they are compared with, or clears the score if there are no points or no real estimate.
func (s *estimateState) rescore(hasPoints bool) {
	s.Score = score{}
	if hasPoints && s.Latest.IsReal() {
		s.Score = score{Points: s.Latest.Points, Confidence: s.Latest.Confidence, Blind: !s.Revealed}
	}
}

func (s score) standing(team points.Given) Standing {
	switch {
	case s.Points == 0:
		return ""
	case s.Blind || s.Vote > 0:
		return Blind
	case s.Points == team:
		return Accepted
	default:
		return Corrected
	}
}

// mayHaveSwayed reports whether the team saw the estimate before it settled on its points. It is false if the points
// equal a room's vote from before the estimate was shown.
func (s score) mayHaveSwayed(team points.Given) bool {
	return s.Points > 0 && !s.Blind && s.Vote != team
}
