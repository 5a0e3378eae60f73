package forecast

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// The time that some work takes is taken to be log-normal around the time at the
// team's recent pace. docs/forecast.md says how these were chosen.
const (
	// halfLife is the age, in weeks, at which a week counts half towards the pace.
	halfLife  = 5
	paceWeeks = 52
	// usualDelay and usualDrift are the mean and the deviation of the logarithm
	// of the real time over that at the recent pace, for a team with no record.
	usualDelay = 0.2
	usualDrift = 0.5
	// noiseShare is the part of the weeks' variance that does not even out between neighbours.
	noiseShare = 0.5
	// A team's own past outweighs the usual delay and drift after this many periods.
	delayPrior = 10
	driftPrior = 5
	// A past error counts half after errorHalfLife weeks, and at most as worstError.
	errorHalfLife = 26
	worstError    = 2

	// A date needs leastWeeks of history, with work finished in leastActive of the last twelve.
	leastWeeks  = 6
	leastActive = 4
)

// days holds the points that were finished on each day, up to the one before the forecast.
type days []float64

// sum adds the weeks that end a number of weeks ago.
func (d days) sum(weeks, ago int) (total float64) {
	for _, points := range d[max(len(d)-7*(ago+weeks), 0):max(len(d)-7*ago, 0)] {
		total += points
	}
	return total
}

func (d days) suffice() bool {
	active := 0
	for ago := range 12 {
		if d.sum(1, ago) > 0 {
			active++
		}
	}
	return len(d) >= 7*leastWeeks && active >= leastActive
}

// pace returns the recent points a week, and the variance of a week relative to that.
func (d days) pace() (mean, noise float64) {
	var weights, squares float64
	for ago := range min(len(d)/7, paceWeeks) {
		weight, week := math.Exp2(-float64(ago)/halfLife), d.sum(1, ago)
		weights, mean, squares = weights+weight, mean+weight*week, squares+weight*week*week
	}
	if mean == 0 {
		return 0, 0
	}
	mean /= weights
	return mean, max(squares/weights/(mean*mean)-1, 0)
}

func usualVariance(noise, weeks float64) float64 {
	return usualDrift*usualDrift + noiseShare*noise/max(weeks, 1)
}

// duration is a log-normal number of days.
type duration struct{ median, sigma float64 }

// within returns the chance that it is at most a number of days.
func (t duration) within(days float64) float64 {
	if days <= 0 {
		return 0
	}
	return distuv.LogNormal{Mu: math.Log(t.median), Sigma: t.sigma}.CDF(days)
}

// quantile returns the whole days that suffice with a chance.
func (t duration) quantile(chance float64) int {
	const century = 36500
	return int(min(math.Ceil(distuv.LogNormal{Mu: math.Log(t.median), Sigma: t.sigma}.Quantile(chance)), century))
}

// timeFor returns how long some work takes. The team's past errors over a like span set its bias and its width.
func (d days) timeFor(work size) duration {
	pace, noise := d.pace()
	weeks := work.mean / pace
	span := int(min(max(math.Round(weeks), 2), 12))
	var periods, delay, spread float64
	for ago := 0; ago < 2*paceWeeks && len(d)-7*(ago+span) >= 7*leastWeeks; ago += 2 {
		expected, noiseThen := d[:len(d)-7*(ago+span)].pace()
		if expected == 0 {
			continue
		}
		off := min(max(math.Log(expected*float64(span)/d.sum(span, ago)), -worstError), worstError) - usualDelay
		// The periods overlap, so each counts as the part that is its own.
		weight := math.Exp2(-float64(ago)/errorHalfLife) * 2 / float64(span)
		periods, delay, spread = periods+weight, delay+weight*off, spread+weight*off*off/usualVariance(noiseThen, float64(span))
	}
	variance := usualVariance(noise, weeks)*(driftPrior+spread)/(driftPrior+periods) + work.variance/(work.mean*work.mean)
	return duration{median: 7 * weeks * math.Exp(usualDelay+delay/(delayPrior+periods)), sigma: math.Sqrt(variance)}
}

// Record counts the 85% dates that would have been given in the past, and those that held.
type Record struct {
	Dates int `json:"dates"`
	Held  int `json:"held"`
}

// record forecasts as many weeks of work, every fourth week back. A date that has
// not come yet is left out even if the work is done, as that would favour those that held.
func (d days) record(weeks float64) (r Record) {
	const mostDates = 20
	for end := len(d) - 28; end > 0 && r.Dates < mostDates; end -= 28 {
		past := d[:end]
		if !past.suffice() {
			continue
		}
		pace, _ := past.pace()
		if due := end + past.timeFor(size{mean: pace * weeks}).quantile(0.85); due <= len(d) {
			if r.Dates++; floats.Sum(d[end:due]) >= pace*weeks {
				r.Held++
			}
		}
	}
	return r
}
