package dropped_test

import (
	"testing"

	"pointbot/trackers/internal/dropped"
)

func TestWordsForWorkThatWasNotDone(t *testing.T) {
	for name, want := range map[string]bool{
		"duplicate":          true,
		"wontfix":            true,
		"Reviewed/Won't Fix": true,
		"Won't Do":           true,
		"status: cancelled":  true,
		"Cannot Reproduce":   true,
		"Done":               false,
		"Fixed":              false,
		"":                   false,
		"deduplicate":        false,
		"invalid input":      false,
	} {
		if got := dropped.Means(name); got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}
