package jira

import (
	"context"
	"iter"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"pointbot/trackers"
)

// Issues lists a project's issues, oldest first. Query.Filter is JQL.
func (t *Tracker) Issues(ctx context.Context, project trackers.Project, query trackers.Query) iter.Seq2[trackers.Issue, error] {
	return func(yield func(trackers.Issue, error) bool) {
		fields, err := t.catalog(ctx)
		if err != nil {
			yield(trackers.Issue{}, err)
			return
		}
		for raw, err := range t.searchSince(ctx, project, query, fields.wanted()) {
			if err != nil {
				yield(trackers.Issue{}, err)
				return
			}
			shown, _ := recall[screen](t, screenKey(raw))
			issue := t.convert(raw, fields, t.slots(fields, raw, shown))
			// The index lags behind the issues, and a filter can reach outside
			// the project.
			unwanted := issue.Project.ID != project.ID || query.OpenOnly && issue.Closed ||
				issue.Updated.Before(query.UpdatedSince.Truncate(time.Millisecond))
			if !unwanted && !yield(issue, nil) {
				return
			}
		}
	}
}

// searchSince spells Query.UpdatedSince so that the account's time zone, in
// which Jira reads dates, does not matter: as milliseconds since 1970, or for a
// server that refuses those, as a date that is early enough in every zone.
func (t *Tracker) searchSince(ctx context.Context, project trackers.Project, query trackers.Query, fields string) iter.Seq2[rawIssue, error] {
	if query.UpdatedSince.Unix() <= 0 {
		return t.search(ctx, jql(project, query, ""), fields)
	}
	const westernmost = -12 * time.Hour
	millis := strconv.FormatInt(query.UpdatedSince.UnixMilli(), 10)
	date := quote(query.UpdatedSince.UTC().Add(westernmost).Format("2006-01-02 15:04"))
	return func(yield func(rawIssue, error) bool) {
		for raw, err := range t.search(ctx, jql(project, query, millis), fields) {
			if hasStatus(err, http.StatusBadRequest) {
				t.search(ctx, jql(project, query, date), fields)(yield)
				return
			}
			if !yield(raw, err) {
				return
			}
		}
	}
}

var ordering = regexp.MustCompile(`(?is)\border\s+by\s[\w\s,\[\]]*$`)

func jql(project trackers.Project, query trackers.Query, since string) string {
	clauses := []string{"project = " + quote(project.Name)}
	if since != "" {
		clauses = append(clauses, "updated >= "+since)
	}
	if query.OpenOnly {
		clauses = append(clauses, "statusCategory != Done")
	}
	if query.Milestone != "" {
		clauses = append(clauses, "sprint = "+quote(query.Milestone))
	}
	// A query that is pasted from Jira ends in an order of its own.
	if filter := strings.TrimSpace(ordering.ReplaceAllString(query.Filter, "")); filter != "" {
		clauses = append(clauses, "("+filter+")")
	}
	return strings.Join(clauses, " AND ") + " ORDER BY created ASC, key ASC"
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(text) + `"`
}
