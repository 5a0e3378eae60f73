package trackers

import "context"

// AccessChecker is a Tracker that can tell a project that the bot may no longer
// read from one that is empty. Trackers answer both with 404 or an empty list,
// and so does a proxy that has lost its tracker.
type AccessChecker interface {
	// CheckAccess returns nil only if the tracker itself has just shown that the
	// account can read the project's issues. It needs only the project's ID. If
	// the account cannot, the error is ErrRefused and says how to fix that.
	CheckAccess(ctx context.Context, project Project) error
}

// DeletionProver is a Tracker that shows all of a project's issues to whoever
// can read one, so that it can prove an issue to be deleted.
type DeletionProver interface {
	// IsDeleted reports true only if the account can read the project's issues
	// both before and after the tracker itself says that this one does not exist.
	IsDeleted(ctx context.Context, issueID string) (bool, error)
}
