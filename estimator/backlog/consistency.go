package backlog

import (
	"cmp"
	"fmt"
	"slices"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

const (
	// maxPairs is the number of inconsistencies that are described. The others are only counted.
	maxPairs = 10
	// maxCandidates limits the smaller rows that one row is compared with, which
	// keeps a backlog of near copies from taking quadratic time.
	maxCandidates = 200
)

// Row is a story with its final points.
type Row struct {
	Story  story.Story
	Points points.Points
	// Size and Scale are used in place of Points if the team does not use the default scale.
	Size  points.Given
	Scale points.Scale
}

func (r Row) size() points.Given { return cmp.Or(r.Size, r.Points.Given()) }
func (r Row) step() int          { return r.Scale.Step(r.size()) }

// isFarAbove reports whether the row is much larger than the value at a step of its
// scale. The two must not be near each other, and must differ by at least the
// scale's middle value, which is 5 by default.
func (r Row) isFarAbove(step int) bool {
	gap := r.size() - r.Scale.At(step)
	return gap >= r.Scale.Placeholder() && !r.Scale.NearSteps(step, r.step())
}

// Pair is two rows of comparable scope whose points lie far apart. A is the smaller.
type Pair struct {
	A, B Row
	// strength is higher the more alike the stories are, and the further apart their points.
	strength float64
}

func (p Pair) String() string {
	return fmt.Sprintf(
		"Possible inconsistency: '%s' (%s) vs '%s' (%s) — comparable scope, no stated reason for the gap.",
		p.A.Story.Title, formatPoints(p.A.Scale, p.A.size()),
		p.B.Story.Title, formatPoints(p.B.Scale, p.B.size()))
}

// formatPoints returns "3 pts", or a name such as "M" if the scale has names.
func formatPoints(scale points.Scale, given points.Given) string {
	if scale.HasNames() {
		return scale.Name(given)
	}
	return given.String() + " pts"
}

// Inconsistencies finds the pairs of rows that have a comparable scope but very
// different points, with no reason for that in either story. On the default scale,
// that means at least 5 points and two steps apart. It returns the ten strongest
// pairs and the number of all. With more than 200 rows, that number is a lower bound.
func Inconsistencies(rows []Row) (strongest []Pair, total int) {
	index := newKeywordIndex(rows)
	for large := range rows {
		for _, small := range index.candidates(large) {
			similarity := index.scopes[small].similarity(index.scopes[large])
			if similarity == 0 {
				continue
			}
			total++
			steps := rows[large].step() - rows[small].step()
			pair := Pair{A: rows[small], B: rows[large], strength: similarity * float64(steps)}
			strongest = keepStrongest(strongest, pair)
		}
	}
	return strongest, total
}

// keepStrongest adds a pair to a list of at most maxPairs, which is sorted with the strongest first.
func keepStrongest(pairs []Pair, pair Pair) []Pair {
	if len(pairs) == maxPairs && pair.strength <= pairs[maxPairs-1].strength {
		return pairs
	}
	pairs = append(pairs, pair)
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.strength, a.strength) })
	return pairs[:min(len(pairs), maxPairs)]
}

// keywordIndex finds rows by the keywords of their titles. It refers to a row by its index in rows.
type keywordIndex struct {
	rows   []Row
	scopes []scope
	// byKeyword holds the rows that have a keyword, grouped by the step of their points.
	byKeyword map[string]*[points.MaxSteps][]int
	// candidateFor holds, for each row, the last row that it was a candidate for, or
	// -1. This keeps a row with several shared keywords from being returned twice.
	candidateFor []int
}

func newKeywordIndex(rows []Row) keywordIndex {
	x := keywordIndex{
		rows:         rows,
		scopes:       make([]scope, len(rows)),
		byKeyword:    map[string]*[points.MaxSteps][]int{},
		candidateFor: slices.Repeat([]int{-1}, len(rows)),
	}
	for i, row := range rows {
		if row.size() == 0 {
			continue
		}
		x.scopes[i] = scopeOf(row.Story)
		step := row.step()
		for _, word := range x.scopes[i].keywords {
			if x.byKeyword[word] == nil {
				x.byKeyword[word] = new([points.MaxSteps][]int)
			}
			x.byKeyword[word][step] = append(x.byKeyword[word][step], i)
		}
	}
	return x
}

// candidates returns the much smaller rows that may be comparable to a row.
func (x keywordIndex) candidates(row int) []int {
	var found []int
	for _, word := range x.rarerKeywords(row) {
		for step := 0; x.rows[row].isFarAbove(step); step++ {
			for _, other := range x.byKeyword[word][step] {
				if len(found) == maxCandidates {
					return found
				}
				if x.candidateFor[other] != row && x.rows[other].Scale == x.rows[row].Scale {
					x.candidateFor[other] = row
					found = append(found, other)
				}
			}
		}
	}
	return found
}

// rarerKeywords returns just over half of a row's keywords, the rarest first. A
// comparable row shares at least half of all the keywords, so it has one of these.
func (x keywordIndex) rarerKeywords(row int) []string {
	words := slices.Clone(x.scopes[row].keywords)
	slices.SortStableFunc(words, func(a, b string) int { return x.frequency(a) - x.frequency(b) })
	return words[:min(len(words), len(words)/2+1)]
}

// frequency counts the rows that have a keyword.
func (x keywordIndex) frequency(word string) int {
	count := 0
	for _, rows := range x.byKeyword[word] {
		count += len(rows)
	}
	return count
}
