package jira

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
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
		if err == nil {
			err = t.checkQuery(ctx, project, query)
		}
		if err != nil {
			yield(trackers.Issue{}, err)
			return
		}
		found := false
		for raw, err := range t.searchSince(ctx, project, query, fields.wanted()) {
			if err != nil {
				yield(trackers.Issue{}, err)
				return
			}
			found = true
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
		if !found {
			if err := t.CheckAccess(ctx, project); err != nil {
				yield(trackers.Issue{}, err)
			}
		}
	}
}

// checkQuery has Cloud validate what a person typed. Its search finds nothing
// for an unknown field or value, where Data Center's refuses.
func (t *Tracker) checkQuery(ctx context.Context, project trackers.Project, query trackers.Query) error {
	self, err := t.account(ctx)
	if err != nil || !self.onCloud() || query.Filter+query.Milestone == "" {
		return err
	}
	var body struct {
		Queries []string `json:"queries"`
	}
	body.Queries = []string{jql(project, query, "")}
	var parsed struct {
		Queries []struct {
			Errors []string `json:"errors"`
		} `json:"queries"`
	}
	err = t.call(ctx, request{method: http.MethodPost, path: "jql/parse", query: url.Values{"validation": {"strict"}}, body: body}, &parsed)
	if err != nil || len(parsed.Queries) == 0 || len(parsed.Queries[0].Errors) == 0 {
		return err
	}
	return &trackers.Error{Status: http.StatusBadRequest, Message: fmt.Sprintf("Jira cannot use the query %s: %.500s", body.Queries[0], strings.Join(parsed.Queries[0].Errors, " "))}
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
