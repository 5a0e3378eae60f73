package history

import (
	"math"

	"pointbot/estimator/points"
)

// distribution has a mass for each step of a scale, and zeros after the last.
type distribution [points.MaxSteps]float64

// plus returns a + factor × b.
func plus(a, b distribution, factor float64) distribution {
	for step := range a {
		a[step] += factor * b[step]
	}
	return a
}

func (d distribution) sum() (sum float64) {
	for _, mass := range d {
		sum += mass
	}
	return sum
}

func (d distribution) normalized() distribution {
	if sum := d.sum(); sum > 0 {
		for step := range d {
			d[step] /= sum
		}
	}
	return d
}

// overlap is the mass that two distributions share.
func overlap(a, b *distribution) (shared float64) {
	for step := range a {
		shared += min(a[step], b[step])
	}
	return shared
}

// ruler is a scale with what the forecasts need of it. Nothing in it changes
// if all of the scale's values are multiplied by one number.
type ruler struct {
	points.Scale
	steps int
	// gaps are the distances between neighbouring values, and logs the values'
	// logarithms. Their unit is a fifth of the middle value, which is 1 by default.
	gaps, logs []float64
	anyTeam    distribution
}

func newRuler(scale points.Scale) *ruler {
	r := &ruler{Scale: scale, steps: scale.Len()}
	unit := float64(scale.Placeholder()) / 5
	for step := range r.steps {
		r.logs = append(r.logs, math.Log(float64(scale.At(step))/unit))
		r.gaps = append(r.gaps, float64(scale.At(step+1)-scale.At(step))/unit)
		// The default scale's guess is stretched over this one's steps.
		for i, mass := range tuning.habits.anyTeam {
			shared := min((step+1)*points.Steps, (i+1)*r.steps) - max(step*points.Steps, i*r.steps)
			r.anyTeam[step] += mass * float64(max(shared, 0)) / float64(r.steps)
		}
	}
	return r
}

func (r *ruler) chances(d distribution) points.Chances { return points.NewChances(r.Scale, d[:]) }

// loss is the ranked probability score: to a distribution what the absolute
// error is to a single guess.
func (r *ruler) loss(forecast distribution, actual int) (score float64) {
	var below float64
	for step := range r.steps - 1 {
		below += forecast[step]
		miss := below
		if actual <= step {
			miss--
		}
		score += miss * miss * r.gaps[step]
	}
	return score
}

func (r *ruler) losses(forecasts []distribution, actual int) []float64 {
	scores := make([]float64, len(forecasts))
	for i, forecast := range forecasts {
		scores[i] = r.loss(forecast, actual)
	}
	return scores
}

// around spreads a model's answer over the scale as widely as medium confidence says.
func (r *ruler) around(answer int) (d distribution) {
	stretch := min(2, float64(points.Steps-1)/float64(r.steps-1))
	for step := range r.steps {
		d[step] = math.Pow(tuning.model.spread, stretch*math.Abs(float64(step-answer)))
	}
	return d.normalized()
}

// Around returns the chances of an estimate that has nothing but a model's answer.
func Around(scale points.Scale, answer points.Given) points.Chances {
	r := newRuler(scale)
	return r.chances(r.around(scale.Step(answer)))
}
