package reconcile

import (
	"slices"
	"time"

	"pointbot/bot/internal/command"
	"pointbot/bot/policy"
	"pointbot/estimator"
)

const (
	// These limit the model calls within an hour. An outside author is one who
	// cannot edit the project's issues.
	callsPerIssue         = 20
	callsPerOutsideAuthor = 50
	overLimitWait         = 10 * time.Minute
)

// whyNot returns the reason for which the issue is not estimated, or "".
func (v *Visit) whyNot() string {
	estimated := v.state.estimate.Latest != nil
	switch {
	case v.ignored():
		return "POINTBOT_IGNORE holds " + v.setting.Ignore.Match(v.issue)
	case v.issue.Closed:
		return "it is closed"
	case v.state.commands.Request != nil:
		return ""
	case v.issue.Unsized && !estimated:
		return "it is of the type " + v.issue.Type
	case !estimated && !v.isDue() && !v.state.estimate.ForRoom:
		return "it is older than the bot's arrival in the project"
	default:
		return ""
	}
}

func (v *Visit) isDue() bool {
	return v.due || v.backfilling() || !v.issue.Created.Before(v.setting.Arrived)
}

func (v *Visit) estimateIfDue() bool {
	s := &v.state
	leavesRoom := s.estimate.ForRoom && v.isDue()
	s.estimate.ForRoom = !v.isDue() && s.estimate.Shown == nil && (s.estimate.ForRoom || v.reason.Quiet && s.estimate.Latest == nil)
	if reason := v.whyNot(); reason != "" {
		s.commands.Request = nil
		v.releaseReplies()
		return v.do(NoteSkip{Reason: reason})
	}
	firstBackfill := v.backfilling() && s.estimate.Shown == nil
	if firstBackfill {
		s.comment.NoComment = v.reason.Task == Backfill
	}
	switch wish := s.commands.Request; {
	case v.needsEstimate() || wish != nil && wish.Split:
		if !v.callEstimator() {
			return false
		}
	case !v.do(NoteSkip{}):
		return false
	case wish != nil || firstBackfill || leavesRoom && v.setting.writesUnasked():
		v.show()
	}
	v.releaseReplies()
	if v.result.RedoAt = s.estimate.Redo.At; s.estimate.Latest != nil {
		v.result.Trouble = s.estimate.Latest.Failure.Cause
	}
	return true
}

func (v *Visit) needsEstimate() bool {
	estimate, wish := v.state.estimate, v.state.commands.Request
	return estimate.isStale(v.story().Fingerprint(), v.now()) ||
		estimate.Latest.Placeholder && (v.backfilling() || v.reason.RetryPlaceholder) ||
		wish != nil && (wish.Fresh || estimate.Latest.Scale != v.setting.Scale)
}

// callEstimator reads the issue again afterwards, because the model is slow.
func (v *Visit) callEstimator() bool {
	s, call := &v.state, Call{Story: v.story(), Account: v.issue.Author.ID}
	wish := s.commands.Request
	if wish != nil {
		call.Account, call.Strategy, call.Commanded = wish.By.ID, wish.Strategy, wish.Fresh || wish.Split
	}
	if overLimit, goesOn := v.checkLoad(call.Account); overLimit || !goesOn {
		return goesOn
	}
	_, hasPoints := v.choice()
	keep := func(estimate estimator.Estimate, record Record) {
		s.estimate.New = newEstimate(estimate, call.Story, record)
	}
	if v.needsEstimate() && !v.do(EstimateStory{Call: call, HasPoints: hasPoints, Done: keep}) {
		return false
	}
	if wish != nil && wish.Split && !v.do(SplitStory{Call: call, Done: v.takeParts}) {
		return false
	}
	if !v.save() || !v.read() {
		return false
	}
	if s.estimate.New == nil {
		v.show()
	}
	v.adopt()
	return v.teach()
}

// checkLoad puts the estimate off while the project's history is being read, or
// if the issue or an outside author has had their share of model calls.
func (v *Visit) checkLoad(account string) (overLimit, goesOn bool) {
	var load Load
	if v.backfilling() {
		return false, true
	}
	if !v.do(CheckLoad{Account: account, Done: func(found Load) { load = found }}) {
		return false, false
	}
	if v.result.Importing = load.Importing; load.Importing {
		v.save()
		return false, false
	}
	busyAuthor := load.ByAccount >= callsPerOutsideAuthor && account == v.issue.Author.ID
	if busyAuthor && !v.lookUp(v.issue.Author) {
		return false, false
	}
	if load.ByIssue < callsPerIssue && (!busyAuthor || v.editors[account]) {
		return false, true
	}
	v.state.estimate.Redo.At = v.now().Add(overLimitWait)
	if wish := v.state.commands.Request; wish != nil {
		wish.Split = false
	}
	v.waitingReplies(func(r *Reply) {
		v.refuseOverLimit(r, "Too many estimates were asked for within an hour. The next one follows later.")
	})
	return true, v.do(NoteSkip{Reason: "too many model calls within an hour, so it is put off"})
}

func (v *Visit) takeParts(estimates []estimator.Estimate, err error) {
	v.state.commands.Request.Split = false
	var proposed []Part
	for _, estimate := range estimates {
		if estimate.Fallback {
			estimate.Points = 0
		}
		proposed = append(proposed, Part{Title: estimate.Title, Points: estimate.Points})
	}
	v.state.comment.Display.Split = v.state.comment.Display.Split || err == nil
	v.waitingReplies(func(r *Reply) {
		if err != nil {
			r.fail("There is no proposal: "+err.Error()+".", command.Split)
		} else if slices.Contains(r.Says, command.Split) {
			r.Parts = proposed
		}
	})
}

// adopt takes up a new estimate, unless the issue was closed or came to be
// ignored while the model was thinking. It shows it if the mode or a command says so.
func (v *Visit) adopt() {
	s := &v.state
	if v.issue.Closed || v.ignored() {
		s.estimate.New = nil
	}
	if s.estimate.New == nil {
		return
	}
	s.estimate.adopt(v.now())
	wish := s.commands.Request
	if wish != nil {
		wish.Fresh = false
	}
	if v.setting.writesUnasked() && !s.estimate.ForRoom || wish != nil {
		v.show()
	}
}

// show puts the latest estimate on the issue.
func (v *Visit) show() {
	estimate, comment, commands := &v.state.estimate, &v.state.comment, &v.state.commands
	latest := estimate.Latest
	if latest == nil || v.setting.Mode == policy.Shadow {
		return
	}
	asked := commands.Request != nil
	if estimate.Redo.At.IsZero() || !latest.Failure.Transient {
		commands.Request = nil
	}
	comment.Display.Hidden = v.setting.Mode == policy.Suggest
	estimate.Revealed = estimate.Revealed || latest.isReal() && !v.numberIsHidden()
	if estimate.Shown != nil && sameFailure(latest, estimate.Shown) {
		return
	}
	estimate.Shown, estimate.Undone = latest, false
	comment.MarksDue, comment.Advice, comment.Display.Asked = true, "", comment.Display.Asked || asked
	comment.Revision++
}

// sameFailure spares the comment an edit for each try while the model is down.
func sameFailure(a, b *Estimate) bool {
	return a.Failure.Cause != "" && a.Failure == b.Failure && a.Points == b.Points && a.Fingerprint == b.Fingerprint
}
