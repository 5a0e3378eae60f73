package history

import (
	"math"
	"time"

	"pointbot/estimator/points"
)

// The habits differ in how quickly they forget.
const (
	latestFew  = iota // half-life of 15 issues
	latestMany        // half-life of 150 issues
	lastMonths        // half-life of 200 days
	overall           // never forgets
	habitCount
)

var (
	habitOdds = [habitCount]float64{latestFew: 1, latestMany: 2.5, lastMonths: 2.5, overall: 1}
	// anyTeam is the guess before the first example. It weighs as much as one.
	anyTeam = points.Distribution{0.2, 0.2, 0.22, 0.2, 0.1, 0.05, 0.03}
)

// habits count the points that the team has given.
type habits struct {
	counts [habitCount]points.Distribution
	latest time.Time
}

// fading is what each habit keeps of an example that is so many issues and
// so much time old.
func fading(issues int, elapsed time.Duration) [habitCount]float64 {
	return [habitCount]float64{
		latestFew:  math.Exp2(-float64(issues) / 15),
		latestMany: math.Exp2(-float64(issues) / 150),
		lastMonths: math.Exp2(-max(elapsed.Hours(), 0) / 24 / 200),
		overall:    1,
	}
}

func (h *habits) add(step int, created time.Time) {
	for habit, kept := range fading(1, created.Sub(h.latest)) {
		h.counts[habit] = plus(points.Distribution{}, h.counts[habit], kept)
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

func (h *habits) forecasts() []points.Distribution {
	forecasts := make([]points.Distribution, habitCount)
	forecasts[overall] = plus(h.counts[overall], anyTeam, 1).Normalized()
	for habit := range overall {
		forecasts[habit] = plus(h.counts[habit], forecasts[overall], 1).Normalized()
	}
	return forecasts
}
