package forecast

import "math"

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
	// Both are multiplied by a doubt, which is smaller for a team that finishes about the same in every fortnight. It is
	// minDoubt plus the fortnights' relative standard deviation divided by unevenFortnights, and at most 1.
	minDoubt         = 0.4
	unevenFortnights = 0.5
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

// pace is what a team's history says about the time that any work takes if the team does nothing else.
type pace struct {
	history history
	// perWeek is the work that the team has recently finished in a week, and noise is as in history.recentMean.
	perWeek, noise float64
	// isKnown is true if there is enough history to give dates.
	isKnown bool
	// doubt scales priorBias and priorDeviation. It is 1 unless the team's fortnights are very even.
	doubt float64
	// errors keeps the results of pastErrors, by the length of the periods.
	errors map[int]pastErrors
}

func newPace(h history) *pace {
	activeWeeks := 0
	for weeksAgo := range recentWeeks {
		if h.sum(1, weeksAgo) > 0 {
			activeWeeks++
		}
	}
	p := &pace{
		history: h,
		isKnown: h.weeks() >= minHistoryWeeks && activeWeeks >= minActiveWeeks,
		errors:  map[int]pastErrors{},
	}
	p.perWeek, p.noise = h.recentMean(1)
	_, fortnightNoise := h.recentMean(2)
	p.doubt = min(minDoubt+math.Sqrt(fortnightNoise)/unevenFortnights, 1)
	return p
}

// recentMean returns the mean of the work finished in periods of some weeks, with more weight on recent ones. noise is
// the variance of the periods divided by the square of that mean.
func (h history) recentMean(periodWeeks int) (mean, noise float64) {
	decay := math.Exp2(-float64(periodWeeks) / paceHalfLife)
	weight := 1.0
	var weights, sum, squares float64
	for period := range min(h.weeks(), paceWeeks) / periodWeeks {
		finished := h.sum(periodWeeks, period*periodWeeks)
		weights += weight
		sum += weight * finished
		squares += weight * finished * finished
		weight *= decay
	}
	if sum == 0 {
		return 0, 0
	}
	mean = sum / weights
	return mean, max(squares/weights/(mean*mean)-1, 0)
}

// priorVariance returns the variance of the error over a number of weeks, for a
// team whose own errors are not known yet. Uneven weeks matter less for longer work.
func (p *pace) priorVariance(noise, weeks float64) float64 {
	return p.doubt * p.doubt * (priorDeviation*priorDeviation + noiseShare*noise/max(weeks, 1))
}

// pastErrors holds weighted sums over the errors that a team's pace has had.
type pastErrors struct {
	// periods is the sum of the weights.
	periods float64
	// bias is the sum of the errors, each less the prior bias.
	bias float64
	// squares is the sum of the squares of the same, each divided by its priorVariance.
	squares float64
}

// pastErrors compares what the team finished in past periods of a number of weeks
// with what its pace before each period predicted.
func (p *pace) pastErrors(periodWeeks int) pastErrors {
	sums, isKept := p.errors[periodWeeks]
	if isKept {
		return sums
	}
	length := float64(periodWeeks)
	for weeksAgo := 0; weeksAgo < errorWeeks; weeksAgo += errorStepWeeks {
		before := p.history.earlier(p.history.week * (weeksAgo + periodWeeks))
		if before.weeks() < minHistoryWeeks {
			break
		}
		perWeek, noise := before.recentMean(1)
		if perWeek == 0 {
			continue
		}
		logError := math.Log(perWeek * length / p.history.sum(periodWeeks, weeksAgo))
		excess := limitError(logError) - p.doubt*priorBias
		// The periods overlap, so each counts only for the share of its weeks that are new.
		weight := math.Exp2(-float64(weeksAgo)/errorHalfLife) * errorStepWeeks / length
		sums.periods += weight
		sums.bias += weight * excess
		sums.squares += weight * excess * excess / p.priorVariance(noise, length)
	}
	p.errors[periodWeeks] = sums
	return sums
}

func limitError(logError float64) float64 {
	return min(max(logError, -maxError), maxError)
}

// timeFor returns how long some work will take, which is given in weeks at the pace. The bias and the variance start
// from the priors, and move towards the team's own errors over periods of a similar length.
func (p *pace) timeFor(weeks size) duration {
	periodWeeks := int(min(max(math.Round(weeks.mean), minPeriodWeeks), maxPeriodWeeks))
	past := p.pastErrors(periodWeeks)

	bias := p.doubt*priorBias + past.bias/(biasPriorWeight+past.periods)
	prior := p.priorVariance(p.noise, weeks.mean)
	paceVariance := prior * (variancePriorWeight + past.squares) / (variancePriorWeight + past.periods)
	return duration{
		median: weeks.mean * math.Exp(bias),
		sigma:  math.Sqrt(paceVariance + weeks.relativeVariance()),
	}
}
