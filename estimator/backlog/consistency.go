package backlog

import (
	"cmp"
	"fmt"
	"slices"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

const (
	// shownPairs is how many inconsistencies are spelt out.
	shownPairs = 10
	// maxRivals limits the smaller rows that one row is compared with, which
	// keeps a backlog of near copies from taking quadratic time.
	maxRivals = 200
)

// Row is a story with its final points.
type Row struct {
	Story  story.Story
	Points points.Points
}

// Pair is two rows of comparable scope whose points lie far apart. A is the smaller.
type Pair struct {
	A, B     Row
	strength float64
}

func (p Pair) String() string {
	return fmt.Sprintf("Possible inconsistency: '%s' (%s pts) vs '%s' (%s pts) — comparable scope, no stated reason for the gap.",
		p.A.Story.Title, p.A.Points, p.B.Story.Title, p.B.Points)
}

func farApart(small, large points.Points) bool {
	return large.Int()-small.Int() >= 5 && large.StepsFrom(small) >= 2
}

// Inconsistencies finds the pairs of comparable scope that are at least 5 points
// and two steps apart, with no reason in either story. It returns the ten
// strongest and the number of all, which beyond 200 rows is a lower bound.
func Inconsistencies(rows []Row) (strongest []Pair, total int) {
	index := newIndex(rows)
	for b, large := range rows {
		for _, a := range index.rivals(b) {
			likeness := index.scopes[a].likeness(index.scopes[b])
			if likeness == 0 {
				continue
			}
			total++
			pair := Pair{A: rows[a], B: large, strength: likeness * float64(large.Points.StepsFrom(rows[a].Points))}
			if len(strongest) < shownPairs || pair.strength > strongest[shownPairs-1].strength {
				strongest = append(strongest, pair)
				slices.SortStableFunc(strongest, func(p, q Pair) int { return cmp.Compare(q.strength, p.strength) })
				strongest = strongest[:min(len(strongest), shownPairs)]
			}
		}
	}
	return strongest, total
}

// index finds rows by their keywords.
type index struct {
	rows     []Row
	scopes   []scope
	postings map[string]*[points.Steps][]int
	// seen holds, for each row, the last row that it was offered to, plus one.
	seen []int
}

func newIndex(rows []Row) index {
	x := index{rows: rows, scopes: make([]scope, len(rows)), postings: map[string]*[points.Steps][]int{}, seen: make([]int, len(rows))}
	for i, row := range rows {
		if row.Points.IsZero() {
			continue
		}
		x.scopes[i] = scopeOf(row.Story)
		for _, word := range x.scopes[i].keywords {
			if x.postings[word] == nil {
				x.postings[word] = new([points.Steps][]int)
			}
			x.postings[word][row.Points.Step()] = append(x.postings[word][row.Points.Step()], i)
		}
	}
	return x
}

// rivals returns the much smaller rows that may be comparable to a row. Those
// share half its keywords, and so one of its rarer half.
func (x index) rivals(row int) []int {
	frequency := func(word string) (count int) {
		for _, rows := range x.postings[word] {
			count += len(rows)
		}
		return count
	}
	words := slices.Clone(x.scopes[row].keywords)
	slices.SortStableFunc(words, func(a, b string) int { return frequency(a) - frequency(b) })
	var found []int
	for _, word := range words[:min(len(words), len(words)/2+1)] {
		for step := 0; farApart(points.At(step), x.rows[row].Points); step++ {
			for _, other := range x.postings[word][step] {
				if len(found) == maxRivals {
					return found
				}
				if x.seen[other] != row+1 {
					x.seen[other], found = row+1, append(found, other)
				}
			}
		}
	}
	return found
}
