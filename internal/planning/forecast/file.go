package forecast

import (
	"slices"
	"time"

	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
)

// FromFile returns the question that a history file answers. Its Past holds all the sprints, in order.
func FromFile(issues []issuefile.Issue, at time.Time) Question {
	const usualIssues = 200
	q, places := Question{At: at, Usual: points.Usage{}}, map[string]int{}
	var sprints []Sprint
	known := slices.DeleteFunc(slices.Clone(issues), func(row issuefile.Issue) bool { return row.Unsized || row.Created.After(at) })
	slices.SortStableFunc(known, func(a, b issuefile.Issue) int { return a.Created.Compare(b.Created) })
	for i, row := range known {
		issue := Issue{Key: row.ID, Title: row.Story.Title, Points: row.Points, Created: row.Created, Closed: row.Closed, Dropped: row.Dropped}
		if issue.doneBefore(at) {
			q.Finished = append(q.Finished, Finished{row.Closed, float64(row.Points)})
		}
		if len(known)-i <= usualIssues {
			q.Usual[row.Points]++
		}
		if row.Milestone.Name == "" {
			continue
		}
		if _, met := places[row.Milestone.Name]; !met {
			places[row.Milestone.Name] = len(sprints)
			sprints = append(sprints, Sprint{Name: row.Milestone.Name, Start: row.Milestone.Start, Due: endOfDay(row.Milestone.Due)})
		}
		sprint := &sprints[places[row.Milestone.Name]]
		sprint.Issues = append(sprint.Issues, issue)
	}
	for i := range sprints {
		// Without a date, a sprint ends with its last issue.
		if sprint := &sprints[i]; sprint.Due.IsZero() && len(sprint.openAt(at)) == 0 {
			sprint.Ended = slices.MaxFunc(sprint.Issues, func(a, b Issue) int { return a.Closed.Compare(b.Closed) }).Closed
		}
	}
	Order(sprints, at)
	q.Past = sprints
	return q
}

// endOfDay reads a due date without a time of day as that day's end.
func endOfDay(due time.Time) time.Time {
	if !due.IsZero() && due.Equal(DateOf(due).Time) {
		return due.AddDate(0, 0, 1)
	}
	return due
}
