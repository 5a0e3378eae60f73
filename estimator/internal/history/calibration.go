package history

import "pointbot/estimator/points"

// outcome is the estimate that a trial made, and whether it was right.
type outcome struct {
	Trial
	// chanceNear is the chance that the forecast gave of the team's points being near the estimate.
	chanceNear float64
	// hit says that they were near.
	hit bool
}

// calibration records how often forecasts that were sure of themselves were right,
// and decides the confidence of new estimates by that. It has a tally for each
// threshold in tuning.confidence, of the trials whose chanceNear reached it.
type calibration struct {
	trials int
	high   [len(tuning.confidence.highThresholds)]tally
	medium [len(tuning.confidence.mediumThresholds)]tally
}

// tally counts trials, and the hits among them. The counts are fractions, because older trials fade.
type tally struct {
	trials, hits float64
}

// add fades the earlier trials, and then counts a new one if it belongs in this tally.
func (t *tally) add(belongs, hit bool) {
	t.trials *= tuning.confidence.memory
	t.hits *= tuning.confidence.memory
	if !belongs {
		return
	}
	t.trials++
	if hit {
		t.hits++
	}
}

func (c *calibration) add(o outcome) {
	c.trials++
	for i, threshold := range tuning.confidence.highThresholds {
		c.high[i].add(o.chanceNear >= threshold, o.hit)
	}
	// Trials with high confidence are left out here, or they would make medium look better than it is.
	notHigh := o.Confidence != points.High
	for i, threshold := range tuning.confidence.mediumThresholds {
		c.medium[i].add(notHigh && o.chanceNear >= threshold, o.hit)
	}
}

// level returns the confidence of an estimate whose forecast gives it a chance of being near.
func (c *calibration) level(chanceNear float64) points.Confidence {
	const (
		// High needs this many hits more than its rate asks for, so that a few lucky trials do not give it.
		extraHitsForHigh = 0.5
		// Medium is credited with this many hits, so that it is given until the trials speak against it.
		freeHitsForMedium = 1
	)
	rules := tuning.confidence
	enoughTrials := c.trials >= rules.leastTrials
	for i, past := range c.high {
		rightOftenEnough := past.hits >= rules.highRate*past.trials+extraHitsForHigh
		if chanceNear >= rules.highThresholds[i] && enoughTrials && rightOftenEnough {
			return points.High
		}
	}
	for i, past := range c.medium {
		rightOftenEnough := past.hits+freeHitsForMedium >= rules.mediumRate*past.trials
		if chanceNear >= rules.mediumThresholds[i] && rightOftenEnough {
			return points.Medium
		}
	}
	return points.Low
}
