package jira

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"pointbot/trackers"
)

// Issues lists a project's issues, oldest first. Query.Filter is JQL.
func (t *Tracker) Issues(
	ctx context.Context,
	project trackers.Project,
	query trackers.Query,
) iter.Seq2[trackers.Issue, error] {
	return func(yield func(trackers.Issue, error) bool) {
		fields, err := t.catalog(ctx)
		if err != nil {
			yield(trackers.Issue{}, err)
			return
		}
		if err := t.validateQuery(ctx, project, query); err != nil {
			yield(trackers.Issue{}, err)
			return
		}
		foundAny := false
		for raw, err := range t.searchQuery(ctx, project, query, fields.fieldsToRead()) {
			if err != nil {
				yield(trackers.Issue{}, err)
				return
			}
			foundAny = true
			// A listing makes no request for an edit screen, but uses one that is cached.
			screen, _ := cached[editScreen](t, screenCacheKey(raw))
			issue := t.toIssue(raw, fields, t.chooseFields(fields, raw, screen))
			if matchesQuery(issue, project, query) && !yield(issue, nil) {
				return
			}
		}
		if foundAny {
			return
		}
		// Cloud also returns no results if the account has lost access to the project.
		if err := t.CheckAccess(ctx, project); err != nil {
			yield(trackers.Issue{}, err)
		}
	}
}

// matchesQuery checks a search result again. Jira's search index can lag behind the
// issues, a user's filter can reach outside the project, and searchQuery may ask for
// an earlier time than the query does.
func matchesQuery(issue trackers.Issue, project trackers.Project, query trackers.Query) bool {
	if issue.Project.ID != project.ID {
		return false
	}
	if query.OpenOnly && issue.Closed {
		return false
	}
	// Jira's times have no unit below the millisecond.
	return !issue.Updated.Before(query.UpdatedSince.Truncate(time.Millisecond))
}

// validateQuery asks Cloud to check a filter or a sprint name that a person typed.
// Cloud's search just finds nothing for an unknown field or value. Data Center's
// search reports the mistake, so it needs no separate check.
func (t *Tracker) validateQuery(ctx context.Context, project trackers.Project, query trackers.Query) error {
	self, err := t.account(ctx)
	if err != nil {
		return err
	}
	hasUserInput := query.Filter != "" || query.Milestone != ""
	if !self.onCloud() || !hasUserInput {
		return nil
	}
	type parseBody struct {
		Queries []string `json:"queries"`
	}
	jql := queryJQL(project, query, "")
	parse := request{
		method: http.MethodPost,
		path:   "jql/parse",
		query:  url.Values{"validation": {"strict"}},
		body:   parseBody{Queries: []string{jql}},
	}
	var reply struct {
		Queries []struct {
			Errors []string `json:"errors"`
		} `json:"queries"`
	}
	if err := t.call(ctx, parse, &reply); err != nil {
		return err
	}
	if len(reply.Queries) == 0 || len(reply.Queries[0].Errors) == 0 {
		return nil
	}
	reasons := strings.Join(reply.Queries[0].Errors, " ")
	return &trackers.Error{
		Status:  http.StatusBadRequest,
		Message: fmt.Sprintf("Jira cannot use the query %s: %.500s", jql, reasons),
	}
}

// searchQuery runs the search for a query. Jira reads dates in the account's time
// zone, which the bot does not know. UpdatedSince is therefore sent as milliseconds
// since 1970 or, if the server refuses that, as a date that is early enough in every zone.
func (t *Tracker) searchQuery(
	ctx context.Context,
	project trackers.Project,
	query trackers.Query,
	fields string,
) iter.Seq2[rawIssue, error] {
	if query.UpdatedSince.Unix() <= 0 {
		return t.search(ctx, queryJQL(project, query, ""), fields)
	}
	const westernmostZone = -12 * time.Hour
	millis := strconv.FormatInt(query.UpdatedSince.UnixMilli(), 10)
	date := quote(query.UpdatedSince.UTC().Add(westernmostZone).Format("2006-01-02 15:04"))
	byMillis := t.search(ctx, queryJQL(project, query, millis), fields)
	byDate := t.search(ctx, queryJQL(project, query, date), fields)
	return func(yield func(rawIssue, error) bool) {
		for raw, err := range byMillis {
			if hasStatus(err, http.StatusBadRequest) {
				byDate(yield)
				return
			}
			if !yield(raw, err) {
				return
			}
		}
	}
}
