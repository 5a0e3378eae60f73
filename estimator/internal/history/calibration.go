package history

import "pointbot/estimator/points"

// outcome is how a trial went.
type outcome struct {
	Trial
	// claim is the chance that the estimate gave itself of being near, and hit says that it was.
	claim float64
	hit   bool
}

// calibration counts, for each bar, the trials whose claim was above it.
type calibration struct {
	trials int
	high   [len(tuning.confidence.highBars)]tally
	medium [len(tuning.confidence.mediumBars)]tally
}

type tally struct {
	trials, hits float64
}

func (t *tally) add(aboveBar, hit bool) {
	t.trials *= tuning.confidence.memory
	t.hits *= tuning.confidence.memory
	if aboveBar {
		t.trials++
		if hit {
			t.hits++
		}
	}
}

func (c *calibration) add(o outcome) {
	c.trials++
	for i, bar := range tuning.confidence.highBars {
		c.high[i].add(o.claim >= bar, o.hit)
	}
	for i, bar := range tuning.confidence.mediumBars {
		// Trials that were called high would flatter the rest.
		c.medium[i].add(o.claim >= bar && o.Confidence != points.High, o.hit)
	}
}

func (c *calibration) level(claim float64) points.Confidence {
	rules := tuning.confidence
	for i, t := range c.high {
		// High has to be earned, so it starts with half a miss against it.
		if claim >= rules.highBars[i] && c.trials >= rules.leastTrials && t.hits >= rules.highRate*t.trials+0.5 {
			return points.High
		}
	}
	for i, t := range c.medium {
		// Medium is given until the record speaks against it, so it starts with one hit to spare.
		if claim >= rules.mediumBars[i] && t.hits+1 >= rules.mediumRate*t.trials {
			return points.Medium
		}
	}
	return points.Low
}
