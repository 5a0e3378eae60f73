package forecast

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pointbot/estimator/points"
	"pointbot/internal/planning/workload"
)

// Sizes says how long the issues of each size took. It has no figures about individual people.
type Sizes struct {
	// Tracked is true if the times are those that people logged. Otherwise they
	// run from the opening of an issue to its closing.
	Tracked bool       `json:"tracked"`
	Typical []SizeTime `json:"typical"`
	// Furthest are the issues whose time differs most from the typical time of their size.
	Furthest []Outlier `json:"furthest"`
}

// SizeTime is the median time of the issues of one size.
type SizeTime struct {
	Points points.Given `json:"points"`
	Issues int          `json:"issues"`
	Hours  float64      `json:"hours"`
}

// Outlier is an issue with the time that it took, and the median time of its size.
type Outlier struct {
	Key     string       `json:"story_id"`
	Title   string       `json:"title"`
	URL     string       `json:"url,omitempty"`
	Points  points.Given `json:"points"`
	Hours   float64      `json:"hours"`
	Typical float64      `json:"typical_hours"`
}

// factor says how many times longer or shorter than typical the issue took. An
// hour is added to both times, so that a few minutes do not give a huge factor.
func (o Outlier) factor() float64 {
	return (max(o.Hours, o.Typical) + 1) / (min(o.Hours, o.Typical) + 1)
}

// TimedIssues returns the issues that Sizes are worked out from: the latest finished ones that have the team's points.
func TimedIssues(work *workload.Snapshot) workload.List {
	const sample = 300
	timed := work.Entries.Where(func(entry *workload.Entry) bool {
		isFinished := entry.IsDone() && !entry.IsCleanUp && !entry.Closed.IsZero()
		return isFinished && entry.Size.Source == workload.Team && entry.Size.Points > 0
	})
	return timed.LatestClosed(sample)
}

// SizesOf works out Sizes from the result of TimedIssues. It uses tracked time if at least half of them have any.
func SizesOf(done workload.List) Sizes {
	const (
		minIssuesOfSize  = 3
		minOutlierFactor = 3
		maxOutliers      = 5
	)
	sizes := Sizes{
		Tracked:  mostlyTracked(done),
		Typical:  []SizeTime{},
		Furthest: []Outlier{},
	}
	bySize := timesBySize(done, sizes.Tracked)
	for _, given := range slices.Sorted(maps.Keys(bySize)) {
		group := bySize[given]
		if len(group) < minIssuesOfSize {
			continue
		}
		slices.SortStableFunc(group, func(a, b Outlier) int { return cmp.Compare(a.Hours, b.Hours) })
		median := group[len(group)/2].Hours
		sizes.Typical = append(sizes.Typical, SizeTime{Points: given, Issues: len(group), Hours: median})
		for _, issue := range group {
			issue.Typical = median
			if issue.Title != "" && issue.factor() >= minOutlierFactor {
				sizes.Furthest = append(sizes.Furthest, issue)
			}
		}
	}
	slices.SortStableFunc(sizes.Furthest, func(a, b Outlier) int { return cmp.Compare(b.factor(), a.factor()) })
	sizes.Furthest = sizes.Furthest[:min(maxOutliers, len(sizes.Furthest))]
	return sizes
}

// mostlyTracked reports whether at least half of the issues have tracked time.
func mostlyTracked(issues workload.List) bool {
	tracked := 0
	for _, issue := range issues {
		if issue.Tracked != 0 {
			tracked++
		}
	}
	return tracked > 0 && 2*tracked >= len(issues)
}

// timesBySize groups the issues whose time is known by their points. It leaves Outlier.Typical unset.
func timesBySize(issues workload.List, useTracked bool) map[points.Given][]Outlier {
	bySize := map[points.Given][]Outlier{}
	for _, issue := range issues {
		took := issue.Tracked
		if !useTracked && !issue.Created.IsZero() {
			took = issue.Closed.Sub(issue.Created)
		}
		if took <= 0 {
			continue
		}
		bySize[issue.Size.Points] = append(bySize[issue.Size.Points], Outlier{
			Key:    issue.Key,
			Title:  issue.Title,
			URL:    issue.URL,
			Points: issue.Size.Points,
			Hours:  roundTo(took.Hours(), 10),
		})
	}
	return bySize
}

// Time formats a number of hours as "5 h", or from two days on as "3 days".
// Tracked time always stays in hours, because a working day does not have 24.
func (s Sizes) Time(hours float64) string {
	if s.Tracked || hours < 48 {
		return fmt.Sprintf("%v h", hours)
	}
	return fmt.Sprintf("%.0f days", hours/24)
}
