package forecast

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pointbot/estimator/points"
)

// Sizes says what each size takes. It has no figure by person.
type Sizes struct {
	// Tracked says that the times are those that people logged, and not those from opening to closing.
	Tracked bool       `json:"tracked"`
	Typical []SizeTime `json:"typical"`
	// Furthest are the issues whose time is most unlike their size's.
	Furthest []Outlier `json:"furthest"`
}

// SizeTime is the middle time of a size's issues.
type SizeTime struct {
	Points points.Given `json:"points"`
	Issues int          `json:"issues"`
	Hours  float64      `json:"hours"`
}

// Outlier is an issue's time beside its size's.
type Outlier struct {
	Key     string       `json:"story_id"`
	Title   string       `json:"title"`
	URL     string       `json:"url,omitempty"`
	Points  points.Given `json:"points"`
	Hours   float64      `json:"hours"`
	Typical float64      `json:"typical_hours"`
}

// factor treats times below an hour alike.
func (o Outlier) factor() float64 {
	return (max(o.Hours, o.Typical) + 1) / (min(o.Hours, o.Typical) + 1)
}

// SizesOf reads finished issues. It goes by tracked time if at least half of them have any.
func SizesOf(issues []Issue) Sizes {
	const leastIssues, shown, leastFactor = 3, 5, 3
	issues = slices.DeleteFunc(slices.Clone(issues), func(i Issue) bool { return i.Points == 0 || i.Dropped || i.Closed.IsZero() })
	tracked := slices.DeleteFunc(slices.Clone(issues), func(i Issue) bool { return i.Tracked == 0 })
	sizes := Sizes{Tracked: len(tracked) > 0 && 2*len(tracked) >= len(issues), Typical: []SizeTime{}, Furthest: []Outlier{}}
	bySize := map[points.Given][]Outlier{}
	for _, issue := range issues {
		took := issue.Tracked
		if !sizes.Tracked && !issue.Created.IsZero() {
			took = issue.Closed.Sub(issue.Created)
		}
		if took > 0 {
			bySize[issue.Points] = append(bySize[issue.Points], Outlier{Key: issue.Key, Title: issue.Title, URL: issue.URL, Points: issue.Points, Hours: rounded(took.Hours())})
		}
	}
	for _, size := range slices.Sorted(maps.Keys(bySize)) {
		group := bySize[size]
		if len(group) < leastIssues {
			continue
		}
		slices.SortStableFunc(group, func(a, b Outlier) int { return cmp.Compare(a.Hours, b.Hours) })
		typical := group[len(group)/2].Hours
		sizes.Typical = append(sizes.Typical, SizeTime{size, len(group), typical})
		for _, issue := range group {
			if issue.Typical = typical; issue.Title != "" && issue.factor() >= leastFactor {
				sizes.Furthest = append(sizes.Furthest, issue)
			}
		}
	}
	slices.SortStableFunc(sizes.Furthest, func(a, b Outlier) int { return cmp.Compare(b.factor(), a.factor()) })
	sizes.Furthest = sizes.Furthest[:min(shown, len(sizes.Furthest))]
	return sizes
}

// Time words a number of hours. Tracked time stays in hours, as a working day is not 24 of them.
func (s Sizes) Time(hours float64) string {
	if s.Tracked || hours < 48 {
		return fmt.Sprintf("%v h", hours)
	}
	return fmt.Sprintf("%.0f days", hours/24)
}
