package gitea

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"pointbot/trackers"
)

// This file uses Gitea's search across repositories. Without a keyword, Gitea answers
// it from the database and not from the index, so the results do not lag. They are
// sorted by creation time, and include archived repositories and strangers' public ones.

// errIncomplete says that a search may not have shown all its results.
var errIncomplete = errors.New("the search is incomplete")

// updatedIssue is the part of a search result that a survey needs.
type updatedIssue struct {
	Updated    time.Time `json:"updated_at"`
	Repository struct {
		ID int64 `json:"id"`
	} `json:"repository"`
}

// updateSearch finds out when the issues of each repository were last updated.
type updateSearch struct {
	api   api
	since time.Time
	// latest holds the latest update that has been found so far, by repository id.
	latest map[string]time.Time
	// newest is the latest of all those updates that is not in Gitea's future.
	newest time.Time
}

// cover searches for the updates of some projects, and returns the projects for which it has found them all. It
// searches the whole site first. If those results have more pages than there are owners, as on a site with other busy
// repositories, it searches each owner's repositories instead.
func (s *updateSearch) cover(ctx context.Context, projects []trackers.Project) ([]trackers.Project, error) {
	owners := byOwner(projects)
	err := s.run(ctx, "", len(owners))
	if err == nil {
		return projects, nil
	}
	if !errors.Is(err, errIncomplete) {
		return nil, err
	}
	var covered []trackers.Project
	for owner, owned := range owners {
		err := s.run(ctx, owner, len(owned))
		if errors.Is(err, errIncomplete) || isGone(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		covered = append(covered, owned...)
	}
	return covered, nil
}

// isGone reports whether err can be Gitea's answer for an owner that was renamed, deleted or hidden.
func isGone(err error) bool { return isPermanent(err) || errors.Is(err, errMoved) }

// run searches one owner's repositories, or all for the owner "". It fails with
// errIncomplete if the results take more than maxPages.
func (s *updateSearch) run(ctx context.Context, owner string, maxPages int) error {
	results := list[updatedIssue]{path: "/repos/issues/search", query: s.parameters(owner)}
	var read, earlierTotal int
	for number := 1; number <= maxPages; number++ {
		issues, header, err := results.page(ctx, s.api, number)
		if err != nil {
			return err
		}
		s.note(issues, header)
		read += len(issues)

		// If a proxy drops the header, the total is 0 and only an empty page ends the results.
		total, _ := strconv.Atoi(header.Get("X-Total-Count"))
		switch {
		case total < earlierTotal:
			// An issue has left the results, so another may have moved to a page that was already read.
			return errIncomplete
		case len(issues) == 0, total > 0 && read >= total:
			return nil
		case total > read+(maxPages-number)*len(issues):
			return errIncomplete
		}
		earlierTotal = total
	}
	return errIncomplete
}

func (s *updateSearch) parameters(owner string) url.Values {
	parameters := url.Values{"state": {"all"}, "type": {"issues"}}
	if owner != "" {
		parameters.Set("owner", owner)
	}
	if !s.since.IsZero() {
		parameters.Set("since", s.since.UTC().Format(time.RFC3339))
	}
	return parameters
}

// note records the update times on one page of results.
func (s *updateSearch) note(issues []updatedIssue, header http.Header) {
	// An imported issue can have any update time. If the reply has no date, none counts for newest.
	now, _ := http.ParseTime(header.Get("Date"))
	for _, issue := range issues {
		id := formatID(issue.Repository.ID)
		if issue.Updated.After(s.latest[id]) {
			s.latest[id] = issue.Updated
		}
		if issue.Updated.After(s.newest) && !issue.Updated.After(now) {
			s.newest = issue.Updated
		}
	}
}
