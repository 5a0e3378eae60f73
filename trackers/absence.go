package trackers

import "context"

// AccessChecker is a Tracker that can check whether the bot can still read a
// project. A 404 or an empty list does not prove that issues are gone: trackers
// give the same answers to an account that has lost its access, and so may a
// proxy that cannot reach the tracker.
type AccessChecker interface {
	// CheckAccess returns nil only if the tracker has just confirmed that the bot's
	// account can read the project's issues. If the account cannot, the error is
	// ErrRefused and says how to fix that. Only the project's ID needs to be set.
	CheckAccess(ctx context.Context, project Project) error
}

// DeletionProver is a Tracker that can prove that an issue was deleted. That is
// possible only where an account that can read a project can read all its issues.
type DeletionProver interface {
	// IsDeleted reports true only if the tracker says that the issue does not exist,
	// and the account can read the project's issues both before and after that answer.
	IsDeleted(ctx context.Context, issueID string) (bool, error)
}

// IssueHider is a Tracker that can hide single issues from an account that reads their
// project. A listing of the latest updates then shows nothing of the change.
type IssueHider interface {
	// Hidden returns those of some issues' ids that a search no longer finds. The issues
	// may also have been deleted, or the search's index may lag.
	Hidden(ctx context.Context, issueIDs []string) ([]string, error)
}
