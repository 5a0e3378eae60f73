package history

import (
	"math"
	"time"
)

// These are the forecasters of stage 1, called habits. Each counts how often the
// team gave each value, and they differ in how quickly they forget.
const (
	// latestFew forgets within a few dozen issues, so it follows a change at once.
	latestFew = iota
	// latestMany forgets within a few hundred issues.
	latestMany
	// lastMonths forgets with time, however many issues come.
	lastMonths
	// overall never forgets. It must come last.
	overall
	habitCount
)

// habits is stage 1, which forecasts that a story gets what other stories have been getting.
type habits struct {
	counts [habitCount]distribution
	// latest is when the newest example was created.
	latest time.Time
}

// fading returns how much an example still counts in each habit, from 1 down to 0,
// after a number of later issues and some time.
func fading(issues int, elapsed time.Duration) [habitCount]float64 {
	days := max(elapsed.Hours(), 0) / 24
	return [habitCount]float64{
		latestFew:  math.Exp2(-float64(issues) / tuning.habits.shortHalfLife),
		latestMany: math.Exp2(-float64(issues) / tuning.habits.longHalfLife),
		lastMonths: math.Exp2(-days / tuning.habits.halfLifeDays),
		overall:    1,
	}
}

// add fades the earlier examples, and counts a new one at its step.
func (h *habits) add(step int, created time.Time) {
	for habit, kept := range fading(1, created.Sub(h.latest)) {
		h.counts[habit] = plus(distribution{}, h.counts[habit], kept)
		h.counts[habit][step]++
	}
	h.latest = created
}

// remove takes out what is left of an example that was added before a number of later ones.
func (h *habits) remove(step int, created time.Time, later int) {
	for habit, kept := range fading(later, h.latest.Sub(created)) {
		h.counts[habit][step] = max(0, h.counts[habit][step]-kept)
	}
}

// forecasts returns each habit's counts as probabilities. A broader forecast is added
// to each with the weight of one example, so that no value is ruled out just because
// it has not been seen: firstGuess is added to overall, and overall to the others.
func (h *habits) forecasts(firstGuess distribution) []distribution {
	forecasts := make([]distribution, habitCount)
	forecasts[overall] = plus(h.counts[overall], firstGuess, 1).normalized()
	for habit := range overall {
		forecasts[habit] = plus(h.counts[habit], forecasts[overall], 1).normalized()
	}
	return forecasts
}
