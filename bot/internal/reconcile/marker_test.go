package reconcile

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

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
		s := shownState(
			points.Given(rapid.IntRange(1, 400).Draw(t, "quarters"))/4,
			time.Unix(0, rapid.Int64Range(0, 4e18).Draw(t, "time")).UTC(),
		)
		text := s.marker()
		m, _ := readMarker(text)
		if diff := cmp.Diff(s.ledger, m.Ledger) + cmp.Diff(s.estimate.Shown, m.Shown); diff != "" || len(text) > 200 {
			t.Fatalf("%d letters: %s", len(text), diff)
		}
	})
}

func FuzzReadMarker(f *testing.F) {
	s := shownState(3, time.Unix(1e9, 0))
	f.Add(s.marker())
	f.Add("eyJyZXZpc2lvbiI6MX0")
	f.Fuzz(func(t *testing.T, text string) {
		if m, ok := readMarker(text); ok {
			var recovered State
			recovered.recoverFrom(m)
			if again, _ := readMarker(recovered.marker()); again.Revision != m.Revision && len(text) < 100 {
				t.Fatalf("revision %d became %d", m.Revision, again.Revision)
			}
		}
	})
}

func TestMass(t *testing.T) {
	for grams, want := range map[float64]string{0: "0 g", 0.00613: "6.1 mg", 0.0000004: "0.4 µg", 0.9996: "1 g", 12.4: "12 g"} {
		if got := Mass(grams); got != want {
			t.Errorf("%v grams are %q, want %q", grams, got, want)
		}
	}
}
