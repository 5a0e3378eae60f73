package reconcile

import (
	"math"
	"time"

	"pointbot/bot/policy"
)

// Redo is the plan to estimate again.
type Redo struct {
	At    time.Time `json:"at"`
	Tries int       `json:"tries"`
}

const (
	soonestRedo = 2 * time.Second
	latestRedo  = time.Hour
	// A model that answers without an estimate mostly does so again.
	hopelessRedo  = 30 * time.Second
	hopelessTries = 3
)

// NeedsEstimate reports whether the story with this fingerprint must go to
// the estimator now.
func (s *State) NeedsEstimate(fingerprint string, now time.Time) bool {
	latest := s.Estimates.Latest
	return latest == nil || latest.Fingerprint != fingerprint || s.Ask != nil && s.Ask.Fresh ||
		!s.Redo.At.IsZero() && !now.Before(s.Redo.At)
}

// Adopt makes the new estimate the latest, and shows it if the mode or a
// command says so.
func (s *State) Adopt(setting Setting, now time.Time) {
	s.planRedo(s.Estimates.New, now)
	s.Estimates.Latest, s.Estimates.New = s.Estimates.New, nil
	if s.Ask != nil {
		s.Ask.Fresh = false
	}
	if setting.writesUnasked() || s.Ask != nil {
		s.Show(setting)
	}
}

func (s *State) planRedo(estimate *Estimate, now time.Time) {
	tries := s.Redo.Tries + 1
	s.Redo = Redo{}
	growth := math.Pow(2, float64(min(tries-1, 20)))
	switch {
	case estimate.Failure.Passing:
		// A refused connection costs nothing to try again; a time-out does.
		wait := time.Duration(estimate.Seconds * float64(time.Second))
		if wait > time.Second {
			wait = time.Duration(min(float64(wait)*growth, float64(latestRedo)))
		}
		s.Redo = Redo{At: now.Add(max(wait, soonestRedo)), Tries: tries}
	case estimate.Failure.Cause != "" && tries < hopelessTries:
		s.Redo = Redo{At: now.Add(hopelessRedo * time.Duration(growth)), Tries: tries}
	}
}

// Show puts the latest estimate on the issue.
func (s *State) Show(setting Setting) {
	latest, shown := s.Estimates.Latest, s.Estimates.Shown
	if latest == nil || setting.Mode == policy.Shadow {
		return
	}
	asked := s.Ask != nil
	if s.Redo.At.IsZero() || !latest.Failure.Passing {
		s.Ask = nil
	}
	s.Display.Hidden = setting.Mode == policy.Suggest
	s.Revealed = s.Revealed || latest.real() && (!s.Display.Hidden || s.Display.Explained)
	if shown != nil && sameFailure(latest, shown) {
		return
	}
	s.Estimates.Shown, s.Display.Asked = latest, s.Display.Asked || asked
	s.MarksDue, s.Advice = true, ""
	s.Revision++
	if !asked || s.Reply == TooManyReply {
		s.Reply = ""
	}
}

// sameFailure spares the comment an edit for each try while the model is down.
func sameFailure(a, b *Estimate) bool {
	return a.Failure.Cause != "" && a.Failure == b.Failure && a.Points == b.Points &&
		a.Fingerprint == b.Fingerprint && len(a.Parts) == len(b.Parts)
}
