package forecast

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The time that some work takes is modelled as log-normal around the time that it
// would take at the team's recent pace. The "error" of a pace is the logarithm of
// the real time divided by the time at that pace. docs/reference/accuracy.md says
// how these constants were chosen.
const (
	// paceWeeks is the number of recent weeks that the pace is averaged over.
	paceWeeks = 52
	// paceHalfLife is the age, in weeks, at which a week counts half towards the pace.
	paceHalfLife = 5

	// priorBias and priorDeviation are the mean and the standard deviation of the
	// error for a team whose own errors are not known yet.
	priorBias      = 0.2
	priorDeviation = 0.5
	// biasPriorWeight and variancePriorWeight are the numbers of past periods that
	// count as much as those two priors.
	biasPriorWeight     = 10
	variancePriorWeight = 5
	// noiseShare is the share of the variance between weeks that adds to the
	// error's variance. The rest cancels out between neighbouring weeks.
	noiseShare = 0.5

	// The team's own errors are measured every errorStepWeeks, over the last errorWeeks.
	errorStepWeeks = 2
	errorWeeks     = 104
	// Each is measured over a period as long as the work, but within these limits.
	minPeriodWeeks = 2
	maxPeriodWeeks = 12
	// errorHalfLife is the age, in weeks, at which a past error counts half.
	errorHalfLife = 26
	// maxError limits the size of a past error, which is infinite if nothing was finished.
	maxError = 2

	// A forecast gives dates only with minHistoryWeeks of history, and if work was
	// finished in minActiveWeeks of the last recentWeeks.
	minHistoryWeeks = 6
	minActiveWeeks  = 4
	recentWeeks     = 12
)

// isEnough reports whether there is enough history to give dates.
func (h history) isEnough() bool {
	activeWeeks := 0
	for weeksAgo := range recentWeeks {
		if h.sum(1, weeksAgo) > 0 {
			activeWeeks++
		}
	}
	return h.weeks() >= minHistoryWeeks && activeWeeks >= minActiveWeeks
}

// pace returns the mean of the points finished in a week, with more weight on
// recent weeks. noise is the variance of the weeks divided by the square of that mean.
func (h history) pace() (mean, noise float64) {
	var weights, sum, squares float64
	for weeksAgo := range min(h.weeks(), paceWeeks) {
		weight := math.Exp2(-float64(weeksAgo) / paceHalfLife)
		points := h.sum(1, weeksAgo)
		weights += weight
		sum += weight * points
		squares += weight * points * points
	}
	if sum == 0 {
		return 0, 0
	}
	mean = sum / weights
	return mean, max(squares/weights/(mean*mean)-1, 0)
}

// priorVariance returns the variance of the error over a number of weeks, for a
// team whose own errors are not known yet. Uneven weeks matter less for longer work.
func priorVariance(noise, weeks float64) float64 {
	return priorDeviation*priorDeviation + noiseShare*noise/max(weeks, 1)
}

// pastErrors holds weighted sums over the errors that a team's pace has had.
type pastErrors struct {
	// periods is the sum of the weights.
	periods float64
	// bias is the sum of the errors, each less priorBias.
	bias float64
	// squares is the sum of the squares of the same, each divided by its priorVariance.
	squares float64
}

// pastErrors compares what the team finished in past periods of a number of weeks
// with what its pace before each period predicted.
func (h history) pastErrors(periodWeeks int) pastErrors {
	var sums pastErrors
	length := float64(periodWeeks)
	for weeksAgo := 0; weeksAgo < errorWeeks; weeksAgo += errorStepWeeks {
		before := h.earlier(h.week * (weeksAgo + periodWeeks))
		if before.weeks() < minHistoryWeeks {
			break
		}
		pace, noise := before.pace()
		if pace == 0 {
			continue
		}
		logError := math.Log(pace * length / h.sum(periodWeeks, weeksAgo))
		excess := min(max(logError, -maxError), maxError) - priorBias
		// The periods overlap, so each counts only for the share of its weeks that are new.
		weight := math.Exp2(-float64(weeksAgo)/errorHalfLife) * errorStepWeeks / length
		sums.periods += weight
		sums.bias += weight * excess
		sums.squares += weight * excess * excess / priorVariance(noise, length)
	}
	return sums
}

// timeFor returns how long some work will take. The bias and the variance start
// from the priors, and move towards the team's own errors over periods of a similar length.
func (h history) timeFor(work size) duration {
	pace, noise := h.pace()
	weeks := work.mean / pace
	periodWeeks := int(min(max(math.Round(weeks), minPeriodWeeks), maxPeriodWeeks))
	past := h.pastErrors(periodWeeks)

	bias := priorBias + past.bias/(biasPriorWeight+past.periods)
	prior := priorVariance(noise, weeks)
	paceVariance := prior * (variancePriorWeight + past.squares) / (variancePriorWeight + past.periods)
	sizeVariance := work.variance / (work.mean * work.mean)
	return duration{
		median: weeks * math.Exp(bias),
		sigma:  math.Sqrt(paceVariance + sizeVariance),
	}
}

// Record shows how reliable the 85% date has been for a team.
type Record struct {
	// Dates is the number of past forecasts that were checked.
	Dates int `json:"dates"`
	// Held is the number of those in which the work was done by the 85% date.
	Held int `json:"held"`
}

// record repeats the forecast for a number of weeks of work, as it would have been
// made every fourth week in the past. A date that is still in the future is left
// out even if its work is done, because counting it would favour the dates that held.
func (h history) record(weeks float64) Record {
	const (
		maxDates = 20
		stepWeeks = 4
	)
	var record Record
	for weeksAgo := stepWeeks; weeksAgo <= h.weeks() && record.Dates < maxDates; weeksAgo += stepWeeks {
		known := h.earlier(h.week * weeksAgo)
		if !known.isEnough() {
			continue
		}
		pace, _ := known.pace()
		work := size{mean: pace * weeks}
		daysNeeded := math.Ceil(float64(h.week) * known.timeFor(work).quantile(float64(Sure)))
		after := h.days[len(known.days):]
		if daysNeeded > float64(len(after)) {
			continue
		}
		record.Dates++
		if floats.Sum(after[:int(daysNeeded)]) >= work.mean {
			record.Held++
		}
	}
	return record
}
