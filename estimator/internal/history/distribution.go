package history

import "pointbot/estimator/points"

// distribution holds a number, called a mass, for each step of a scale, and zeros
// after the last step. The masses are counts or votes, or probabilities once they
// are normalized. It is an array, so assigning it makes a copy.
type distribution [points.MaxSteps]float64

// plus returns a + factor × b.
func plus(a, b distribution, factor float64) distribution {
	for step := range a {
		a[step] += factor * b[step]
	}
	return a
}

func (d distribution) sum() float64 {
	var sum float64
	for _, mass := range d {
		sum += mass
	}
	return sum
}

// normalized returns d scaled so that its masses add up to 1. An empty distribution stays empty.
func (d distribution) normalized() distribution {
	if sum := d.sum(); sum > 0 {
		for step := range d {
			d[step] /= sum
		}
	}
	return d
}

// overlap returns how alike two normalized distributions are: 1 if they are equal,
// and 0 if no step has mass in both.
func overlap(a, b *distribution) float64 {
	var shared float64
	for step := range a {
		shared += min(a[step], b[step])
	}
	return shared
}
