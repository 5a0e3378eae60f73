package records

import (
	"slices"
	"time"

	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/moments"
)

// An issue is due on a calendar day. When that day ends depends on the time zone in which its work is counted.

// dueIn returns the list with each issue due at the end of its due day in a zone. It copies only the issues that
// change, so that a team which is read again in the same zone costs no memory.
func (s sortedIssues) dueIn(zone *time.Location) sortedIssues {
	isElsewhere := func(issue *workload.Issue) bool { return !issue.Due.IsZero() && issue.Due.Location() != zone }
	if !slices.ContainsFunc(s, isElsewhere) {
		return s
	}
	moved := slices.Clone(s)
	for i, issue := range moved {
		if isElsewhere(issue) {
			moved[i] = new(*issue)
			moved[i].Due = moments.EndOfDay(issue.Due, zone)
		}
	}
	return moved
}
