package history

import (
	"math"
	"slices"

	"pointbot/estimator/points"
)

// shift says how to move a forecast. It has a number for each step but the last, which
// changes the odds that the points are above that step: they are multiplied by e to the
// power of the number. So 0 changes nothing, 0.7 doubles the odds, and -0.7 halves them.
type shift []float32

// add adds factor × other to s.
func (s shift) add(other shift, factor float64) {
	for step := range s {
		s[step] += float32(factor) * other[step]
	}
}

// addToAll adds the same number at every step, which moves the whole forecast up or down.
func (s shift) addToAll(by float64) {
	for step := range s {
		s[step] += float32(by)
	}
}

// apply returns the forecast d, moved by s.
func (s shift) apply(d distribution) distribution {
	const leastChance = 1e-9 // No step ever becomes impossible.
	var moved distribution
	// atMost is the chance of this step or a lower one, and movedBelow is the new chance of a lower one.
	var atMost, movedBelow float64
	for step, by := range s {
		atMost += d[step]
		above := max(1-atMost, leastChance)
		movedAtMost := atMost / (atMost + above*math.Exp(float64(by)))
		moved[step] = max(movedAtMost-movedBelow, leastChance)
		movedBelow += moved[step]
	}
	moved[len(s)] = max(1-movedBelow, leastChance)
	return moved
}

// wording is stage 2. It learns which terms come with more or fewer points on this team,
// and how much a long description adds. In statistics it is an ordinal regression, trained
// on one example at a time.
//
// It forecasts only how a story differs from the team's usual story. How many points the
// usual story gets is left to the habits, which follow a change much sooner.
type wording struct {
	// steps is the number of values on the scale.
	steps int
	// rows maps each term's hash to its place in effects and in shifts.
	rows    map[uint32]int32
	effects []termEffect
	// shifts holds a shift for each term, one after the other. A term's size can only say
	// "more" or "less", but its shift can say "exactly 3".
	shifts []float32
	// lengthWeight is the size that a story gains for each unit of extraLength.
	lengthWeight float64
	// usualLength and usualSize are the averages of the recent stories.
	usualLength, usualSize average
}

// termEffect is what has been learned about one term.
type termEffect struct {
	// size is above 0 if the term means more points, and below 0 if it means fewer.
	size float32
	// certainty grows with each example that has the term, and makes size slower to change.
	certainty float32
}

func newWording(steps int) wording {
	return wording{
		steps:        steps,
		rows:         map[uint32]int32{},
		lengthWeight: tuning.wording.firstLengthWeight,
	}
}

func (w *wording) newShift() shift { return make(shift, w.steps-1) }

// shiftAt returns the shift of the term in a row. Changing it changes w.
func (w *wording) shiftAt(row int32) shift {
	length := w.steps - 1
	start := int(row) * length
	return w.shifts[start : start+length]
}

// rowOf returns a term's row, which it adds if the term is new.
func (w *wording) rowOf(t term) int32 {
	row, known := w.rows[t.hash]
	if known {
		return row
	}
	row = int32(len(w.effects))
	w.rows[t.hash] = row
	w.effects = append(w.effects, termEffect{certainty: float32(tuning.wording.firstCertainty)})
	// This appends a shift of zeros.
	length := w.steps - 1
	w.shifts = slices.Grow(w.shifts, length)[:len(w.shifts)+length]
	return row
}

// shiftOf returns the shift that a story's features call for. It also returns the story's
// size, which is the sum of what its hint, its length and its terms say. The shift includes
// how much larger that is than the usual size.
func (w *wording) shiftOf(f features) (s shift, size float64) {
	s = w.newShift()
	size = tuning.wording.hintWeight*f.hint + w.lengthWeight*w.extraLength(f)
	for _, t := range f.terms {
		if row, known := w.rows[t.hash]; known {
			size += float64(w.effects[row].size) * t.value()
			s.add(w.shiftAt(row), t.value())
		}
	}
	s.addToAll(size - w.usualSize.value)
	return s, size
}

// extraLength says how much longer a story is than the usual one, in logarithms: 0.7 is twice as long.
func (w *wording) extraLength(f features) float64 {
	if w.usualLength.count == 0 {
		return 0
	}
	return f.length - w.usualLength.value
}

// learn forecasts one example, starting from the usual distribution, and corrects the
// example's terms towards the step that the team really gave. Terms that have seldom been
// seen take most of the correction, and well-known terms little. This is one step of a
// Kalman filter.
//
// It returns how far the correction moved the shift of the example itself.
func (w *wording) learn(f features, usual distribution, actual int) shift {
	rules := tuning.wording
	before, size := w.shiftOf(f)
	missed := w.missOf(before.apply(usual), actual)

	// uncertainty says how little is known about the story's terms as a whole.
	var uncertainty float64
	rows := make([]int32, len(f.terms))
	for i, t := range f.terms {
		rows[i] = w.rowOf(t)
		uncertainty += t.value() * t.value() / float64(w.effects[rows[i]].certainty)
	}
	// damping keeps many uncertain terms, which all move at once, from overshooting together.
	damping := 1 / (1 + uncertainty*missed.information)
	for i, t := range f.terms {
		w.shiftAt(rows[i]).add(missed.byStep, rules.stepRate*t.value())
		effect := &w.effects[rows[i]]
		effect.size += float32(missed.overall*damping*t.value()) / effect.certainty
		effect.certainty += float32(rules.certaintyGrowth * missed.information * t.value() * t.value())
	}
	w.lengthWeight += rules.lengthRate * missed.overall * w.extraLength(f)
	w.usualLength.add(f.length, rules.usualSpan)
	w.usualSize.add(size, rules.usualSpan)

	taught := w.newShift()
	taught.addToAll(missed.overall * damping * uncertainty)
	taught.add(missed.byStep, rules.stepRate)
	return taught
}

// forecastMiss says how a forecast differed from the step that the team gave. A miss is
// above 0 if the forecast was too low.
type forecastMiss struct {
	// byStep holds, for each step, the forecast's chance that the points are at most that
	// value, less the truth, which is 1 or 0.
	byStep shift
	// overall is the sum of those, scaled by tuning.wording.sharedError.
	overall float64
	// information says how much the example can teach. It is largest if the forecast was
	// undecided around the real step, and nearly 0 if it was sure.
	information float64
}

func (w *wording) missOf(forecast distribution, actual int) forecastMiss {
	// A longer scale has more steps to miss at, and that must not make it learn faster.
	perStep := tuning.wording.sharedError * min(1, float64(points.Steps-1)/float64(w.steps-1))
	missed := forecastMiss{byStep: w.newShift()}
	var atMost float64
	for step := range missed.byStep {
		atMost += forecast[step]
		miss := atMost
		if actual <= step {
			miss--
		}
		if step == actual || step == actual-1 {
			missed.information += atMost * (1 - atMost)
		}
		missed.byStep[step] = float32(miss)
		missed.overall += perStep * miss
	}
	return missed
}
