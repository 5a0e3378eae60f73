package history

import (
	"math"
	"slices"

	"pointbot/estimator/points"
)

// shift is added to the log-odds of lying above each step but the last.
type shift []float32

func (s shift) add(other shift, factor float64) {
	for step := range s {
		s[step] += float32(factor) * other[step]
	}
}

func (s shift) addToAll(by float64) {
	for step := range s {
		s[step] += float32(by)
	}
}

func (s shift) apply(d distribution) (moved distribution) {
	const trace = 1e-9 // keeps every step possible
	var below, movedBelow float64
	for step, by := range s {
		below += d[step]
		next := below / (below + max(1-below, trace)*math.Exp(float64(by)))
		moved[step] = max(next-movedBelow, trace)
		movedBelow += moved[step]
	}
	moved[len(s)] = max(1-movedBelow, trace)
	return moved
}

// wording is an ordinal regression on a story's terms and length, trained
// online. It predicts only how a story differs from the team's usual one: the
// level is left to the habits, which follow a change much sooner.
type wording struct {
	steps int
	// rows gives each term its place in weights and in shifts.
	rows                   map[uint32]int32
	weights                []termWeight
	shifts                 shift
	lengthWeight           float64
	usualLength, usualSize average
}

// termWeight moves all the odds together, where a term's shift moves each by itself.
type termWeight struct{ size, certainty float32 }

func newWording(steps int) wording {
	return wording{steps: steps, rows: map[uint32]int32{}, lengthWeight: tuning.wording.firstLengthWeight}
}

func (w *wording) newShift() shift { return make(shift, w.steps-1) }

func (w *wording) shiftAt(row int32) shift { return w.shifts[int(row)*(w.steps-1):][:w.steps-1] }

func (w *wording) rowOf(t term) int32 {
	row, known := w.rows[t.hash]
	if !known {
		row = int32(len(w.weights))
		w.rows[t.hash], w.weights = row, append(w.weights, termWeight{certainty: float32(tuning.wording.firstCertainty)})
		w.shifts = slices.Grow(w.shifts, w.steps-1)[:len(w.shifts)+w.steps-1]
	}
	return row
}

// shiftOf also returns the part of the shift that all steps share, before the
// usual story's is taken off.
func (w *wording) shiftOf(f features) (s shift, size float64) {
	s, size = w.newShift(), tuning.wording.hintWeight*f.hint+w.lengthWeight*w.extraLength(f)
	for _, t := range f.terms {
		if row, known := w.rows[t.hash]; known {
			size += float64(w.weights[row].size) * t.value()
			s.add(w.shiftAt(row), t.value())
		}
	}
	s.addToAll(size - w.usualSize.value)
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
func (w *wording) learn(f features, usual distribution, actual int) (taught shift) {
	before, size := w.shiftOf(f)
	misses, shared, curvature := w.errorsOf(before.apply(usual), actual)

	rows := make([]int32, len(f.terms))
	var variance float64
	for i, t := range f.terms {
		rows[i] = w.rowOf(t)
		variance += t.value() * t.value() / float64(w.weights[rows[i]].certainty)
	}
	damping, rates := 1/(1+variance*curvature), tuning.wording
	for i, t := range f.terms {
		weight := &w.weights[rows[i]]
		w.shiftAt(rows[i]).add(misses, rates.stepRate*t.value())
		weight.size += float32(shared*damping*t.value()) / weight.certainty
		weight.certainty += float32(rates.certaintyGrowth * curvature * t.value() * t.value())
	}
	w.lengthWeight += rates.lengthRate * shared * w.extraLength(f)
	w.usualLength.add(f.length, rates.usualSpan)
	w.usualSize.add(size, rates.usualSpan)

	taught = w.newShift()
	taught.addToAll(shared * damping * variance)
	taught.add(misses, rates.stepRate)
	return taught
}

// errorsOf returns by how much the forecast missed at each step and at all
// together, and how much the example can tell.
func (w *wording) errorsOf(forecast distribution, actual int) (misses shift, shared, curvature float64) {
	// A longer scale has more steps to miss at, and that must not make it learn faster.
	perStep := tuning.wording.sharedError * min(1, float64(points.Steps-1)/float64(w.steps-1))
	misses = w.newShift()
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
		shared += perStep * miss
	}
	return misses, shared, curvature
}
