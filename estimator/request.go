package estimator

import (
	"time"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// Request asks for the estimate of one story.
type Request struct {
	// StoryID names the story. An example with the same id is left out of
	// its estimate.
	StoryID string
	// Project is the name that the prompt gives the project.
	Project string
	// Team names the history to estimate from.
	Team string
	// History is estimated from in place of the Team's, if it is set.
	History *History
	// Public says that the result will be shown to everyone, so private
	// examples must be neither quoted nor listed.
	Public bool
	// Audience lets a Public request see the private examples of the same Audience.
	Audience string
	// Scale is the team's scale.
	Scale points.Scale
	// Trial says that the story is one of the examples. The model is then shown only earlier ones.
	Trial bool
	Story story.Story
	// Strategy replaces the estimator's own, if set.
	Strategy Strategy
	// WithoutModel has the story estimated from the history alone, as if the model were NoModel.
	WithoutModel bool
}

// Example is a story with the points that its team gave it.
type Example struct {
	// StoryID identifies the example within its team: learning the same id
	// again replaces it.
	StoryID string
	// Team names the history that the example belongs to.
	Team    string
	Story   story.Story
	Points  points.Given
	Created time.Time
	// Private keeps the example from being shown for a Public request, unless that
	// has the same Audience and it is not empty.
	Private  bool
	Audience string
	// ModelPoints is what the language model said of the story before the
	// team set its points, if it was asked. These answers decide how far the model
	// is trusted on this team.
	ModelPoints points.Points
	// ModelAnswer is ModelPoints on any scale, and takes its place if set.
	ModelAnswer points.Given
	// Anchored says that the team saw an estimate before it set the points.
	// The history learns from such an example. But such points are mostly
	// corrections, so they count neither in the Record nor towards confidence.
	Anchored bool
}
