package history

import (
	"math"
	"time"
)

// The habits differ in how quickly they forget.
const (
	latestFew = iota
	latestMany
	lastMonths
	overall // never forgets
	habitCount
)

// habits count the points that the team has given.
type habits struct {
	counts [habitCount]distribution
	latest time.Time
}

// fading is what each habit keeps of an example that is so many issues and
// so much time old.
func fading(issues int, elapsed time.Duration) [habitCount]float64 {
	return [habitCount]float64{
		latestFew:  math.Exp2(-float64(issues) / tuning.habits.fewIssues),
		latestMany: math.Exp2(-float64(issues) / tuning.habits.manyIssues),
		lastMonths: math.Exp2(-max(elapsed.Hours(), 0) / 24 / tuning.habits.days),
		overall:    1,
	}
}

func (h *habits) add(step int, created time.Time) {
	for habit, kept := range fading(1, created.Sub(h.latest)) {
		h.counts[habit] = plus(distribution{}, h.counts[habit], kept)
		h.counts[habit][step]++
	}
	h.latest = created
}

// remove undoes an add that so many others have followed.
func (h *habits) remove(step int, created time.Time, followers int) {
	for habit, kept := range fading(followers, h.latest.Sub(created)) {
		h.counts[habit][step] = max(0, h.counts[habit][step]-kept)
	}
}

func (h *habits) forecasts(anyTeam distribution) []distribution {
	forecasts := make([]distribution, habitCount)
	forecasts[overall] = plus(h.counts[overall], anyTeam, 1).normalized()
	for habit := range overall {
		forecasts[habit] = plus(h.counts[habit], forecasts[overall], 1).normalized()
	}
	return forecasts
}
