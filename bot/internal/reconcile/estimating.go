package reconcile

import (
	"time"

	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/story"
)

// This file holds the rules for when an issue is estimated, and when its estimate is shown.

// estimateState is the part of the State that is about the estimate.
type estimateState struct {
	Estimates
	// Known is false until the issue has been read once.
	Known bool
	// Assigned is the time of the latest assignment that the bot has acted on.
	Assigned time.Time
	// Redo is set while the latest estimate is to be made again.
	Redo redo
	// Answers are the ids of the comments that answered the bot's question.
	Answers []string
	// Revealed says that the team has been shown a number.
	Revealed bool
	// ForRoom says that the issue was estimated only because a room asked, and that isDue is false for it. The estimate
	// is not put on the issue until isDue is true or a command asks for it.
	ForRoom bool
	// Undone says that "backfill --undo" took the latest estimate off the issue.
	Undone bool
	Score  score
}

// Latest returns the issue's present estimate, or nil.
func (s State) Latest() *Estimate { return s.estimate.Latest }

// Decision says whether a visit calls the estimator.
type Decision struct {
	// Skip is the reason why the issue is not to be estimated at all, or "".
	Skip string
	// CallsEstimator says that a new estimate or a split is needed.
	CallsEstimator bool
}

// Decide decides whether the issue needs the estimator. If the latest estimate is still good, Decide makes it the shown
// one in three cases: a command asks for it, a backfill finds none shown, or an issue that was estimated only for a
// room has become due in a mode that writes unasked.
func (s State) Decide(r Reading, now time.Time) (State, Decision) {
	s = s.clone()
	becameDue := s.estimate.ForRoom && s.isDue(r)
	s.estimate.ForRoom = s.isOnlyForRoom(r)
	if reason := s.reasonToSkip(r); reason != "" {
		s.commands.Request = nil
		return s, Decision{Skip: reason}
	}
	isFirstBackfill := r.Reason.Task.IsBackfill() && s.estimate.Shown == nil
	if isFirstBackfill {
		s.comment.NoComment = r.Reason.Task == Backfill
	}
	if s.NeedsEstimate(r, now) || s.NeedsSplit() {
		return s, Decision{CallsEstimator: true}
	}
	isWanted := s.commands.Request != nil || isFirstBackfill
	if isWanted || (becameDue && r.Setting.writesUnasked()) {
		s.show(r)
	}
	return s, Decision{}
}

// isDue reports whether the issue is one that the bot estimates without being asked.
func (s State) isDue(r Reading) bool {
	isNew := !r.Issue.Created.Before(r.Setting.Arrived)
	return isNew || s.due || r.Reason.Task.IsBackfill()
}

// isOnlyForRoom reports whether a room is the only reason to estimate the issue.
func (s State) isOnlyForRoom(r Reading) bool {
	if s.isDue(r) || s.estimate.Shown != nil {
		return false
	}
	roomAsks := r.Reason.Quiet && s.estimate.Latest == nil
	return s.estimate.ForRoom || roomAsks
}

// reasonToSkip returns the reason why the issue is not estimated, or "".
func (s State) reasonToSkip(r Reading) string {
	switch {
	case r.IsIgnored():
		return "POINTBOT_IGNORE holds " + r.Setting.Ignore.Match(r.Issue)
	case r.Issue.Closed:
		return "it is closed"
	case s.commands.Request != nil || s.estimate.Latest != nil:
		return ""
	case r.Issue.Unsized:
		return "it is of the type " + r.Issue.Type
	case !s.isDue(r) && !s.estimate.ForRoom:
		return "it is older than the bot's arrival in the project"
	default:
		return ""
	}
}

// NeedsEstimate reports whether a new estimate must be made. That is so if there is none, the story has changed, a
// planned retry is due, or a placeholder is worth another try. It is also so if a command asks for a fresh estimate, or
// asks to see one that was made on another scale.
func (s State) NeedsEstimate(r Reading, now time.Time) bool {
	latest := s.estimate.Latest
	if latest == nil || latest.Fingerprint != s.story(r).Fingerprint() || s.estimate.Redo.isDue(now) {
		return true
	}
	if latest.Placeholder && (r.Reason.Task.IsBackfill() || r.Reason.RetryPlaceholder) {
		return true
	}
	request := s.commands.Request
	return request != nil && (request.Fresh || latest.Scale != r.Setting.Scale)
}

