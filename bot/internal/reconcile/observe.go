package reconcile

import (
	"slices"

	"pointbot/bot/policy"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// Observe brings the state up to date with a fresh reading of the issue.
func (s *State) Observe(issue trackers.Issue, setting Setting) {
	notes := s.OwnNotes(issue, setting.Self)
	unrecorded := !s.Known && mayHaveWritten(issue, setting)
	switch {
	case len(notes) > 0:
		s.NoteID = notes[0].ID
		if marker, ok := readMarker(notes[0].Marker); ok && marker.Revision > s.Revision {
			s.recoverFrom(marker)
			unrecorded = true
		}
	case s.NoteID != "":
		s.NoteID, s.NoComment = "", true
	}
	s.Known = true

	before := s.Ledger.Team
	s.Ledger.read(issue.Changes, setting.Self, unrecorded)
	after := s.Ledger.Team
	if after != nil && after.Unwritten {
		s.MarksDue = true
	}
	if valueOf(before) != valueOf(after) {
		s.score()
		if s.Estimates.Shown != nil && setting.writesUnasked() {
			s.Reply = ""
			s.Revision++
			s.MarksDue = s.MarksDue || after != nil && setting.Mode == policy.Write
		}
	}
}

func valueOf(choice *Choice) string {
	if choice == nil {
		return ""
	}
	return choice.Mark.Value
}

// mayHaveWritten reports whether points that the bot's account set on an
// unknown issue could be the bot's. It leaves its other labels beside its
// points; without those, the account was in a person's hands.
func mayHaveWritten(issue trackers.Issue, setting Setting) bool {
	if !slices.Contains(setting.Labels, trackers.ConfidenceLabel) && !slices.Contains(setting.Labels, trackers.CarbonLabel) {
		return true
	}
	return slices.ContainsFunc(issue.Changes, func(change trackers.Change) bool {
		return change.By.ID == setting.Self.ID && !change.Mark.Slot.HoldsPoints()
	})
}

// OwnNotes returns the bot's comments, oldest first. There should be one.
func (s *State) OwnNotes(issue trackers.Issue, self trackers.User) []trackers.Note {
	return slices.DeleteFunc(slices.Clone(issue.Notes), func(note trackers.Note) bool {
		return note.Author.ID != self.ID || note.Marker == "" && note.ID != s.NoteID
	})
}

// Score holds the last estimate that was made before the team set its points.
type Score struct {
	Points     points.Points     `json:"points"`
	Confidence points.Confidence `json:"confidence"`
	// Blind says that the team had not been shown a number.
	Blind bool `json:"blind,omitempty"`
}

func (s *State) score() {
	s.Score = Score{}
	if latest := s.Estimates.Latest; latest.real() && s.Ledger.Team != nil {
		s.Score = Score{Points: latest.Points, Confidence: latest.Confidence, Blind: !s.Revealed}
	}
}

// Anchored reports whether the team set its points after seeing the bot's.
func (s *State) Anchored() bool { return !s.Score.Points.IsZero() && !s.Score.Blind }
