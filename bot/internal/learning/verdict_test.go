package learning

import (
	"slices"
	"testing"

	"pointbot/estimator"
	"pointbot/estimator/points"
)

// trialsOf returns trials in which the history says 3, and the team gives 2 and 5 in turn. answer gives the model's
// answer and the blend's for the team's points.
func trialsOf(count int, answer func(actual points.Given) (model, blend points.Given)) []estimator.Trial {
	trials := make([]estimator.Trial, count)
	for i := range trials {
		actual := []points.Given{2, 5}[i%2]
		model, blend := answer(actual)
		trials[i] = estimator.Trial{Actual: actual, WithoutModel: 3, ModelPoints: model, Points: blend}
	}
	return trials
}

func anchored(trials []estimator.Trial) []estimator.Trial {
	for i := range trials {
		trials[i].Anchored = true
	}
	return trials
}

// echoing returns trials in which the history is mostly right, and the model always says the same as the history.
func echoing(count int) []estimator.Trial {
	trials := make([]estimator.Trial, count)
	for i := range trials {
		said := []points.Given{2, 5, 13}[i%3]
		actual := said
		if i%7 == 0 {
			actual = 3
		}
		trials[i] = estimator.Trial{Actual: actual, WithoutModel: said, ModelPoints: said, Points: said}
	}
	return trials
}

func TestWhenAModelAddsNothing(t *testing.T) {
	useless := func(points.Given) (model, blend points.Given) { return 8, 3 }
	lucky := func(actual points.Given) (model, blend points.Given) { return 8, actual }
	good := func(actual points.Given) (model, blend points.Given) { return actual, actual }
	goodButIgnored := func(actual points.Given) (model, blend points.Given) { return 3 * actual, 3 }
	backwards := func(actual points.Given) (model, blend points.Given) { return 10 / actual, 3 }
	cases := []struct {
		name string
		// The trials are newest first.
		trials []estimator.Trial
		want   bool
	}{
		{"no trials", nil, false},
		{"too few trials", trialsOf(39, useless), false},
		{"enough trials without a gain", trialsOf(40, useless), true},
		{"a gain", trialsOf(60, good), false},
		{"a gain for whatever reason", trialsOf(60, lucky), false},
		{"answers that are the reverse of the team's", trialsOf(60, backwards), true},
		{"answers that only repeat the history's", echoing(60), true},
		{"only anchored trials", anchored(trialsOf(100, useless)), false},
		{"a lucky gain after the verdict", slices.Concat(trialsOf(3, lucky), trialsOf(40, useless)), true},
		{"good answers since", slices.Concat(trialsOf(20, goodButIgnored), trialsOf(200, useless)), false},
		{"good anchored answers since", slices.Concat(anchored(trialsOf(20, good)), trialsOf(40, useless)), false},
		{"no gain for long after good answers", slices.Concat(trialsOf(200, useless), trialsOf(200, good)), true},
	}
	for _, c := range cases {
		if got := addsNothing(c.trials); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
