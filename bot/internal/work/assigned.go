package work

import (
	"context"
	"log/slog"
	"sync"

	"golang.org/x/sync/errgroup"

	"pointbot/estimator"
	"pointbot/estimator/story"
)

// maxAssignments is how many assignments may wait to be logged.
const maxAssignments = 500

// assignmentLog logs the metadata of each issue that is assigned. With POINTBOT_PARSER a model finds that, so it is
// done in the background.
type assignmentLog struct {
	parser *estimator.Estimator
	// open ends when the log is closed.
	open    context.Context
	cancel  context.CancelFunc
	waiting errgroup.Group
	// parsing lets one assignment at a time ask the model, so that a burst of them does not hold up the estimates.
	parsing sync.Mutex
}

func newAssignmentLog(parser *estimator.Estimator) *assignmentLog {
	a := &assignmentLog{parser: parser}
	a.open, a.cancel = context.WithCancel(context.Background())
	a.waiting.SetLimit(maxAssignments)
	return a
}

// add returns at once. If too many assignments wait already, it logs what the Markdown alone gives.
func (a *assignmentLog) add(log *slog.Logger, title, body string) {
	waits := a.waiting.TryGo(func() error {
		a.parsing.Lock()
		defer a.parsing.Unlock()
		logAssigned(log, a.parser.Metadata(a.open, title, body))
		return nil
	})
	if !waits {
		_, stated := story.Parse(title, body)
		logAssigned(log, stated)
	}
}

// close logs the waiting assignments without the model's help.
func (a *assignmentLog) close() {
	a.cancel()
	_ = a.waiting.Wait() // No function of the group fails.
}

func logAssigned(log *slog.Logger, metadata story.Metadata) {
	log.Info("assigned",
		"estimated_context", metadata.EstimatedContext,
		"difficulty", metadata.Difficulty,
		"assigned_agent", metadata.AssignedAgent,
		"blocks", metadata.Blocks,
		"blocked_by", metadata.BlockedBy)
}
