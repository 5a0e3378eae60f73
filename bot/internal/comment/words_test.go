package comment

import "testing"

func TestMass(t *testing.T) {
	masses := map[float64]string{0: "0 g", 0.00613: "6.1 mg", 0.0000004: "0.4 µg", 0.9996: "1 g", 12.4: "12 g"}
	for grams, want := range masses {
		if got := Mass(grams); got != want {
			t.Errorf("%v grams are %q, want %q", grams, got, want)
		}
	}
}
