package history

import (
	"cmp"
	"slices"

	"pointbot/estimator/points"
)

// Median keeps the median of a team's points as they are added. Always answering the
// median is the simplest way to estimate, so estimates are compared with it.
type Median struct {
	total int
	// values are sorted. A team uses few different values, so each is stored once with a count.
	values []counted
}

type counted struct {
	value points.Given
	count int
}

// Add counts one issue's points.
func (m *Median) Add(value points.Given) {
	byValue := func(c counted, wanted points.Given) int { return cmp.Compare(c.value, wanted) }
	i, found := slices.BinarySearchFunc(m.values, value, byValue)
	if !found {
		m.values = slices.Insert(m.values, i, counted{value: value})
	}
	m.values[i].count++
	m.total++
}

// Median returns the median so far, or 0 before the first Add.
func (m *Median) Median() points.Given {
	// With an odd total, the two middle values are the same one.
	lower := m.at((m.total - 1) / 2)
	upper := m.at(m.total / 2)
	return lower/2 + upper/2
}

// at returns the value that would have this index if all the points were listed in order.
func (m *Median) at(index int) points.Given {
	for _, c := range m.values {
		index -= c.count
		if index < 0 {
			return c.value
		}
	}
	return 0
}
