package reconcile

import (
	"strings"
	"time"

	"pointbot/bot/internal/short"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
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
	Points     points.Given
	Confidence points.Confidence
	Vague      bool
	Chances    points.Chances
	Standing   Standing
	// Silent says that the issue does not show the latest estimate.
	Silent bool
	// Removed says that a person took the bot's points off the issue.
	Removed bool
	// Team is the points that are known to be a person's, and Vote the blind vote before them.
	Team, Vote points.Given
	TeamSetAt  time.Time
	// OnTracker is the points that the issue shows, whoever set them.
	OnTracker points.Given
	// PlaceholderBy names the model, if the latest estimate is a placeholder that is not tried again.
	PlaceholderBy string
}

// PointsOn returns the points that an issue shows, or 0.
func PointsOn(issue trackers.Issue) (shown points.Given) {
	for _, mark := range issue.Marks {
		if mark.Slot == trackers.PointsField || shown == 0 {
			shown = mark.Points()
		}
	}
	return shown
}

func (v *Visit) summary() Summary {
	s := &v.state
	summary := Summary{OnTracker: PointsOn(v.issue), Silent: true}
	if shown := s.estimate.Shown; shown != nil && s.estimate.Latest != nil {
		summary.Silent = v.numberIsHidden() || shown.Fingerprint != s.estimate.Latest.Fingerprint
	}
	if summary.Team, _ = v.teamsPoints(); !v.issue.Restricted {
		summary.Title = short.Text(v.issue.Title, short.TitleLength)
	}
	_, chosen := v.choice()
	switch latest, score := s.estimate.Latest, s.estimate.Score; {
	case summary.Team.Teaches():
		summary.TeamSetAt, summary.Vote = s.ledger.Changed, score.Vote
		summary.Points, summary.Confidence, summary.Standing = score.Points, score.Confidence, score.standing(summary.Team)
	case chosen || latest == nil || s.estimate.Undone:
	case latest.isReal():
		summary.Points, summary.Confidence, summary.Standing = latest.Points, latest.Confidence, Untouched
		summary.Vague, summary.Chances = latest.Question != "", latest.Chances
		_, fieldEmptied := s.ledger.Off[trackers.PointsField]
		summary.Removed = fieldEmptied || summary.OnTracker == 0 && !s.ledger.Changed.IsZero()
	case !latest.Failure.Transient:
		summary.PlaceholderBy = latest.Model
	}
	return summary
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

// Skip is the reason why an issue teaches nothing. It completes "Left out 3 …".
type Skip string

// The reasons.
const (
	NoPoints     Skip = "without points"
	BotsPoints   Skip = "with only the bot's own guess"
	DoubtfulBot  Skip = "whose points may be the bot's own"
	FromTemplate Skip = "opened with points by someone who cannot edit issues"
	ZeroPoints   Skip = "with 0 points"
	Restricted   Skip = "with a security level"
	NotAStory    Skip = "that are epics or sub-tasks"
)

// teamsPoints returns the points that are known to be a person's, or why there are none.
func (v *Visit) teamsPoints() (points.Given, Skip) {
	switch teams, chosen := v.choice(); {
	case !chosen && v.issue.HasPoints():
		return 0, BotsPoints
	case !chosen:
		return 0, NoPoints
	case teams.Source == inDoubt:
		return 0, DoubtfulBot
	case teams.Source == atOpening && !v.editors[v.issue.Author.ID]:
		return 0, FromTemplate
	case !teams.Mark.Points().Teaches():
		return 0, ZeroPoints
	default:
		return teams.Mark.Points(), ""
	}
}

// Example is a story with its team's points.
type Example struct {
	Story   story.Story
	Points  points.Given
	Created time.Time
	// Anchored says that the team set the points after seeing the bot's.
	Anchored bool
}

// maxExample limits, in bytes, each stored part of a story. The history reads less.
const maxExample = 8 << 10

// NewExample cuts the story to the size worth keeping.
func NewExample(taught story.Story, given points.Given, created time.Time) *Example {
	for _, part := range []*string{&taught.Description, &taught.AcceptanceCriteria} {
		*part = strings.ToValidUTF8((*part)[:min(len(*part), maxExample)], "")
	}
	return &Example{Story: taught, Points: given, Created: created.UTC()}
}

// example returns what the issue teaches, or why it teaches nothing.
func (v *Visit) example() (*Example, Skip) {
	given, skip := v.teamsPoints()
	switch {
	case v.issue.Restricted:
		return nil, Restricted
	case v.issue.Unsized:
		return nil, NotAStory
	case skip != "":
		return nil, skip
	}
	example, score := NewExample(v.story(), given, v.issue.Created), v.state.estimate.Score
	example.Anchored = score.Points > 0 && !score.Blind && score.Vote != given
	return example, ""
}
