package history

import (
	"cmp"
	"slices"

	"pointbot/estimator/points"
)

// Median is the running median of a team's points: the guess to beat.
type Median struct {
	total int
	// values are sorted. Teams use few, so they are counted, not listed.
	values []counted
}

type counted struct {
	value points.Given
	count int
}

// Add counts one issue's points.
func (m *Median) Add(value points.Given) {
	i, found := slices.BinarySearchFunc(m.values, value, func(c counted, v points.Given) int { return cmp.Compare(c.value, v) })
	if !found {
		m.values = slices.Insert(m.values, i, counted{value: value})
	}
	m.values[i].count++
	m.total++
}

// Median returns the median so far, or 0 before the first Add.
func (m *Median) Median() points.Given {
	return m.at((m.total-1)/2)/2 + m.at(m.total/2)/2
}

func (m *Median) at(rank int) points.Given {
	for _, c := range m.values {
		if rank -= c.count; rank < 0 {
			return c.value
		}
	}
	return 0
}
