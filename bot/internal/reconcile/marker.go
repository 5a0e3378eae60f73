package reconcile

import (
	"encoding/base64"
	"encoding/json"
	"time"

	"pointbot/estimator"
)

// marker is the part of the state that travels in the comment, so that a lost
// database causes no second comment and no guess is taken for a person's.
// Comments outlive releases: its fields may be added to, never renamed.
type marker struct {
	Revision    int       `json:"revision"`
	Ledger      Ledger    `json:"ledger"`
	Display     Display   `json:"display,omitzero"`
	Revealed    bool      `json:"revealed,omitempty"`
	Score       Score     `json:"score,omitzero"`
	LastCommand time.Time `json:"last_command,omitzero"`
	Shown       *Estimate `json:"shown,omitempty"`
}

func (s *State) marker() string {
	m := marker{
		Revision: s.Revision, Ledger: s.Ledger, Display: s.Display,
		Revealed: s.Revealed, Score: s.Score, LastCommand: s.LastCommand,
	}
	if shown := s.Estimates.Shown; shown != nil {
		// Only the figures: no text of this or any other issue.
		m.Shown = &Estimate{Fingerprint: shown.Fingerprint, Result: estimator.Result{
			Points: shown.Points, Confidence: shown.Confidence, Fallback: shown.Fallback, Failure: shown.Failure,
			Grams: shown.Grams, GramsMethod: shown.GramsMethod, Model: shown.Model, Strategy: shown.Strategy,
			ModelPoints: shown.ModelPoints,
		}}
	}
	data, err := json.Marshal(m)
	if err != nil {
		// Without its state a marker still tells the bot's comment from others.
		data = []byte("{}")
	}
	return base64.RawURLEncoding.EncodeToString(data)
}

func readMarker(text string) (marker, bool) {
	var m marker
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(data, &m) != nil {
		return marker{}, false
	}
	return m, true
}

func (s *State) recoverFrom(m marker) {
	*s = State{
		NoteID: s.NoteID, Revision: m.Revision, Posted: m.Revision, Ledger: m.Ledger, Display: m.Display,
		Revealed: m.Revealed, Score: m.Score, LastCommand: m.LastCommand, Recovered: m.LastCommand,
		Estimates: Estimates{Latest: m.Shown, Shown: m.Shown},
	}
	if m.Shown != nil && m.Shown.Failure.Passing {
		s.Redo = Redo{Tries: 1, At: time.Unix(0, 0)}
	}
}
