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
	// Size and Scale take the place of Points on another scale than the default.
	Size  points.Given
	Scale points.Scale
}

func (r Row) size() points.Given { return cmp.Or(r.Size, r.Points.Given()) }
func (r Row) step() int          { return r.Scale.Step(r.size()) }

// Pair is two rows of comparable scope whose points lie far apart. A is the smaller.
type Pair struct {
	A, B     Row
	strength float64
}

func (p Pair) String() string {
	return fmt.Sprintf("Possible inconsistency: '%s' (%s) vs '%s' (%s) — comparable scope, no stated reason for the gap.",
		p.A.Story.Title, pts(p.A.Scale, p.A.size()), p.B.Story.Title, pts(p.B.Scale, p.B.size()))
}

func (r Row) farAbove(step int) bool {
	return r.size()-r.Scale.At(step) >= r.Scale.Placeholder() && !r.Scale.NearSteps(step, r.step())
}

// pts names points in a note.
func pts(scale points.Scale, given points.Given) string {
	if scale.HasNames() {
		return scale.Name(given)
	}
	return given.String() + " pts"
}

// Inconsistencies finds the pairs of comparable scope that are not near each other
// and as far apart as the middle of the scale, by default 5 points, with no reason in either story. It returns the ten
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
			pair := Pair{A: rows[a], B: large, strength: likeness * float64(large.step()-rows[a].step())}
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
	postings map[string]*[points.MaxSteps][]int
	// seen holds, for each row, the last row that it was offered to, plus one.
	seen []int
}

func newIndex(rows []Row) index {
	x := index{rows: rows, scopes: make([]scope, len(rows)), postings: map[string]*[points.MaxSteps][]int{}, seen: make([]int, len(rows))}
	for i, row := range rows {
		if row.size() == 0 {
			continue
		}
		x.scopes[i] = scopeOf(row.Story)
		for _, word := range x.scopes[i].keywords {
			if x.postings[word] == nil {
				x.postings[word] = new([points.MaxSteps][]int)
			}
			x.postings[word][row.step()] = append(x.postings[word][row.step()], i)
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
		for step := 0; x.rows[row].farAbove(step); step++ {
			for _, other := range x.postings[word][step] {
				if len(found) == maxRivals {
					return found
				}
				if x.seen[other] != row+1 && x.rows[other].Scale == x.rows[row].Scale {
					x.seen[other], found = row+1, append(found, other)
				}
			}
		}
	}
	return found
}
