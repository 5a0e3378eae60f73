package work

import "pointbot/bot/internal/schedule"

// logPort implements visit.Log.
type logPort struct {
	*subject
	Parts
	assignments *assignmentLog
}

func (p logPort) Assigned() { p.assignments.add(p.log, p.issue.Title, p.issue.Body) }

// NotEstimated is silent during an import, which would otherwise log a line for each old issue.
func (p logPort) NotEstimated(reason string) {
	if p.claim.Entry.Lane != schedule.HistoryLane {
		p.log.Info("not estimated", "reason", reason)
	}
}

func (p logPort) EstimateReused() { p.Metrics.CacheHits.Inc() }
