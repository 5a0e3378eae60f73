package reconcile

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pointbot/bot/internal/stored"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

func shownState(given points.Given, at time.Time) (s State) {
	s.ledger = ledger{Read: at, ReadThen: 1, Own: []trackers.Mark{{Slot: trackers.PointsLabel, Value: given.String()}}}
	s.estimate.Shown = &Estimate{
		Points:      given,
		Confidence:  points.Low,
		Grams:       0.0061,
		GramsMethod: "modelled",
		Model:       "qwen3:4b-instruct",
		Fingerprint: "e5c4",
	}
	s.comment.Revision = 1
	return s
}

func TestAMarkerIsShortAndReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		given := points.Given(rapid.IntRange(1, 400).Draw(t, "quarters")) / 4
		at := time.Unix(0, rapid.Int64Range(0, 4e18).Draw(t, "time")).UTC()
		s := shownState(given, at)
		text := s.Marker()
		var recovered State
		recovered.recoverFrom(markerOf(trackers.Note{Marker: text}))
		diff := cmp.Diff(s.ledger, recovered.ledger) + cmp.Diff(s.estimate.Shown, recovered.estimate.Shown)
		if diff != "" || len(text) > 200 {
			t.Fatalf("%d letters: %s", len(text), diff)
		}
	})
}

func FuzzReadMarker(f *testing.F) {
	f.Add(shownState(3, time.Unix(1e9, 0)).Marker())
	f.Add("eyJyZXZpc2lvbiI6MX0")
	f.Fuzz(func(t *testing.T, text string) {
		marker, err := stored.DecodeMarker(text)
		if err != nil {
			return
		}
		var recovered State
		recovered.recoverFrom(marker)
		again := markerOf(trackers.Note{Marker: recovered.Marker()})
		if again.Revision != marker.Revision && len(text) < 100 {
			t.Fatalf("revision %d became %d", marker.Revision, again.Revision)
		}
	})
}
