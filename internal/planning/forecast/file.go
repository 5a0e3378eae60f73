package forecast

import (
	"slices"
	"time"

	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
)

// FromFile builds a question from the issues of a history file. The caller then
// sets the work to forecast with Choose.
func FromFile(rows []issuefile.Issue, at time.Time) Question {
	// Question.Usual counts the points of this many of the latest issues.
	const latestIssues = 200
	rows = slices.DeleteFunc(slices.Clone(rows), func(row issuefile.Issue) bool {
		return row.Unsized || row.Created.After(at)
	})
	slices.SortStableFunc(rows, func(a, b issuefile.Issue) int { return a.Created.Compare(b.Created) })

	q := Question{At: at, Usual: points.Usage{}, Past: sprintsOf(rows, at)}
	for _, row := range rows {
		if issueOf(row).doneBefore(at) {
			q.Finished = append(q.Finished, Finished{At: row.Closed, Points: float64(row.Points)})
		}
	}
	for _, row := range rows[max(len(rows)-latestIssues, 0):] {
		q.Usual[row.Points]++
	}
	return q
}

func issueOf(row issuefile.Issue) Issue {
	return Issue{
		Key:     row.ID,
		Title:   row.Story.Title,
		Points:  row.Points,
		Created: row.Created,
		Closed:  row.Closed,
		Dropped: row.Dropped,
	}
}

// sprintsOf groups issues by the name of their milestone, and sorts the sprints with Order.
func sprintsOf(rows []issuefile.Issue, at time.Time) []Sprint {
	var sprints []Sprint
	indexes := map[string]int{}
	for _, row := range rows {
		milestone := row.Milestone
		if milestone.Name == "" {
			continue
		}
		i, seen := indexes[milestone.Name]
		if !seen {
			i = len(sprints)
			indexes[milestone.Name] = i
			sprints = append(sprints, Sprint{
				Name:  milestone.Name,
				Start: milestone.Start,
				Due:   endOfDay(milestone.Due),
			})
		}
		sprints[i].Issues = append(sprints[i].Issues, issueOf(row))
	}

	// A sprint without a due date ends when its last issue is closed.
	for i, sprint := range sprints {
		if sprint.Due.IsZero() && len(sprint.openAt(at)) == 0 {
			last := slices.MaxFunc(sprint.Issues, func(a, b Issue) int { return a.Closed.Compare(b.Closed) })
			sprints[i].Ended = last.Closed
		}
	}
	Order(sprints, at)
	return sprints
}

// endOfDay moves a due date without a time of day to the end of that day.
func endOfDay(due time.Time) time.Time {
	if !due.IsZero() && due.Equal(DateOf(due).Time) {
		return due.AddDate(0, 0, 1)
	}
	return due
}