// Call is a call of the estimator.
type Call struct {
	Story    story.Story
	Strategy estimator.Strategy
	// Account is the id of the user whose hourly limit the call counts against: the sender of the command, or else the
	// issue's author.
	Account string
	// Commanded says that a command asked for a fresh estimate or a split. The call then counts against the hourly
	// limits even if the model's server fails.
	Commanded bool
	// HasPoints says that the team has set points. The model's answer must then not replace its stored earlier answer,
	// because that is the one which is compared with the team's points.
	HasPoints bool
}

// Call returns what to ask the estimator.
func (s State) Call(r Reading) Call {
	call := Call{Story: s.story(r), Account: r.Issue.Author.ID, HasPoints: s.HasTeamsPoints(r)}
	if request := s.commands.Request; request != nil {
		call.Account = request.By.ID
		call.Strategy = request.Strategy
		call.Commanded = request.Fresh || request.Split
	}
	return call
}

// KeepEstimate records the estimator's answer to a call as Estimates.New.
func (s State) KeepEstimate(call Call, made estimator.Estimate, record Record) State {
	s = s.clone()
	s.estimate.New = newEstimate(made, call.Story, record)
	return s
}

// AdoptEstimate makes the new estimate the latest, if there is one, and shows it if the mode or a command says so.
// The reading must be from after the estimate was made.
func (s State) AdoptEstimate(r Reading, now time.Time) State {
	s = s.clone()
	made := s.estimate.New
	s.estimate.New = nil
	// The issue may have been closed, or have come to be ignored, while the model was working.
	if made == nil || r.Issue.Closed || r.IsIgnored() {
		return s
	}
	s.estimate.Latest = made
	s.estimate.Redo = nextRedo(made, s.estimate.Redo.Tries+1, now)
	if s.commands.Request != nil {
		s.commands.Request.Fresh = false
		s.show(r)
	} else if r.Setting.writesUnasked() && !s.estimate.ForRoom {
		s.show(r)
	}
	return s
}

// FinishCall is AdoptEstimate for the reading that follows a call of the estimator. A call for a split alone made no
// new estimate, so the latest one is shown.
func (s State) FinishCall(r Reading, now time.Time) State {
	if s.estimate.New != nil {
		return s.AdoptEstimate(r, now)
	}
	s = s.clone()
	s.show(r)
	return s
}

// show makes the latest estimate the one that the issue's marks and comment are to show.
func (s *State) show(r Reading) {
	latest := s.estimate.Latest
	if latest == nil || r.IsShadow() {
		return
	}
	wasAsked := s.commands.Request != nil
	// A request stays while the model's server is down, so that the estimate is shown once it is made.
	waitsForModel := latest.Failure.Transient && !s.estimate.Redo.At.IsZero()
	if !waitsForModel {
		s.commands.Request = nil
	}
	s.comment.Display.Hidden = r.Setting.Mode == policy.Suggest
	if latest.IsReal() && !s.comment.Display.hidesNumber() {
		s.estimate.Revealed = true
	}
	// The comment is not edited for each try that fails as the last one did.
	if s.estimate.Shown != nil && sameFailure(latest, s.estimate.Shown) {
		return
	}
	s.estimate.Shown = latest
	s.estimate.Undone = false
	s.comment.MarksDue = true
	s.comment.Advice = ""
	s.comment.Revision++
	if wasAsked {
		s.comment.Display.Asked = true
	}
}

// sameFailure reports whether the model failed alike for two estimates of one story, and they have the same points.
func sameFailure(a, b *Estimate) bool {
	return a.Failure.Cause != "" && a.Failure == b.Failure && a.Points == b.Points && a.Fingerprint == b.Fingerprint
}
