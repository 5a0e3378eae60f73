package history

import (
	"slices"

	"pointbot/estimator/points"
)

const (
	// How often the team's answer must lie within one step, for each level.
	highRate, mediumRate = 0.9, 0.75
	// leastTrials is the record that high confidence needs.
	leastTrials = 20
	// calibrationMemory is the share of a tally that outlasts each trial.
	calibrationMemory = 0.997
)

// A forecast's claim is its mass within one step of its answer. A level goes
// to a claim that clears one of the level's bars, if the trials that cleared
// that bar were right often enough. So a team on which the forecasts are too
// sure of themselves is held to a higher bar.
var (
	highBars = [...]float64{0.82, 0.86, 0.91, 0.96}
	// The lowest bar is for teams whose record clears the rate with room to spare.
	highMargins = [len(highBars)]float64{0.02}
	mediumBars  = [...]float64{0.7, 0.78, 0.86}
)

// calibration tallies the trials that cleared each bar.
type calibration struct {
	trials int
	high   [len(highBars)]tally
	medium [len(mediumBars)]tally
}

type tally struct {
	trials, hits float64
}

func (t *tally) add(cleared, hit bool) {
	t.trials *= calibrationMemory
	t.hits *= calibrationMemory
	if cleared {
		t.trials++
		if hit {
			t.hits++
		}
	}
}

func (c *calibration) add(o outcome) {
	c.trials++
	for i, bar := range highBars {
		c.high[i].add(o.claim >= bar, o.hit())
	}
	for i, bar := range mediumBars {
		// Trials that were called high would flatter the rest.
		c.medium[i].add(o.claim >= bar && o.confidence != points.High, o.hit())
	}
}

func (c *calibration) level(claim float64) points.Confidence {
	for i, t := range c.high {
		// High has to be shown: it starts with half a miss against it.
		needed := (highRate+highMargins[i])*t.trials + 0.5
		if claim >= highBars[i] && c.trials >= leastTrials && t.hits >= needed {
			return points.High
		}
	}
	for i, t := range c.medium {
		// Medium has to be refuted: it starts with one hit to spare.
		if claim >= mediumBars[i] && t.hits+1 >= mediumRate*t.trials {
			return points.Medium
		}
	}
	return points.Low
}

// outcome is how a trial went.
type outcome struct {
	answer         points.Points
	confidence     points.Confidence
	claim          float64
	median, actual points.Given
}

func newOutcome(e Estimate, median, actual points.Given) outcome {
	return outcome{e.Points, e.Confidence, e.Distribution.Near(e.Points), median, actual}
}

func (o outcome) hit() bool { return o.answer.StepsFrom(o.actual.Snap()) <= 1 }

// Trial is the estimate of an example from those before it.
type Trial struct {
	Points     points.Points
	Confidence points.Confidence
	// Median is that of the points which the estimate could draw on.
	Median, Actual points.Given
}

// Trials returns up to count of the latest trials, leaving out those of
// anchored examples.
func (h *History) Trials(count int) (trials []Trial) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settle()
	for _, e := range slices.Backward(h.entries) {
		if e.trial == nil || len(trials) == count {
			break
		}
		if o := e.trial.outcome; !e.Anchored {
			trials = append(trials, Trial{o.answer, o.confidence, o.median, o.actual})
		}
	}
	return trials
}
