// Package reconcile decides what the bot does with an issue. It does no I/O: a
// Visit names one Step at a time, a worker carries it out, and the Visit takes
// the result. Nothing outside this package can change an issue's State.
package reconcile

import (
	"slices"
	"time"

	"pointbot/bot/internal/stored"
	"pointbot/bot/policy"
	"pointbot/trackers"
)

// State is all that the bot remembers of an issue. docs/architecture.md has a
// table of its states.
type State struct {
	// ledger knows whose the points are.
	ledger   ledger
	estimate estimateState
	comment  commentState
	commands commandState
}

// Memory is what the database has of an issue when a visit starts.
type Memory struct {
	State     stored.State
	Estimates Estimates
	Commands  []Command
	// Due says that the issue is to be estimated, whatever its age.
	Due bool
	// Shown says that a report or a room has shown its estimate.
	Shown bool
}

// Setting is what a decision depends on beside the issue and the state.
type Setting struct {
	policy.Settings
	// Self is the bot's account.
	Self trackers.User
	// Arrived is when the bot came to the project, by the tracker's clock.
	Arrived time.Time
	// Reacts says that the tracker has thumbs up and down.
	Reacts bool
}

// writesUnasked reports whether the mode lets the bot write without a command.
func (s Setting) writesUnasked() bool { return s.Mode == policy.Write || s.Mode == policy.Suggest }

// leavesLabels reports whether the bot writes other labels beside its points.
func (s Setting) leavesLabels() bool {
	return slices.Contains(s.Labels, trackers.ConfidenceLabel) || slices.Contains(s.Labels, trackers.CarbonLabel)
}
