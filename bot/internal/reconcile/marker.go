package reconcile

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
	"time"

	"pointbot/trackers"
)

// marker is the part of the state that travels in the comment, so that a lost
// database causes no second comment and no guess is taken for a person's.
// Comments outlive releases: its fields may be added to, never renamed.
type marker struct {
	Revision    int       `json:"revision"`
	Ledger      ledger    `json:"ledger"`
	Display     display   `json:"display,omitzero"`
	Revealed    bool      `json:"revealed,omitempty"`
	Score       score     `json:"score,omitzero"`
	LastCommand time.Time `json:"last_command,omitzero"`
	Answers     []string  `json:"answers,omitempty"`
	Shown       *Estimate `json:"shown,omitempty"`
}

// A marker's first letter tells its kind. Format 1 wrote plain JSON in base64, which starts with "e".
const (
	compressedMarker = "z"
	replyMarker      = "r"
	// longestMarker bounds what a pasted marker can unpack to, in bytes.
	longestMarker = 64 << 10
)

// markerWords is the dictionary that markers are compressed with. It is part of
// their format, so it never changes.
const markerWords = `"off":{"points":"20"team":{"mark":{"slot":"field","value":"8"},"source":"command"hand"},"changed":"20` +
	`"display":{"hidden":true},"score":{"points":3,"confidence":"high"},"last_command":"20","scale":"t-shirt","measured","none","team",` +
	`{"revision":1,"ledger":{"read":"2027-01-01T00:00:00.000000000Z","read_then":1,"own":[{"slot":"points","value":"5"},` +
	`{"slot":"confidence","value":"low"},{"slot":"gco2","value":"under-0.01"}],"labels":{"1":{"slot":"confidence","value":"medium"},"` +
	`}},"revealed":true,"shown":{"predicted_sp":5,"confidence":"medium","emissions_gco2":0.00,"emissions_method":"modelled",` +
	`"model":"qwen3:4b-instruct","strategy":"few-shot-3","model_sp":5,"fingerprint":"","untried":true}}`

func (s *State) marker() string {
	m := marker{
		Revision: s.comment.Revision, Ledger: s.ledger, Display: s.comment.Display, LastCommand: s.commands.Last,
		Revealed: s.estimate.Revealed, Score: s.estimate.Score, Answers: s.estimate.Answers,
	}
	if shown := s.estimate.Shown; shown != nil {
		// Only the figures: no text of this or any other issue.
		m.Shown = &Estimate{
			Fingerprint: shown.Fingerprint, Points: shown.Points, Scale: shown.Scale, Confidence: shown.Confidence,
			Placeholder: shown.Placeholder, Failure: shown.Failure, Grams: significant(shown.Grams, 3), GramsMethod: shown.GramsMethod,
			Model: shown.Model, Strategy: shown.Strategy, ModelPoints: shown.ModelPoints, Untried: shown.Untried,
		}
	}
	// With a valid level and a buffer to write to, none of this can fail.
	var packed bytes.Buffer
	packer, _ := flate.NewWriterDict(&packed, flate.BestCompression, []byte(markerWords))
	_ = json.NewEncoder(packer).Encode(m)
	_ = packer.Close()
	return compressedMarker + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func readMarker(text string) (marker, bool) {
	text, compressed := strings.CutPrefix(text, compressedMarker)
	data := base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(text))
	if compressed {
		data = flate.NewReaderDict(data, []byte(markerWords))
	}
	var m marker
	if json.NewDecoder(io.LimitReader(data, longestMarker)).Decode(&m) != nil {
		return marker{}, false
	}
	return m, true
}

func isReply(note trackers.Note) bool { return strings.HasPrefix(note.Marker, replyMarker) }

// recoverFrom replaces a state that is older than the comment's.
func (s *State) recoverFrom(m marker) {
	*s = State{
		ledger:   m.Ledger,
		estimate: estimateState{Estimates: Estimates{Latest: m.Shown, Shown: m.Shown}, Revealed: m.Revealed, Score: m.Score, Answers: m.Answers},
		comment:  commentState{NoteID: s.comment.NoteID, Revision: m.Revision, Posted: m.Revision, Display: m.Display},
		commands: commandState{Last: m.LastCommand, Recovered: m.LastCommand},
	}
	if m.Shown != nil && m.Shown.Failure.Transient {
		s.estimate.Redo = redo{Tries: 1, At: time.Unix(0, 0)}
	}
}
