package gitea

import (
	"context"
	"strconv"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// Post adds a comment.
func (t *Tracker) Post(ctx context.Context, issue trackers.Issue, comment trackers.Comment) (string, error) {
	at := locate(issue)
	posted, _, err := t.api.sdk(ctx).CreateIssueComment(at.owner, at.repo, at.number, sdk.CreateIssueCommentOption{Body: render(comment)})
	if err != nil {
		return "", plain(err)
	}
	return formatID(posted.ID), nil
}

// Edit replaces a comment's text.
func (t *Tracker) Edit(ctx context.Context, issue trackers.Issue, noteID string, comment trackers.Comment) error {
	at := locate(issue)
	_, _, err := t.api.sdk(ctx).EditIssueComment(at.owner, at.repo, commentID(noteID), sdk.EditIssueCommentOption{Body: render(comment)})
	return plain(err)
}

// Delete removes a comment.
func (t *Tracker) Delete(ctx context.Context, issue trackers.Issue, noteID string) error {
	at := locate(issue)
	_, err := t.api.sdk(ctx).DeleteIssueComment(at.owner, at.repo, commentID(noteID))
	return plain(err)
}

// React puts a thumb up or down on a comment. A thumb up takes the place of a
// thumb down, which a command has if it was refused and then edited.
func (t *Tracker) React(ctx context.Context, issue trackers.Issue, noteID string, accepted bool) error {
	client, at, reaction := t.api.sdk(ctx), locate(issue), "-1"
	if accepted {
		reaction = "+1"
		if _, err := client.DeleteIssueCommentReaction(at.owner, at.repo, commentID(noteID), "-1"); err != nil {
			return plain(err)
		}
	}
	_, _, err := client.PostIssueCommentReaction(at.owner, at.repo, commentID(noteID), reaction)
	return plain(err)
}

// commentID gives 0, which Gitea does not find, for an id that is not its own.
func commentID(noteID string) int64 {
	id, _ := strconv.ParseInt(noteID, 10, 64)
	return id
}
