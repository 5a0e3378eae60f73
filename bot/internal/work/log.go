package work

import (
	"context"

	"pointbot/bot/internal/schedule"
)

// logPort implements visit.Log.
type logPort struct {
	*subject
	Parts
}

// Assigned logs the metadata that the issue's text gives.
func (p logPort) Assigned(ctx context.Context) {
	metadata := p.Estimator.Metadata(ctx, p.issue.Title, p.issue.Body)
	p.log.Info("assigned",
		"estimated_context", metadata.EstimatedContext,
		"difficulty", metadata.Difficulty,
		"assigned_agent", metadata.AssignedAgent,
		"blocks", metadata.Blocks,
		"blocked_by", metadata.BlockedBy)
}

// NotEstimated is silent during an import, which would otherwise log a line for each old issue.
func (p logPort) NotEstimated(reason string) {
	if p.claim.Entry.Lane != schedule.HistoryLane {
		p.log.Info("not estimated", "reason", reason)
	}
}

func (p logPort) EstimateReused() { p.Metrics.CacheHits.Inc() }
