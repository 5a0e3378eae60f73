package history

import (
	"math"

	"pointbot/estimator/points"
)

// shift is added to the log-odds of lying above each step but the last.
type shift [points.Steps - 1]float32

func uniform(by float64) (s shift) {
	for step := range s {
		s[step] = float32(by)
	}
	return s
}

func (s *shift) add(other shift, factor float64) {
	for step := range s {
		s[step] += float32(factor) * other[step]
	}
}

func (s shift) apply(d points.Distribution) (moved points.Distribution) {
	const trace = 1e-9 // keeps every step possible
	var below, movedBelow float64
	for step, by := range s {
		below += d[step]
		next := below / (below + max(1-below, trace)*math.Exp(float64(by)))
		moved[step] = max(next-movedBelow, trace)
		movedBelow += moved[step]
	}
	moved[points.Steps-1] = max(1-movedBelow, trace)
	return moved
}

const (
	// A term's weight moves by the error divided by its certainty, which starts
	// at firstCertainty and grows with every example that has the term.
	firstCertainty  = 0.67
	certaintyGrowth = 1.5
	// sharedError of the error at one step moves the odds at every step.
	sharedError = 0.6
	// stepRate moves the odds at each step by its own error as well, so that a
	// word can come to mean "exactly 3" and not only "more" or "less".
	stepRate = 0.3
	// Longer descriptions are taken to mean more points until the team shows
	// otherwise.
	firstLengthWeight = 0.25
	lengthRate        = 0.005
	// hintWeight is small enough for a few of the team's issues to overrule.
	hintWeight = 0.3
	// usualSpan is the number of issues over which the usual story is averaged.
	usualSpan = 50
)

// wording is an ordinal regression on a story's terms and length, trained
// online. It predicts only how a story differs from the team's usual one: the
// level is left to the habits, which follow a change much sooner.
type wording struct {
	terms                  map[uint32]*termWeight
	lengthWeight           float64
	usualLength, usualSize average
}

type termWeight struct {
	// size moves all the odds together, and steps each by itself.
	size, certainty float32
	steps           shift
}

func newWording() wording {
	return wording{terms: map[uint32]*termWeight{}, lengthWeight: firstLengthWeight}
}

// shiftOf also returns the part of the shift that all steps share, before the
// usual story's is taken off.
func (w *wording) shiftOf(f features) (s shift, size float64) {
	size = hintWeight*f.hint + w.lengthWeight*w.extraLength(f)
	for _, t := range f.terms {
		if weight := w.terms[t.hash]; weight != nil {
			size += float64(weight.size) * t.value()
			s.add(weight.steps, t.value())
		}
	}
	s.add(uniform(size-w.usualSize.value), 1)
	return s, size
}

func (w *wording) extraLength(f features) float64 {
	if w.usualLength.count == 0 {
		return 0
	}
	return f.length - w.usualLength.value
}

// learn takes one Kalman step, with a variance for each term, from the usual
// distribution towards the actual step. It returns how far f's shift moved.
func (w *wording) learn(f features, usual points.Distribution, actual int) (taught shift) {
	before, size := w.shiftOf(f)
	misses, shared, curvature := errorsOf(before.apply(usual), actual)

	weights := make([]*termWeight, len(f.terms))
	var variance float64
	for i, t := range f.terms {
		if weights[i] = w.terms[t.hash]; weights[i] == nil {
			weights[i] = &termWeight{certainty: firstCertainty}
			w.terms[t.hash] = weights[i]
		}
		variance += t.value() * t.value() / float64(weights[i].certainty)
	}
	damping := 1 / (1 + variance*curvature)
	for i, t := range f.terms {
		weights[i].steps.add(misses, stepRate*t.value())
		weights[i].size += float32(shared*damping*t.value()) / weights[i].certainty
		weights[i].certainty += float32(certaintyGrowth * curvature * t.value() * t.value())
	}
	w.lengthWeight += lengthRate * shared * w.extraLength(f)
	w.usualLength.add(f.length, usualSpan)
	w.usualSize.add(size, usualSpan)

	taught = uniform(shared * damping * variance)
	taught.add(misses, stepRate)
	return taught
}

// errorsOf returns by how much the forecast missed at each step and at all
// together, and how much the example can tell.
func errorsOf(forecast points.Distribution, actual int) (misses shift, shared, curvature float64) {
	var below float64
	for step := range misses {
		below += forecast[step]
		miss := below
		if actual <= step {
			miss--
		}
		if step == actual || step == actual-1 {
			curvature += below * (1 - below)
		}
		misses[step] = float32(miss)
		shared += sharedError * miss
	}
	return misses, shared, curvature
}
