package jira

import (
	"context"
	"iter"
	"net/url"
	"regexp"
	"strconv"
	"strings"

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
		for raw, err := range t.search(ctx, jql(project, query), fields.wanted()) {
			if err != nil {
				yield(trackers.Issue{}, err)
				return
			}
			shown, _ := recall[screen](t, screenKey(raw))
			issue := t.convert(raw, fields, t.slots(fields, raw, shown))
			// The index lags behind the issues, and a filter can reach outside
			// the project.
			if issue.Project.ID != project.ID || query.OpenOnly && issue.Closed {
				continue
			}
			if !yield(issue, nil) {
				return
			}
		}
	}
}

var ordering = regexp.MustCompile(`(?is)\border\s+by\s[\w\s,\[\]]*$`)

func jql(project trackers.Project, query trackers.Query) string {
	clauses := []string{"project = " + quote(project.Name)}
	if !query.UpdatedSince.IsZero() {
		// A date would be read in the account's time zone. A bare number is
		// milliseconds since 1970.
		clauses = append(clauses, "updated >= "+strconv.FormatInt(max(query.UpdatedSince.UnixMilli(), 0), 10))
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

// results is a page of either search: Cloud's has a token, Data Center's a total.
type results struct {
	Issues []rawIssue `json:"issues"`
	Next   string     `json:"nextPageToken"`
	IsLast bool       `json:"isLast"`
	Total  int        `json:"total"`
}

// cursor is the position in a search.
type cursor struct {
	byToken        bool
	token          string
	startAt, total int
}

// advance moves past a page, and reports whether another follows.
func (c *cursor) advance(p results) bool {
	if c.byToken {
		more := p.Next != "" && p.Next != c.token && !p.IsLast
		c.token = p.Next
		return more
	}
	// Each issue that left the results meanwhile moved a later one onto a page
	// that was read already.
	left := c.total - p.Total
	c.total = p.Total
	if left > 0 {
		c.startAt = max(c.startAt-left, 0)
		return true
	}
	c.startAt += len(p.Issues)
	return len(p.Issues) > 0 && c.startAt < p.Total
}

// search runs a query and holds one page at a time.
func (t *Tracker) search(ctx context.Context, jql, fields string) iter.Seq2[rawIssue, error] {
	return func(yield func(rawIssue, error) bool) {
		self, err := t.account(ctx)
		if err != nil {
			yield(rawIssue{}, err)
			return
		}
		at := cursor{byToken: self.onCloud()}
		var older, newer map[id]bool // The last two pages, which a step back repeats.
		for more := true; more; {
			p, err := t.searchPage(ctx, jql, fields, &at)
			if err != nil {
				yield(rawIssue{}, err)
				return
			}
			seen := make(map[id]bool, len(p.Issues))
			for _, raw := range p.Issues {
				seen[raw.ID] = true
				if !older[raw.ID] && !newer[raw.ID] && !yield(raw, nil) {
					return
				}
			}
			older, newer = newer, seen
			more = at.advance(p)
		}
	}
}

func (t *Tracker) searchPage(ctx context.Context, jql, fields string, at *cursor) (results, error) {
	var p results
	ask := func() error {
		query := url.Values{"jql": {jql}, "fields": {fields}, "maxResults": {pageSize}}
		if !at.byToken {
			query.Set("startAt", strconv.Itoa(at.startAt))
			return t.get(ctx, "search", query, &p)
		}
		if at.token != "" {
			query.Set("nextPageToken", at.token)
		}
		return t.get(ctx, "search/jql", query, &p)
	}
	err := ask()
	if isMissing(err) && at.token == "" && at.startAt == 0 {
		at.byToken = !at.byToken
		err = ask()
	}
	if err == nil && len(p.Issues) == 0 {
		// An expired token finds nothing, and is not told why.
		_, err = t.Self(ctx)
	}
	return p, err
}
